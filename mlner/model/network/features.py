"""Words to the arrays that the network's word encoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from mlner.model.architecture import Architecture
from mlner.model.network.tables import Tables
from mlner.model.network.vocabulary import Vocabulary
from mlner.model.network.word_forms import WordForms
from mlner_preprocessing import Normalizer

GRAPHEME = regex.compile(r"\X")


@dataclass(frozen=True)
class Featurizer:
    architecture: Architecture
    # The pair's normal form keys the word vocabulary; the sound key, which all pairs share, keys the tables.
    normalizer: Normalizer
    sound: Normalizer
    words: Vocabulary
    characters: Vocabulary
    tables: Tables

    def __call__(self, words: Sequence[str]) -> dict[str, np.ndarray]:
        inputs = self.lookups(words)
        if self.tables.hashed:
            inputs["hashed"] = self.tables.hashed.sum(inputs.pop("buckets"))
        return inputs

    def lookups(self, words: Sequence[str]) -> dict[str, np.ndarray]:
        """The inputs with the hashed features still as row numbers, for training to update those rows."""
        forms = WordForms.of(words, self.sound)
        inputs: dict[str, np.ndarray] = {"words": self.words.ids(self.word_entries(forms))}
        if self.architecture.characters != "none":
            inputs["characters"] = self._character_ids(forms.words)
        if self.tables.hashed:
            inputs["buckets"] = forms.feature_buckets(len(self.tables.hashed.values))
        if self.tables.pretrained:
            inputs["pretrained"] = self.tables.pretrained.features(forms, self.architecture)
        return inputs

    def word_entries(self, forms: WordForms) -> list[str]:
        return self.normalizer.rewrite(forms.squeezed) if self.architecture.normal_forms else forms.words

    def character_entries(self, word: str) -> list[str]:
        return GRAPHEME.findall(word) if self.architecture.graphemes else list(word)

    def _character_ids(self, words: Sequence[str]) -> np.ndarray:
        width = self.architecture.max_characters
        if not self.architecture.graphemes:
            return self.characters.character_ids(words, width)
        ids = np.zeros((len(words), width), dtype=np.int32)
        for row, word in zip(ids, words, strict=True):
            known = self.characters.ids(self.character_entries(word)[:width])
            row[: len(known)] = known
        return ids
