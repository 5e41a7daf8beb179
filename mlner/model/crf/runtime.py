"""A model of the `crf` preset, run from its exported weights with numpy alone."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

import numpy as np
import safetensors.numpy

from mlner.errors import ModelError
from mlner.model.crf.features import BIAS, EDGE, FEATURES_VERSION, VERDICTS, WINDOW, word_attributes
from mlner.model.crf.forest import AffixTable, Forest
from mlner.model.decoding import Floats
from mlner.model.folder import ModelFolder
from mlner.model.sequence_model import Sentences, SequenceModel
from mlner.model.word_cache import WordCache

WEIGHTS, FOREST, VOCABULARIES = "crf.safetensors", "forest.safetensors", "vocabularies.json"
_CACHED_WORDS = 32_768


class CrfWeights:
    """`states` is [attributes, window, tags]: what an attribute adds when a word that far off has it."""

    def __init__(
        self,
        attributes: Sequence[str],
        states: Floats,
        transitions: Floats,
        clusters: Mapping[str, int],
        affixes: AffixTable,
        forest: Forest,
    ) -> None:
        self.transitions = transitions
        self._rows = {name: row for row, name in enumerate(attributes)}
        self._states = states
        self._clusters = clusters
        self._affixes = affixes
        self._forest = forest
        self._bias = self._sum([BIAS])[WINDOW.index(0)]
        self._edge = self._sum([EDGE])
        self._verdicts = np.stack([self._sum([verdict]) for verdict in VERDICTS])
        self._cache = WordCache(self._word_scores, self._edge.size, _CACHED_WORDS)

    @classmethod
    def read(cls, folder: ModelFolder) -> "CrfWeights":
        stored = json.loads(folder.read(VOCABULARIES))
        arrays = safetensors.numpy.load(folder.read(WEIGHTS))
        states = np.zeros((len(stored["attributes"]), len(WINDOW), len(arrays["transitions"])), np.float32)
        states.put(arrays["places"], arrays["weights"])
        tables = [stored["terms"], stored["affix_counts"]]
        # An invalid number would otherwise fail only the posts that have its affix.
        for table in tables:
            np.array(list(table.values()), dtype=np.int32)
        affixes = AffixTable(*tables)
        forest = Forest(**safetensors.numpy.load(folder.read(FOREST)))
        return cls(stored["attributes"], states, arrays["transitions"], stored["clusters"], affixes, forest)

    def files(self) -> dict[str, bytes]:
        # Most weights are zero, so only the others are stored.
        places = np.flatnonzero(self._states)
        weights: dict[str, np.ndarray] = {
            "places": places,
            "weights": self._states.take(places),
            "transitions": self.transitions,
        }
        trees = {field.name: getattr(self._forest, field.name) for field in fields(Forest)}
        vocabularies = {
            "attributes": list(self._rows),
            "clusters": self._clusters,
            "terms": self._affixes.terms,
            "affix_counts": self._affixes.counts,
        }
        return {
            WEIGHTS: safetensors.numpy.save(weights),
            FOREST: safetensors.numpy.save(trees),
            VOCABULARIES: json.dumps(vocabularies, separators=(",", ":")).encode(),
        }

    def emissions(self, sentences: Sequence[Sequence[str]]) -> Floats:
        lengths = np.array(list(map(len, sentences)))
        longest, reach = lengths.max(), max(WINDOW)
        scores = self._cache.vectors(sentences).reshape(-1, *self._edge.shape)
        scores = scores + self._verdicts[self._forest.verdicts(self._affixes.rows(sentences))]
        padded = np.tile(self._edge, (len(sentences), longest + 2 * reach, 1, 1))
        padded[:, reach:-reach][np.arange(longest) < lengths[:, None]] = scores
        emissions = np.tile(self._bias, (len(sentences), longest, 1))
        for place, offset in enumerate(WINDOW):
            emissions += padded[:, reach + offset : reach + offset + longest, place]
        # The decoder steps from and to an unseen O at a sentence's ends. CRFsuite does not.
        emissions[:, 0] -= self.transitions[0]
        emissions[np.arange(len(sentences)), lengths - 1] -= self.transitions[:, 0]
        return emissions.transpose(1, 0, 2)

    def _word_scores(self, words: list[str]) -> Floats:
        return np.stack([self._sum(word_attributes(word, self._clusters)).ravel() for word in words])

    def _sum(self, attributes: list[str]) -> Floats:
        return self._states[[self._rows[name] for name in attributes if name in self._rows]].sum(axis=0)


class CrfModel(SequenceModel):
    def __init__(self, folder: ModelFolder) -> None:
        if (version := folder.settings["crf_features"]) != FEATURES_VERSION:
            raise ModelError(
                f"{folder.path} has version {version} of the CRF's features, and this mlner has "
                f"{FEATURES_VERSION}. Upgrade mlner, or train the model again."
            )
        self._weights = CrfWeights.read(folder)
        super().__init__(folder, self._weights.transitions)

    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        return map(self._weights.emissions, buckets)
