"""Tagged posts as JSON Lines, CSV, CoNLL, HTML or highlighted text, a batch at a time."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from json.encoder import encode_basestring as quoted
from typing import Any

from mlner.document import Document
from mlner.files.formulas import as_plain_cell
from mlner.highlight import as_html, printable

OUTPUT_FORMATS = ("jsonl", "csv", "conll", "html", "text")
FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".csv": "csv",
    ".conll": "conll",
}
_OUR_FIELDS = ("id", "text", "language", "entities")
_OTHER_FIELDS = "other_fields"
_SURROGATE = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
# HTML needs no closing tags, so the page is whole after any post.
_PAGE_START = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Entities</title>
<style>body{font-family:sans-serif;max-width:50em;margin:2em auto;padding:0 1em}
article{border-top:1px solid #ddd;padding:.6em 0}small{color:#666}</style></head><body>
"""


@dataclass
class ResultFormat:
    name: str
    labels: Sequence[str] = ()
    # The carried fields that have a column in CSV, and whether one more column takes the rest.
    columns: Sequence[str] = ()
    has_other_fields: bool = False
    color: bool = False
    # Excel needs a byte-order mark to read a CSV file as UTF-8.
    for_spreadsheet: bool = False

    def header(self) -> bytes:
        if self.name != "csv":
            return _PAGE_START.encode() if self.name == "html" else b""
        others = [_OTHER_FIELDS] * self.has_other_fields
        ours = [*_OUR_FIELDS[:3], *self.labels, "entities"]
        names = [*ours, *_renamed(dict.fromkeys(self.columns), [*ours, *others]), *others]
        return encode("\ufeff" * self.for_spreadsheet + csv_lines([names]))

    def render(self, posts: Iterable[Document]) -> bytes:
        if self.name == "csv":
            return encode(csv_lines(map(self._row, posts)))
        if self.name == "text":
            return encode("".join(f"{post.highlighted(color=self.color)}\n" for post in posts))
        if self.name == "jsonl":
            text = "".join(map(_json_line, posts))
            # Some readers split lines at these three.
            for character in "\u2028\u2029\x85":
                text = text.replace(character, f"\\u{ord(character):04x}")
            return encode(text)
        return encode("".join(map(_conll_block if self.name == "conll" else _html_block, posts)))

    def _row(self, post: Document) -> list[Any]:
        fields = dict(post.fields or {})
        names = ["; ".join(e.text for e in post.entities if e.label == label) for label in self.labels]
        row = [post.id, post.text, post.language, *names, _entities_json(post)]
        row += [fields.pop(column, None) for column in self.columns]
        return [*row, fields or None] if self.has_other_fields else row


def encode(text: str) -> bytes:
    """Half an emoji becomes U+FFFD, which keeps offsets right. Many JSON readers refuse its escape."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> str:
    text = "" if value is None else _as_text(value)
    return text if _NUMBER.fullmatch(text) else as_plain_cell(text)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else _as_json(value)


def _renamed(fields: Mapping[str, Any], ours: Sequence[str] = _OUR_FIELDS) -> Mapping[str, Any]:
    """A carried field with the name of one of ours becomes `input_<name>`."""
    if fields.keys().isdisjoint(ours):
        return fields
    renamed = {}
    for name, value in fields.items():
        if name in ours:
            while name in ours or name in fields:
                name = f"input_{name}"
        renamed[name] = value
    return renamed


def _entities_json(post: Document) -> str:
    # Written out, as that takes a fifth of the time of json.dumps.
    entities = [
        f'{{"text": {quoted(e.text)}, "label": {quoted(e.label)}, '
        f'"start": {e.start}, "end": {e.end}, "score": {e.score}}}'
        for e in post.entities
    ]
    return f"[{', '.join(entities)}]"


def _json_line(post: Document) -> str:
    post_id = "null" if post.id is None else quoted(post.id)
    entities = _entities_json(post) if post.entities else "[]"
    carried = f", {_as_json(_renamed(post.fields))[1:-1]}" if post.fields else ""
    return (
        f'{{"id": {post_id}, "text": {quoted(post.text)}, "language": {quoted(post.language or "")}, '
        f'"entities": {entities}{carried}}}\n'
    )


def _about(post: Document) -> list[tuple[str, str]]:
    about = {"id": post.id, "language": post.language, **_renamed(post.fields or {})}
    return [(name, _as_text(value)) for name, value in about.items() if value is not None]


def _conll_block(post: Document) -> str:
    comments = "".join(f"# {' '.join(f'{name} = {value}'.split())}\n" for name, value in _about(post))
    rows = "".join(f"{word}\t{tag}\n" for word, tag in zip(post.words(), post.tags(), strict=True))
    return f"{comments}{rows}\n"


def _html_block(post: Document) -> str:
    about = html.escape(printable(" · ".join(f"{name}: {value}" for name, value in _about(post))))
    return f"<article><small>{about}</small>{as_html(post.text, post.entities)}</article>\n"
