"""Tagged posts as JSON Lines, CSV, CoNLL, HTML or highlighted text, a batch at a time."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mlner.document import Document
from mlner.files import BYTE_ORDER_MARK, Record, as_json, csv_text, encode, json_lines
from mlner.highlight import as_html, printable
from mlner.output.table_files import TABLE_FORMATS
from mlner.output.templating import render

OUTPUT_FORMATS = ("jsonl", "csv", "conll", "html", "text", *TABLE_FORMATS.values())
FORMAT_BY_SUFFIX = {".html": "html", ".htm": "html", ".csv": "csv", ".conll": "conll", **TABLE_FORMATS}
_OUR_FIELDS = ("id", "text", "language", "entities")


@dataclass
class ResultFormat:
    name: str
    labels: Sequence[str] = ()
    # The carried fields that have a column in CSV, and whether one more column takes the rest.
    columns: Sequence[str] = ()
    has_other_fields: bool = False
    color: bool = False
    for_spreadsheet: bool = False

    def header(self) -> bytes:
        if self.name != "csv":
            return encode(render("posts_start.html")) if self.name == "html" else b""
        return encode(BYTE_ORDER_MARK * self.for_spreadsheet + csv_text([self.column_names()]))

    def column_names(self) -> list[str]:
        others = ["other_fields"] if self.has_other_fields else []
        ours = ["id", "text", "language", *self.labels, "entities"]
        return [*ours, *_renamed(dict.fromkeys(self.columns), [*ours, *others]), *others]

    def render(self, posts: Iterable[Document]) -> bytes:
        if self.name == "jsonl":
            return encode(json_lines({**post.to_dict(), **_renamed(post.fields or {})} for post in posts))
        if self.name == "csv":
            return encode(csv_text(map(_as_text, self.row(post)) for post in posts))
        if self.name == "html":
            return encode("".join(map(_html_article, posts)))
        if self.name == "conll":
            return encode("".join(map(_conll_sentence, posts)))
        return encode("".join(f"{post.highlighted(color=self.color)}\n" for post in posts))

    def row(self, post: Document) -> list[Any]:
        """A text or None for each column, but a list for `entities`."""
        fields = dict(post.fields or {})
        names = ["; ".join(e.text for e in post.entities if e.label == label) for label in self.labels]
        row: list[Any] = [post.id, post.text, post.language, *names, [e.to_dict() for e in post.entities]]
        carried = [fields.pop(column, None) for column in self.columns]
        if self.has_other_fields:
            carried.append(fields or None)
        return row + [None if value is None else _as_text(value) for value in carried]


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else as_json(value)


def _renamed(fields: Record, ours: Sequence[str] = _OUR_FIELDS) -> Record:
    """A carried field with the name of one of ours becomes `input_<name>`."""
    renamed = {}
    for name, value in fields.items():
        if name in ours:
            while name in ours or name in fields:
                name = f"input_{name}"
        renamed[name] = value
    return renamed


def _about(post: Document) -> list[tuple[str, str]]:
    about = {"id": post.id, "language": post.language, **_renamed(post.fields or {})}
    return [(name, _as_text(value)) for name, value in about.items() if value is not None]


def _html_article(post: Document) -> str:
    about = html.escape(printable(" · ".join([f"{name}: {value}" for name, value in _about(post)])))
    return f"<article><small>{about}</small>{as_html(post.text, post.entities)}</article>\n"


def _conll_sentence(post: Document) -> str:
    from mlner.formats.conll import tagged_text

    comments = [[" ".join(f"# {name} = {value}".split())] for name, value in _about(post)]
    return tagged_text(post, [*comments, *zip(post.words(), post.tags(), strict=True)])
