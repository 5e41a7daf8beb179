"""Which field or column of a record holds its text, id or date, and which are carried through."""

from collections.abc import Collection, Container
from dataclasses import dataclass
from typing import Any

from mlner.errors import InputError, option
from mlner.files import Record, look_up, matching

# Best first. A whole text comes before one that may be shortened.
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


@dataclass(frozen=True)
class Fields:
    """The user's choices. A name left as None is found among the usual ones."""

    text: str | None = None
    id: str | None = None
    # The fields to put in `Document.fields`; None for all of them.
    keep: tuple[str, ...] | None = None
    # Whether a record that `mlner predict` wrote keeps its language and entities.
    reuse_entities: bool = False

    def kept(self, record: Record, used: Container[str | None]) -> dict[str, Any] | None:
        if self.keep is None:
            return {name: value for name, value in record.items() if name not in used} or None
        return {name: look_up(record, name) for name in self.keep} or None


def text_names(names: Collection[str]) -> list[str]:
    """The fields to try for the text, best first."""
    sure, found = matching(names, _SURE_TEXT_NAMES), matching(names, TEXT_NAMES)
    if not sure and len(found) > 1:
        raise InputError(f"the text could be {' or '.join(map(repr, found))}")
    return sure or found


def text_field_remedy() -> str:
    return f"Name the text's field or column with {option('text_field')}"
