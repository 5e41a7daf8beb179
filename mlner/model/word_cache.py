"""A fixed-size store of one vector for each distinct word."""

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from mlner.model.decoding import Floats

# Small enough for the encoder's intermediate arrays to stay in the processor's cache.
_CHUNK = 1024
_WAYS = 4
# Python gives no string this hash.
_EMPTY = -1


class WordCache:
    """Keyed by a word's 64-bit hash, in sets of four rows. NumPy looks up a batch far faster than a dict."""

    def __init__(self, compute: Callable[[list[str]], Floats], width: int, capacity: int) -> None:
        self._compute = compute
        self._vectors = np.zeros((capacity, width), dtype=np.float32)
        self._hashes = np.full((capacity // _WAYS, _WAYS), _EMPTY, dtype=np.int64)
        # 0 for an empty row and 1 for a word met once, as most are; else the last call that met it again.
        self._worth = np.zeros(capacity, dtype=np.int64)
        self._calls = 1
        self._lock = threading.Lock()

    def vectors(self, sentences: Iterable[Sequence[str]]) -> Floats:
        """[words of all the sentences, width]."""
        words = list(chain.from_iterable(sentences))
        hashes = np.fromiter(map(hash, words), dtype=np.int64, count=len(words))
        sets = hashes % len(self._hashes)
        with self._lock:
            self._calls += 1
            matches = self._hashes.take(sets, axis=0) == hashes[:, None]
            rows = sets * _WAYS + matches.argmax(axis=1)
            known = self._hashes.take(rows) == hashes
            self._worth[rows[known]] = self._calls
            vectors = self._vectors.take(rows, axis=0)
            missing = np.flatnonzero(~known)
            if len(missing):
                new, firsts, copies = np.unique(hashes[missing], return_index=True, return_inverse=True)
                computed = self._computed([words[index] for index in missing[firsts].tolist()])
                vectors[missing] = computed[copies]
                self._store(new, computed)
        return vectors

    def _computed(self, words: list[str]) -> Floats:
        return np.concatenate([self._compute(words[at : at + _CHUNK]) for at in range(0, len(words), _CHUNK)])

    def _store(self, hashes: np.ndarray, vectors: Floats) -> None:
        sets, one_each = np.unique(hashes % len(self._hashes), return_index=True)
        rows = sets * _WAYS + self._worth.reshape(-1, _WAYS)[sets].argmin(axis=1)
        # In this order, so that Ctrl-C never leaves a word with another's vector.
        self._hashes.put(rows, _EMPTY)
        self._vectors[rows] = vectors[one_each]
        self._hashes.put(rows, hashes[one_each])
        self._worth[rows] = 1
