"""Examples to the arrays of a batch, with the noise that teaches the network to do without any one input."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from mlner.model.network.features import Featurizer
from mlner.model.network.vocabulary import UNKNOWN
from mlner.model.network.word_forms import SURFACE_FEATURES
from mlner.tags import bio_tags
from mlner.training.examples import Example
from mlner.training.presets import Settings

Arrays = dict[str, np.ndarray]

_CHUNK = 4096
_CHARACTER_DROPOUT = 0.01
# Keeps a batch of very long sentences in memory.
_MAX_TOKENS = 16_384


class Batcher:
    """Computes each word's lookups once, and makes batches from them."""

    def __init__(self, featurizer: Featurizer, labels: Sequence[str], lasting: Iterable[Example]) -> None:
        self._featurizer = featurizer
        self._tags = {tag: number for number, tag in enumerate(bio_tags(labels))}
        self._rows: dict[str, int] = {}
        self._lookups = featurizer.lookups(["a"])
        self._add_words(lasting)
        self._lasting = len(self._rows)

    def shuffled(
        self, examples: Sequence[Example], settings: Settings, random: np.random.Generator
    ) -> Iterator[Arrays]:
        """One epoch of noisy batches. Words met only in the last epoch's changed copies are forgotten."""
        self._rows = dict(islice(self._rows.items(), self._lasting))
        self._add_words(examples)
        lengths = np.array([len(example.words) for example in examples])
        groups = _groups(
            np.argsort(lengths * random.uniform(0.9, 1.1, len(lengths))), lengths, settings.batch_size
        )
        for group in random.permutation(len(groups)):
            batch = self.batch([examples[index] for index in groups[group]])
            self._add_noise(batch, settings, random)
            yield batch

    def in_order(self, examples: Sequence[Example]) -> Iterator[tuple[list[int], Arrays]]:
        """Clean batches, each with the indexes of its examples."""
        lengths = np.array([len(example.words) for example in examples])
        for group in _groups(np.argsort(lengths, kind="stable"), lengths, 128):
            yield group, self.batch([examples[index] for index in group])

    def batch(self, examples: Sequence[Example]) -> Arrays:
        lengths = np.array([len(example.words) for example in examples])
        rows = [self._rows[word] for example in examples for word in example.words]
        distinct, indexes = np.unique(rows, return_inverse=True)
        tokens = np.zeros((len(examples), lengths.max()), dtype=np.int32)
        tokens[np.arange(lengths.max()) < lengths[:, None]] = indexes + 1
        allowed = np.zeros((*tokens.shape, len(self._tags)), dtype=np.float32)
        allowed[:, :, 0] = 1
        for example, sentence in zip(examples, allowed, strict=True):
            self._allow(example, sentence)
        corpora = np.array([example.corpus for example in examples], dtype=np.int32)
        soft = np.array([example.marginals is not None for example in examples], dtype=np.float32)
        lookups = {name: values[distinct] for name, values in self._lookups.items()}
        return lookups | {"tokens": tokens, "allowed": allowed, "soft": soft, "corpora": corpora}

    def _allow(self, example: Example, allowed: np.ndarray) -> None:
        if example.marginals is not None:
            allowed[: len(example.words)] = example.marginals
            return
        for label in example.unlabelled:
            begin = self._tags[f"B-{label}"]
            allowed[: len(example.words), begin : begin + 2] = 1
        if example.unknown:
            allowed[example.unknown] = 1
        for start, end, label in example.spans:
            begin = self._tags[f"B-{label}"]
            allowed[start:end] = 0
            allowed[start, begin] = allowed[start + 1 : end, begin + 1] = 1

    def _add_words(self, examples: Iterable[Example]) -> None:
        distinct = dict.fromkeys(chain.from_iterable(example.words for example in examples))
        new = [word for word in distinct if word not in self._rows]
        first, needed = len(self._rows), len(self._rows) + len(new)
        for name, values in self._lookups.items():
            if needed > len(values):
                self._lookups[name] = np.zeros((needed * 3 // 2, *values.shape[1:]), dtype=values.dtype)
                self._lookups[name][:first] = values[:first]
        for start in range(0, len(new), _CHUNK):
            for name, values in self._featurizer.lookups(new[start : start + _CHUNK]).items():
                self._lookups[name][first + start : first + start + len(values)] = values
        self._rows.update(zip(new, range(first, needed), strict=True))

    def _add_noise(self, batch: Arrays, settings: Settings, random: np.random.Generator) -> None:
        if not settings.word_dropout:
            return
        count = len(batch["words"])
        draws = random.random(count)
        batch["words"][draws < 2 * settings.word_dropout] = UNKNOWN
        if "characters" in batch:
            characters = batch["characters"]
            characters[
                (random.random(characters.shape, np.float32) < _CHARACTER_DROPOUT) & (characters > 0)
            ] = UNKNOWN
        if "buckets" in batch:
            lexical = batch["buckets"][:, SURFACE_FEATURES:]
            lexical[random.random(lexical.shape, np.float32) < settings.feature_dropout] = 0
            lexical[draws < settings.word_dropout] = 0
        if pretrained := self._featurizer.tables.pretrained:
            widths = pretrained.group_widths(self._featurizer.architecture)
            for group in np.split(batch["pretrained"], np.cumsum(widths)[:-1], axis=1):
                group[random.random(count) < settings.word_dropout] = 0


def _groups(order: np.ndarray, lengths: np.ndarray, size: int) -> list[list[int]]:
    groups: list[list[int]] = [[]]
    for index, length in zip(order.tolist(), lengths[order].tolist(), strict=True):
        if len(groups[-1]) == size or (groups[-1] and length * len(groups[-1]) > _MAX_TOKENS):
            groups.append([])
        groups[-1].append(index)
    return groups
