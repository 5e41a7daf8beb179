"""Words or characters to rows of an embedding table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlner.model import hashing

PADDING, UNKNOWN = 0, 1
RESERVED = 2


class Vocabulary:
    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.entries = list(dict.fromkeys(entries))
        self._rows = {entry: row for row, entry in enumerate(self.entries, RESERVED)}

    @classmethod
    def from_counts(
        cls, counts: Counter[str], *, min_count: int = 1, limit: int | None = None
    ) -> "Vocabulary":
        """The most frequent entries. Ties go by spelling, so that the order never depends on the run."""
        ranked = sorted(counts, key=lambda entry: (-counts[entry], entry))
        return cls(entry for entry in ranked[:limit] if counts[entry] >= min_count)

    def __len__(self) -> int:
        return len(self.entries) + RESERVED

    def ids(self, entries: Iterable[str]) -> NDArray[np.int32]:
        row = self._rows.get
        return np.array([row(entry, UNKNOWN) for entry in entries], dtype=np.int32)

    def character_ids(self, words: Sequence[str], width: int) -> NDArray[np.int32]:
        """[words, width], for a vocabulary of single code points."""
        return self._row_of_code_point.take(hashing.code_points(words, width), mode="clip")

    @cached_property
    def _row_of_code_point(self) -> NDArray[np.int32]:
        codes = [ord(entry) for entry in self.entries]
        rows = np.full(max(codes, default=0) + 2, UNKNOWN, dtype=np.int32)
        rows[codes] = np.arange(RESERVED, len(self))
        rows[0] = PADDING
        return rows
