"""A network as plain arrays: read from a model folder to be trained further, or written to one."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import safetensors.numpy

from mlner.model.folder import ModelFolder
from mlner.model.network.features import Featurizer
from mlner.model.network.runtime import DECODER, ENCODER, TABLES, VOCABULARIES, member_file, read_featurizer
from mlner.training.calibration import UNCALIBRATED
from mlner.training.network.export import export_graphs, stored_weights

TRANSITIONS = "crf.transitions"


@dataclass(frozen=True)
class StoredNetwork:
    language: str
    labels: list[str]
    featurizer: Featurizer
    # By Keras name. Any that is missing starts at random.
    weights: dict[str, np.ndarray]
    calibration: tuple[float, float] = UNCALIBRATED

    @classmethod
    def read(
        cls, folder: ModelFolder, member: int = 0, featurizer: Featurizer | None = None
    ) -> "StoredNetwork":
        settings = folder.settings
        weights = stored_weights(*(folder.read(member_file(name, member)) for name in (ENCODER, DECODER)))
        weights[TRANSITIONS] = np.array(settings["transitions"], dtype=np.float32)
        return cls(
            settings["language"],
            settings["labels"],
            featurizer or read_featurizer(folder),
            weights,
            settings["calibration"],
        )

    def settings(self) -> dict[str, Any]:
        return {
            "kind": "network",
            "language": self.language,
            "labels": self.labels,
            "calibration": self.calibration,
            "architecture": asdict(self.featurizer.architecture),
            "transitions": transitions_of(self.weights).astype(float).round(4).tolist(),
        }

    def files(self) -> dict[str, bytes]:
        featurizer = self.featurizer
        encoder, decoder = export_graphs(featurizer.architecture, self.weights, featurizer(["a"]))
        vocabularies = {
            "words": featurizer.words.entries,
            "characters": featurizer.characters.entries,
            "normalizer_rules": featurizer.normalizer.rules,
            "sound_rules": featurizer.sound.rules,
            "letters": featurizer.sound.to_dict()["letters"],
        }
        files = {ENCODER: encoder, DECODER: decoder, VOCABULARIES: json.dumps(vocabularies).encode()}
        if arrays := featurizer.tables.to_arrays():
            files[TABLES] = safetensors.numpy.save(arrays)
        return files


def transitions_of(weights: Mapping[str, np.ndarray]) -> np.ndarray:
    """The CRF's transitions; zeros for a network without one."""
    tag_count = weights["scorer.bias"].size
    return weights.get(TRANSITIONS, np.zeros((tag_count, tag_count), dtype=np.float32))
