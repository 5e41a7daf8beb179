"""A fixed-size store of one vector for each distinct word."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice

import numpy as np

from mlner.model.decoding import Floats

# Each call has a fixed cost, and this bounds the encoder's intermediate arrays.
_CHUNK = 2048
_MAX_KEPT_LENGTH = 64


class WordCache:
    """When it is full, the later half is dropped: a stream's common words are among its first."""

    def __init__(self, compute: Callable[[list[str]], Floats], width: int, capacity: int) -> None:
        self._compute = compute
        self._vectors = np.zeros((capacity, width), dtype=np.float32)
        # A new word takes the next row as it is looked up, so a batch needs one pass and no Python loop.
        self._rows: defaultdict[str, int] = defaultdict(count().__next__)
        self._used = 0
        self._lock = threading.Lock()

    def vectors(self, sentences: Iterable[Sequence[str]]) -> Floats:
        """[words of all the sentences, width]."""
        with self._lock:
            try:
                return self._look_up(chain.from_iterable(sentences))
            except BaseException:
                # Ctrl-C must not leave a word with a row that was never filled.
                self._rows.clear()
                self._keep(0)
                raise

    def _look_up(self, words: Iterable[str]) -> Floats:
        known = len(self._rows)
        rows = np.fromiter(map(self._rows.__getitem__, words), dtype=np.intp)
        if len(self._rows) == known:
            return self._vectors.take(rows, axis=0)
        new = list(islice(reversed(self._rows), len(self._rows) - known))[::-1]
        computed = [self._compute(new[at : at + _CHUNK]) for at in range(0, len(new), _CHUNK)]
        first, self._used = self._used, self._used + len(new)
        if self._used > len(self._vectors):
            vectors = np.concatenate([self._vectors[:first], *computed]).take(rows, axis=0)
            self._keep(min(first, len(self._vectors) // 2))
            return vectors
        np.concatenate(computed, out=self._vectors[first : self._used])
        for word in [word for word in new if len(word) > _MAX_KEPT_LENGTH]:
            del self._rows[word]
        return self._vectors.take(rows, axis=0)

    def _keep(self, used: int) -> None:
        kept = {word: row for word, row in self._rows.items() if row < used}
        self._rows, self._used = defaultdict(count(used).__next__, kept), used
