"""A trained teacher's labels for sentences that have none."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from mlner.model.decoding import Decoder
from mlner.model.folder import ModelFolder, write_folder
from mlner.model.network.runtime import NetworkModel
from mlner.tags import Span
from mlner.training.examples import Example
from mlner.training.network.stored_network import StoredNetwork, transitions_of


def label_with(teacher: StoredNetwork, examples: Sequence[Example]) -> list[Example]:
    """The examples, in order, with the teacher's best spans and its probability of each tag."""
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), teacher.settings(), teacher.files())
        model = NetworkModel(ModelFolder.open(Path(folder)))
    decoder = Decoder(transitions_of(teacher.weights))
    labelled = list(examples)
    for bucket, emissions, lengths in model.scored_buckets([example.words for example in examples]):
        found = decoder(emissions, lengths)
        spans: list[list[Span]] = [[] for _ in bucket]
        columns = (found.sentences, found.starts, found.ends, found.labels)
        for row, start, end, label in zip(*(column.tolist() for column in columns), strict=True):
            spans[row].append(Span(start, end, teacher.labels[label]))
        marginals = decoder.marginals(emissions, lengths).astype(np.float16)
        for row, index in enumerate(bucket):
            labelled[index] = replace(
                examples[index], spans=spans[row], marginals=marginals[row, : lengths[row]]
            )
    return labelled
