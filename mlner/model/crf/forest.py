"""The `crf` preset's random forest, as arrays: it says whether a word is part of an entity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlner.errors import ModelError
from mlner.model.crf.features import AFFIX_LENGTHS, affixes, plain_form

Ints = NDArray[np.int32]

# A word's row: the number of each affix, each affix's count, the word's length, its position.
AFFIXES = 2 * len(AFFIX_LENGTHS)
ROW_WIDTH = 2 * AFFIXES + 2
NOT_A_TERM = -1
LEAF = -1
# Bounds the memory that a very long post takes.
_WORDS_AT_ONCE = 4096


@dataclass(frozen=True)
class AffixTable:
    # The affixes seen in entity words, numbered from 0.
    terms: Mapping[str, int]
    # How often the training text has each affix.
    counts: Mapping[str, int]

    def rows(self, sentences: Sequence[Sequence[str]]) -> Ints:
        """[words of all the sentences, ROW_WIDTH]."""
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(word, len(numbers)) for words in sentences for word in words]
        distinct = np.array([self._row(word) for word in numbers], dtype=np.int32)
        rows = distinct.reshape(-1, ROW_WIDTH)[places]
        rows[:, -1] = [position for words in sentences for position in range(len(words))]
        return rows

    def _row(self, word: str) -> list[int]:
        form = plain_form(word)
        names = affixes(form)
        terms = [self.terms.get(name, NOT_A_TERM) for name in names]
        return [*terms, *(self.counts.get(name, 0) for name in names), len(form), 0]


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees. A row takes a node's second child if its column lies from low to high."""

    roots: Ints
    columns: Ints
    lows: Ints
    highs: Ints
    # [nodes, 2], LEAF at a leaf.
    children: Ints
    # The share of entity words among the training words that reached the node.
    shares: NDArray[np.float64]

    def __post_init__(self) -> None:
        lengths = {
            part.shape[0] for part in (self.columns, self.lows, self.highs, self.children, self.shares)
        }
        nodes = np.append(self.roots, self.children)
        has_nodes = len(lengths) == 1 and nodes.min() >= LEAF and nodes.max() < len(self.children)
        if not has_nodes or self.columns.min() < 0 or self.columns.max() >= ROW_WIDTH:
            raise ModelError("The model's forest refers to a missing node or column. Train the model again.")
        inner = np.flatnonzero(self.children[:, 0] != LEAF)
        if (self.children[inner] <= inner[:, None]).any():
            raise ModelError("A tree of the model's forest has a loop. Train the model again.")

    def verdicts(self, rows: Ints) -> NDArray[np.intp]:
        """1 for a word of an entity, 0 for any other."""
        return (self.chances(rows) > 0.5).astype(np.intp)

    def chances(self, rows: Ints) -> NDArray[np.float64]:
        chances = np.zeros(len(rows))
        for start in range(0, len(rows), _WORDS_AT_ONCE):
            part = slice(start, start + _WORDS_AT_ONCE)
            # Tree by tree, so that a word's sum is the same in any batch.
            chances[part] = sum(self.shares[self._leaves(rows[part])])
        return chances / len(self.roots)

    def _leaves(self, rows: Ints) -> Ints:
        """[trees, rows]."""
        leaves = np.repeat(self.roots, len(rows))
        walkers = np.arange(len(leaves))
        nodes, row_starts = leaves.copy(), walkers % len(rows) * ROW_WIDTH
        while len(walkers):
            values = rows.take(row_starts + self.columns.take(nodes))
            inside = (self.lows.take(nodes) <= values) & (values <= self.highs.take(nodes))
            following = self.children.take(2 * nodes + inside)
            arrived = following == LEAF
            leaves[walkers[arrived]] = nodes[arrived]
            going = ~arrived
            walkers, nodes, row_starts = walkers[going], following[going], row_starts[going]
        return leaves.reshape(len(self.roots), len(rows))
