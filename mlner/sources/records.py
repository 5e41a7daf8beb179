"""One record, from JSON, a table or Python, to its posts: by its source's module, or else by field names."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from mlner.document import Document
from mlner.errors import InputError
from mlner.files import Record, look_up, matching, objects_in
from mlner.sources import wrappers
from mlner.sources.exports import meta, reddit, takeout, telegram, twarc_csv, x_api, youtube
from mlner.sources.post_fields import (
    API_NOTICE,
    ID_NAMES,
    NESTED,
    SURE_TEXT_NAMES,
    TEXT_NAMES,
    Fields,
    Found,
    has_text,
    joined,
    restore_entities,
    split_names,
    text_names,
    unescape,
)
from mlner.sources.serialised import BYTES_STARTS, decoded, objects_or_text

RECORD_SOURCES = {
    source.NAME: source for source in (twarc_csv, x_api, youtube, takeout, reddit, telegram, meta)
}
GENERAL = "json"
# A dict is named first because that check is the quicker one.
_OBJECT = (dict, Mapping)
_NESTED = frozenset({list, dict})

# A post, the kind of thing that was skipped, or what is wrong.
Outcome = Document | str | InputError


class _Shape(NamedTuple):
    """What follows from a record's keys alone, which most records of a file share."""

    sources: list[ModuleType]
    id_name: str | None
    # The one field that can have the text of such a record.
    text_name: str | None
    # Whether a list or object in it may hold the posts instead.
    may_wrap: bool
    # The fields that may hold comments on the post.
    comment_names: list[str]


@lru_cache(maxsize=1024)
def _shape(keys: tuple[str, ...], named: tuple[str, ...] = ()) -> _Shape:
    names = set(keys)
    sources = [s for s in RECORD_SOURCES.values() if any(wanted <= names for wanted in s.SIGNATURES)]
    id_name = next(iter(matching(keys, ID_NAMES)), None)
    if named:
        texts = matching(keys, named) if len(named) == 1 else []
    elif wrappers.may_be_status(keys):
        texts = []
    else:
        texts = matching(keys, SURE_TEXT_NAMES) or matching(keys, TEXT_NAMES)
    is_plain = not sources or (sources == [x_api] and x_api.OTHER_TEXT_KEYS.isdisjoint(keys))
    return _Shape(
        sources,
        id_name,
        texts[0] if is_plain and len(texts) == 1 else None,
        not named and wrappers.may_hold_posts(keys),
        [] if named else matching(keys, ("comments", "replies")),
    )


class RecordReader:
    """Reads records as the user's `fields` say. `source` is the name of the last one's source."""

    def __init__(self, fields: Fields, source: str | None = None) -> None:
        self.fields, self.source = fields, GENERAL
        self._named_source = RECORD_SOURCES.get(source or "")
        self._has_shortcut = not (self._named_source or fields.id)

    def read(self, record: Any) -> list[Outcome]:
        if self._has_shortcut and type(record) is dict and (post := self._plain_post(record)):
            return [post]
        try:
            return [self.outcome(found) for found in self.find(record)] or [API_NOTICE]
        except InputError as error:
            return [error]
        except RecursionError:
            return [InputError("the record is nested too deeply")]

    def _plain_post(self, record: dict[str, Any]) -> Document | None:
        """What `find` and `outcome` give for the commonest records, in half their time. None for others."""
        fields = self.fields
        if len(record) == 1 and not fields.text and type(record.get("data")) is dict:
            record = record["data"]
        sources, id_name, name, may_wrap, comment_names = _shape(tuple(record), fields.text)
        text = record.get(name) if name else None
        if type(text) is not str or "&" in text or "à" in text or "ð" in text or x_api.is_notice(text):
            return None
        if text.startswith(BYTES_STARTS):
            return None
        if (may_wrap or comment_names) and not _NESTED.isdisjoint(map(type, record.values())):
            return None
        if fields.reuse_entities and "entities" in record:
            return None
        self.source = x_api.NAME if sources else GENERAL
        post_id = fields.id_of(record, id_name)
        return Document(text, [], post_id, None, fields.kept(record, (name, id_name)))

    def find(self, record: Any) -> list[Found]:
        record = objects_or_text(record)
        if not isinstance(record, _OBJECT):
            return [Found({}, record, id_name=None)]
        if rows := wrappers.frame_rows(record):
            return [found for row in rows for found in self.find(row)]
        shape = _shape(tuple(record))
        source = self._named_source or (_source_of(record, shape) if shape.sources else None)
        self.source = source.NAME if source else GENERAL
        if self.fields.text and not (source and self._names_own_text(source)):
            if found := list(self._named_texts(record)):
                self.source = GENERAL
                return found
            if source:
                return [self._renamed(post) for post in source.posts(record)]
        elif source:
            return list(source.posts(record))
        elif shape.text_name and not shape.may_wrap and isinstance(record[shape.text_name], str):
            return [_general_post(record, shape.text_name, shape.id_name), *self._nested(record, shape)]
        items = wrappers.unwrap(record, self._is_post)
        if items is not None:
            return [found for item in items for found in self.find(item)]
        # Telethon's messages have `post: true`.
        keys = [key for key, value in record.items() if not isinstance(value, bool)]
        names = self.fields.text or text_names(keys) or ["text"]
        name = next((name for name in names if has_text(record, name)), names[0])
        return [_general_post(record, name, shape.id_name), *self._nested(record, shape)]

    def _nested(self, record: Record, shape: _Shape) -> list[Found]:
        """The comments inside a post are fields of it, and are counted so that the user knows."""
        lists = (look_up(record, path) for name in shape.comment_names for path in (name, f"{name}.data"))
        return [
            Found(item, skipped=NESTED)
            for items in lists
            for item in objects_in(items)
            if self._is_post(item)
        ]

    def outcome(self, found: Found) -> Outcome:
        record, text, used, id_name, extra, skipped = found
        if skipped:
            return skipped
        if not isinstance(text, str):
            if not (isinstance(text, float) and text != text):
                return _no_text(found)
            text = ""
        fields = self.fields
        if extra:
            record = {**record, **extra}
        id_name = fields.id or id_name
        post_id = fields.id_of(record, id_name)
        post = Document(text, [], post_id, None, fields.kept(record, (*used, id_name)))
        if fields.reuse_entities and "language" in record and isinstance(record.get("entities"), list):
            restore_entities(post, record["language"], record["entities"])
        return post

    def _names_own_text(self, source: ModuleType) -> bool:
        return len(self.fields.text) == 1 and self.fields.text[0] in source.TEXT_FIELDS

    def _is_post(self, record: Record) -> bool:
        if self.fields.text:
            return any(look_up(record, path) is not None for path in split_names(self.fields.text))
        is_plain = any(isinstance(record[name], str) for name in matching(record, TEXT_NAMES))
        return is_plain or _source_of(record, _shape(tuple(record))) is not None

    def _named_texts(self, record: Record) -> Iterator[Found]:
        """Nothing, if the record has none of the fields that the user named."""
        paths = self.fields.text
        if "," in paths[0] and look_up(record, paths[0]) is None:
            paths = split_names(paths)
        for item, rest in wrappers.reach(record, paths):
            texts = [text for path in rest if (text := look_up(item, path)) is not None]
            id_name = _shape(tuple(item)).id_name
            if rest in (("text",), ("full_text",)) and texts:
                yield _general_post(item, rest[0], id_name)
            elif texts:
                invalid = [text for text in texts if not isinstance(text, str)]
                yield Found(item, invalid[0] if invalid else joined(texts), rest, id_name)
            elif item is not record:
                yield Found(item, None, rest)

    def _renamed(self, post: Found) -> Found:
        """A source's post, with the text that the user named in place of its own."""
        record = {**post.record, **(post.extra or {})}
        named = next(self._named_texts(record), Found(record, None, self.fields.text))
        return post if post.skipped else post._replace(text=named.text, used=named.used)


def _source_of(record: Record, shape: _Shape) -> ModuleType | None:
    # A tagged post may carry a source's fields, but its text must stay as its offsets count it.
    if isinstance(record.get("entities"), list):
        return None
    return next((source for source in shape.sources if source.recognises(record)), None)


def _general_post(record: Record, name: str, id_name: str | None) -> Found:
    """Most such records are tweets cut down to a few fields, so X's escapes and notices apply."""
    text, skipped = record[name] if name in record else look_up(record, name), None
    # A list of entities holds offsets into the text, which must then stay as it is.
    if isinstance(text, str) and not isinstance(record.get("entities"), list):
        text, skipped = (
            unescape(meta.repaired_if_sure(decoded(text))),
            x_api.WITHHELD if x_api.is_notice(text) else None,
        )
    return Found(record, text, (name,), id_name, None, skipped)


def _no_text(found: Found) -> InputError:
    shown = repr(found.text)[:40]
    if not found.used:
        return InputError(f"a post is a text or an object with a text, not {shown}")
    name = found.used[0]
    if found.text is not None or name in found.record:
        return InputError(f"its {name!r} is {shown}, not a text")
    return InputError(f"no {name!r} among its fields ({', '.join(map(str, found.record))[:120] or 'none'})")
