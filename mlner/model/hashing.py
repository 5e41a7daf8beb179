"""Hashes of many strings at once, the same on every machine. Stored models depend on every constant here."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]

WIDTH = 24
_WEIGHTS = np.array([pow(0x01000193, index + 1, 2**32) for index in range(WIDTH)], dtype=np.uint32)


def code_points(strings: Sequence[str], width: int = WIDTH) -> Hashes:
    """[strings, width]: the first `width` code points of each, padded with zeros."""
    return np.array(strings, dtype=f"U{width}").view(np.uint32).reshape(len(strings), width)


def whole(codes: Hashes) -> Hashes:
    return codes @ _WEIGHTS[: codes.shape[-1]]


class Substrings:
    """The hashes of fixed slices of each string, as one matrix product. Each equals `whole` of its slice."""

    def __init__(self, slices: Sequence[tuple[int, int]]) -> None:
        self._weights = np.zeros((max(end for _, end in slices), len(slices)), dtype=np.uint32)
        for column, (start, end) in enumerate(slices):
            self._weights[start:end, column] = _WEIGHTS[: end - start]
        self._lasts = np.array([end - 1 for _, end in slices])

    def __call__(self, codes: Hashes) -> Hashes:
        """[strings, code points] to [strings, slices]."""
        return codes[:, : len(self._weights)] @ self._weights

    def present(self, codes: Hashes, beyond: int = 0) -> NDArray[np.bool_]:
        """Whether each string reaches the end of each slice, and `beyond` code points further."""
        return codes[:, beyond:].take(self._lasts, axis=1) != 0


def salts(kinds: Sequence[int]) -> Hashes:
    """Added to hashes, so that a prefix and a suffix with the same letters differ."""
    return np.array([kind * 0x9E3779B1 % 2**32 for kind in kinds], dtype=np.uint32)


def buckets(hashes: Hashes, count: int) -> Hashes:
    """Each hash as a number from 1 to `count - 1`. Bucket 0 is left for padding."""
    mixed: Hashes = hashes >> np.uint32(15)
    mixed ^= hashes
    mixed *= 0x85EBCA6B
    mixed >>= 8
    # NumPy divides by a constant several times as fast as it takes a remainder.
    mixed -= mixed // (count - 1) * (count - 1)
    mixed += 1
    return mixed


def find(known: Hashes, hashes: Hashes) -> NDArray[np.intp]:
    """For each hash, one more than its index in the sorted array `known`, or 0 if it is not there."""
    ends = known.searchsorted(hashes, side="right")
    return ends * (known.take(ends - 1) == hashes)
