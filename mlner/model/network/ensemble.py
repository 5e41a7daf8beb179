"""Several networks that were trained with different seeds, as one model: their tag scores are averaged.

The first member's files are those of any network. The others share its vocabularies and pretrained tables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import safetensors.numpy

from mlner.model.decoding import Floats
from mlner.model.folder import ModelFolder
from mlner.model.network.features import Featurizer
from mlner.model.network.runtime import TABLES, NetworkModel, member_file, read_featurizer
from mlner.model.network.tables import Tables
from mlner.model.sequence_model import Sentences, SequenceModel

ENSEMBLE = "ensemble"


class EnsembleModel(SequenceModel):
    def __init__(self, folder: ModelFolder) -> None:
        super().__init__(folder, np.array(folder.settings["transitions"], dtype=np.float32))
        self.members = [
            NetworkModel(folder, member, featurizer)
            for member, featurizer in enumerate(read_featurizers(folder))
        ]
        self.certain_lead = self.members[0].certain_lead

    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        for scores in zip(*(member.emissions(buckets) for member in self.members), strict=True):
            yield np.mean(scores, axis=0)


def read_featurizers(folder: ModelFolder) -> list[Featurizer]:
    """One for each member. A member with no hashed table of its own has the first one's."""
    first = read_featurizer(folder)
    featurizers = [first]
    for member in range(1, folder.settings.get("members", 1)):
        tables = first.tables
        if folder.has(name := member_file(TABLES, member)):
            tables = replace(
                tables, hashed=Tables.from_arrays(safetensors.numpy.load(folder.read(name))).hashed
            )
        featurizers.append(replace(first, tables=tables))
    return featurizers
