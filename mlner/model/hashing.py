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
    return codes @ _WEIGHTS[: codes.shape[1]]


def prefixes(codes: Hashes) -> Hashes:
    """Column `n` is the hash of the first `n + 1` code points, equal to `whole` of that prefix."""
    return np.cumsum(codes * _WEIGHTS[: codes.shape[1]], axis=1, dtype=np.uint32)


def ngrams(codes: Hashes, size: int, count: int) -> Hashes:
    """The first `count` runs of `size` code points."""
    hashes = codes[:, :count] * _WEIGHTS[0]
    for index in range(1, size):
        hashes += codes[:, index : index + count] * _WEIGHTS[index]
    return hashes


def salts(kinds: Sequence[int]) -> Hashes:
    """Added to hashes, so that a prefix and a suffix with the same letters differ."""
    return np.array([kind * 0x9E3779B1 % 2**32 for kind in kinds], dtype=np.uint32)


def buckets(hashes: Hashes, count: int) -> Hashes:
    """Each hash as a number from 1 to `count - 1`. Bucket 0 is left for padding."""
    mixed = (hashes ^ (hashes >> np.uint32(15))) * np.uint32(0x85EBCA6B)
    return (mixed >> np.uint32(8)) % np.uint32(count - 1) + np.uint32(1)


def find(known: Hashes, hashes: Hashes) -> NDArray[np.intp]:
    """For each hash, one more than its index in the sorted array `known`, or 0 if it is not there."""
    indexes = np.minimum(known.searchsorted(hashes), len(known) - 1)
    return (indexes + 1) * (known[indexes] == hashes)
