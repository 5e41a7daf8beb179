"""A bounded cache for a function that is far faster on a batch than on each item."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

_Item = TypeVar("_Item", bound=Hashable)
_Result = TypeVar("_Result")


class BatchCache(Generic[_Item, _Result]):
    """It starts again when it is full. Threads may share it: each call works on the dict that it found."""

    def __init__(self, compute: Callable[[list[_Item]], Iterable[_Result]], capacity: int) -> None:
        self._compute, self._capacity = compute, capacity
        self._results: dict[_Item, _Result] = {}

    def __call__(self, items: Sequence[_Item]) -> list[_Result]:
        results = self._results
        if missing := list({item for item in items if item not in results}):
            results.update(dict(zip(missing, self._compute(missing), strict=True)))
            if len(results) > self._capacity:
                self._results = {}
        return [results[item] for item in items]
