"""Which field or column of a record holds its text, id or date, and which are carried through."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from mlner.errors import InputError

# Best first, as `plain_name` writes them. A whole text comes before one that may be shortened.
_SURE_TEXT_NAMES = ("fulltext", "text", "tweettext", "posttext", "rawcontent")
_LIKELY_TEXT_NAMES = ("tweet", "post", "content", "tweetcontent", "body", "message", "comment", "caption")
TEXT_NAMES = (*_SURE_TEXT_NAMES, *_LIKELY_TEXT_NAMES, "commenttext", "sentence")
ID_NAMES = ("idstr", "tweetid", "postid", "statusid", "commentid", "id")
DATE_NAMES = (
    "createdat",
    "date",
    "datetime",
    "timestamp",
    "timestampms",
    "publishedat",
    "createdutc",
    "time",
)
_NOT_LETTERS = re.compile(r"[\s_\-\ufeff]+")


@dataclass(frozen=True)
class Fields:
    """The user's choices. A name left as None is found among the usual ones."""

    text: str | None = None
    id: str | None = None
    # The fields to put in `Document.fields`; None for all of them.
    keep: tuple[str, ...] | None = None
    # Whether a record that `mlner predict` wrote keeps its language and entities.
    reuse_entities: bool = False

    def kept(self, record: Mapping[str, Any], used: Iterable[str | None]) -> dict[str, Any] | None:
        if self.keep is None:
            others = dict(record)
            for name in used:
                others.pop(name or "", None)
            return others or None
        return {name: look_up(record, name) for name in self.keep} if self.keep else None


@lru_cache(maxsize=1024)
def plain_name(name: object) -> str:
    """`Tweet ID`, `tweet_id` and `tweetId` are one name."""
    return _NOT_LETTERS.sub("", str(name)).lower()


def matching(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Those of `names` that are `wanted`, in the order of `wanted`."""
    by_plain_name = _by_plain_name(tuple(names))
    return [by_plain_name[name] for name in wanted if name in by_plain_name]


@lru_cache(maxsize=256)
def _by_plain_name(names: tuple[str, ...]) -> dict[str, str]:
    return {plain_name(name): name for name in reversed(names)}


def text_names(names: Iterable[str]) -> list[str]:
    """The fields to try for the text, best first."""
    found = matching(names, TEXT_NAMES)
    sure = [name for name in found if plain_name(name) in _SURE_TEXT_NAMES]
    if not sure and len(found) > 1:
        raise InputError(f"the text could be {' or '.join(map(repr, found))}. Choose with --text-field")
    return sure or found


def look_up(record: Mapping[str, Any], path: str) -> Any:
    """The value at a name or a dotted path such as `user.name`, in any letter case; None when absent."""
    if path in record:
        return record[path]
    if name := _by_plain_name(tuple(record)).get(plain_name(path)):
        return record[name]
    first, dot, rest = path.partition(".")
    inner = look_up(record, first) if dot else None
    return look_up(inner, rest) if isinstance(inner, Mapping) else None


def as_id(value: object) -> str | None:
    if isinstance(value, str):
        return value.strip() or None
    if isinstance(value, float) and value != value:
        return None
    # pandas turns a column of whole numbers with a gap in it into floats.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return None if value is None else str(value)
