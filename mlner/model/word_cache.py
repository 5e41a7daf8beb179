"""A bounded store of one vector for each distinct word."""

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat

import numpy as np

from mlner.model.tables import Floats

# Small enough for the encoder's intermediate arrays to stay in the processor's cache.
_CHUNK = 512
_MOST_CHARACTERS_A_WORD = 32


class WordCache:
    def __init__(self, compute: Callable[[list[str]], Floats], width: int, capacity: int) -> None:
        self._compute = compute
        self._vectors = np.zeros((capacity, width), dtype=np.float32)
        self._rows: dict[str, int] = {}
        self._met_again = np.zeros(capacity, dtype=bool)
        self._characters = 0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._rows)

    def vectors(self, sentences: Iterable[Sequence[str]]) -> Floats:
        """[words of all the sentences, width]."""
        words = list(chain.from_iterable(sentences))
        step = len(self._vectors) // 2
        with self._lock:
            if len(words) <= step:
                return self._vectors[self._find(words)]
            return np.concatenate(
                [self._vectors[self._find(words[at : at + step])] for at in range(0, len(words), step)]
            )

    def _find(self, words: list[str]) -> np.ndarray:
        rows = np.fromiter(map(self._rows.get, words, repeat(-1)), dtype=np.intp, count=len(words))
        self._met_again[rows[rows >= 0]] = True
        places = np.flatnonzero(rows < 0)
        if not len(places):
            return rows
        missing = [words[place] for place in places.tolist()]
        new = list(dict.fromkeys(missing))
        capacity = len(self._vectors)
        if len(self._rows) + len(new) > capacity or self._characters > capacity * _MOST_CHARACTERS_A_WORD:
            self._forget()
            return self._find(words)
        for start in range(0, len(new), _CHUNK):
            chunk = new[start : start + _CHUNK]
            first = len(self._rows)
            self._vectors[first : first + len(chunk)] = self._compute(chunk)
            self._rows.update(zip(chunk, range(first, first + len(chunk)), strict=True))
        self._characters += sum(map(len, new))
        rows[places] = list(map(self._rows.__getitem__, missing))
        return rows

    def _forget(self) -> None:
        """Keep only the words that were met again, in at most half of the room. Most are met once."""
        capacity = len(self._vectors)
        kept = np.flatnonzero(self._met_again)[: capacity // 2]
        words = list(self._rows)
        self._rows = {words[old]: new for new, old in enumerate(kept.tolist())}
        self._vectors[: len(kept)] = self._vectors[kept]
        self._met_again[:] = False
        self._characters = sum(map(len, self._rows))
        if self._characters > capacity * _MOST_CHARACTERS_A_WORD // 2:
            self._rows, self._characters = {}, 0
