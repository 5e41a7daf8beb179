"""Which field or column of a record holds its text, id or date, and which are carried through."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mlner.document import Document, Entity
from mlner.errors import InputError, option
from mlner.files import Record, as_id, look_up, matching

# Best first. A whole text comes before one that may be shortened.
SURE_TEXT_NAMES = ("fulltext", "text", "tweettext", "posttext", "rawcontent", "textoriginal")
_LIKELY_TEXT_NAMES = ("tweet", "post", "content", "tweetcontent", "body", "message", "comment", "caption")
TEXT_NAMES = (*SURE_TEXT_NAMES, *_LIKELY_TEXT_NAMES, "commenttext", "commentbody", "sentence")
# Beside another id, `post_id` names the post that a comment is under.
ID_NAMES = ("idstr", "commentid", "tweetid", "id", "postid", "statusid", "cid", "livechatid")
# Every export's time is given under this name, whatever the export calls it.
TIME_FIELD = "created_at"
DATE_NAMES = (
    TIME_FIELD, "date", "datetime", "timestamp", "timestampms", "publishedat", "createdutc", "createdtime",
    "timeparsed", "time", "created",
)  # fmt: skip
API_NOTICE, NO_TEXT, SYSTEM_MESSAGE, DELETED = "API notice", "textless post", "system message", "deleted post"
NESTED = "nested comment"
_EVERY_ITEM = re.compile(r"\[\*?\]|\.\*(?=\.|\Z)|\A\*?\.")
_INDEX = re.compile(r"\[(\d+)\]")


class AmbiguousError(InputError):
    """A record with two readings. At the start of a file it stops the run, as the rest will be alike."""


class Found(NamedTuple):
    """A post in a source's record, or with `skipped`, the kind of thing that was there instead."""

    record: Record
    text: Any = ""
    # The fields that gave the text, which are not carried through.
    used: tuple[str, ...] = ()
    id_name: str | None = "id"
    # Fields to add to the record's own.
    extra: Record | None = None
    skipped: str | None = None


@dataclass(frozen=True)
class Fields:
    """The user's choices. A name that is left out is found among the usual ones."""

    # The texts of several fields are joined.
    text: tuple[str, ...] = ()
    id: str | None = None
    # The fields to put in `Document.fields`; None for all of them.
    keep: tuple[str, ...] | None = None
    # Whether a record that `mlner predict` wrote keeps its language and entities.
    reuse_entities: bool = False

    def id_of(self, record: Record, name: str | None) -> str | None:
        """Where posts and comments are mixed, a post's `comment_id` is empty, and its next id counts."""
        found = as_id(record[name] if name in record else look_up(record, name)) if name else None
        if found or self.id or not name:
            return found
        return next(filter(None, (as_id(record[other]) for other in matching(record, ID_NAMES))), None)

    def kept(self, record: Record, used: Iterable[str | None]) -> dict[str, Any] | None:
        if self.keep is None:
            others = dict(record)
            for name in used:
                others.pop(name, None)  # type: ignore[arg-type]
            return others or None
        return {name: look_up(record, name) for name in self.keep} if self.keep else None


def text_paths(given: str | Sequence[str] | None) -> tuple[str, ...]:
    """The user's text fields as dotted paths: `items[].text` is `items.text`, and `a[0]` is `a.0`."""
    names = [given] if isinstance(given, str) else given or ()
    return tuple(_EVERY_ITEM.sub("", _INDEX.sub(r".\1", name)).removeprefix(".") for name in names if name)


def split_names(names: Iterable[str]) -> tuple[str, ...]:
    """`title,selftext` names two fields, where no field has that name."""
    return tuple(part.strip() for name in names for part in name.split(","))


def text_names(names: Collection[str]) -> list[str]:
    """The fields to try for the text, best first."""
    sure, found = matching(names, SURE_TEXT_NAMES), matching(names, TEXT_NAMES)
    if not sure and len(found) > 1:
        raise AmbiguousError(f"the text could be {' or '.join(map(repr, found))}")
    return sure or found


def has_text(record: Record, name: str) -> bool:
    """A row of a frame has every column, with NaN or None in those that its post lacks."""
    return isinstance(text := record.get(name), str) and text != ""


def is_tagged(record: Record) -> bool:
    """Whether `mlner predict` wrote it. It may carry a source's fields, but its text is already restored."""
    return "language" in record and "entities" in record


def joined(texts: Iterable[str | None]) -> str:
    """Several fields as one post. No entity crosses the line break between two."""
    return "\n".join(filter(None, texts))


def text_field_remedy() -> str:
    return f"Name the text's field or column with {option('text_field')}"


def unescape(text: str) -> str:
    # X and Reddit escape these three only. `html.unescape` would also turn the `&copy=` of a link into ©.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text


def restore_entities(post: Document, language: object, entities: Any) -> None:
    """Give `post` the results that `mlner predict` wrote for it."""
    try:
        post.entities = list(map(_stored_entity, entities))
    except (KeyError, TypeError, ValueError):
        return
    post.language = str(language)


def _stored_entity(record: Record) -> Entity:
    """Release 0.1 wrote no `name`, and its Spark column had a `key` of another kind."""
    from mlner.names.identities import Identity

    text, label, start, end = (
        str(record["text"]),
        str(record["label"]),
        int(record["start"]),
        int(record["end"]),
    )
    name, key = record.get("name"), record.get("key")
    identity = Identity(str(name), str(key)) if name and key else None
    return Entity(text, label, start, end, float(record["score"]), identity)
