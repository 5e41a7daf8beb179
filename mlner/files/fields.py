"""The columns of a table and the fields of a record, by name in any spelling."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

Record = Mapping[str, Any]
_IGNORED_IN_NAMES = re.compile(r"""[\s_\-\ufeff#:'"]+|\.$""")


def matching(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Those of `names` that are `wanted`, in that order. `Tweet ID`, `tweet_id` and `tweetId` are one."""
    return _matching(tuple(names), tuple(wanted))


@lru_cache(maxsize=1024)
def _matching(names: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    by_key = {_key(name): name for name in reversed(names)}
    return [name if name in names else by_key[_key(name)] for name in wanted if _key(name) in by_key]


@lru_cache(maxsize=4096)
def _key(name: object) -> str:
    return _IGNORED_IN_NAMES.sub("", str(name)).lower()


def value_of(record: Record, *names: str) -> Any:
    """The value of the first of `names` that the record has, or None."""
    found = matching(record, names)
    return record[found[0]] if found else None


def look_up(record: Record, path: str) -> Any:
    """The value at a name or a dotted path such as `user.name` or `photos.0.url`, or None."""
    if path in record:
        return record[path]
    first, dot, rest = path.partition(".")
    if not dot or matching(record, [path]):
        return value_of(record, path)
    inner = value_of(record, first)
    if isinstance(inner, list):
        inner = {str(index): item for index, item in enumerate(inner)}
    return look_up(inner, rest) if isinstance(inner, Mapping) else None


def objects_in(value: object) -> list[dict[str, Any]]:
    """pandas gives a Parquet file's lists as NumPy arrays."""
    items = value.tolist() if hasattr(value, "tolist") else value
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def as_id(value: object) -> str | None:
    if type(value) is str:
        return value.strip() or None
    if type(value) is int:
        return str(value)
    if value is None or (isinstance(value, float) and value != value):
        return None
    # MongoDB exports an id as {"$numberLong": "17"} or {"$oid": "65e1"}.
    if isinstance(value, dict) and len(value) == 1 and str(next(iter(value))).startswith("$"):
        return as_id(*value.values())
    # pandas turns a column of whole numbers with a gap in it into floats.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value).strip() or None
