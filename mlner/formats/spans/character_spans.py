"""Spans given as offsets into a text: checked, and fitted to the edges of its words."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import regex

from mlner.document import Document, Entity
from mlner.errors import excerpt
from mlner.files import DataLog, LoadedFile, as_json, value_of

_REMEDY = "Count offsets in code points from 0, with an exclusive end."
# Python refuses to convert thousands of digits.
_MAX_DIGITS = 100
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}\ufe0e\ufe0f]*")


def offsets_of(span: Any) -> tuple[int | None, int | None]:
    fields = _span_fields(span)
    start, end = (value_of(fields, edge, f"{edge}_offset") for edge in ("start", "end"))
    return _whole_number(start), _whole_number(end)


def is_span_list(value: object) -> bool:
    """An empty list counts."""
    return isinstance(value, list) and all(None not in offsets_of(span) for span in value)


def quotes(span: Any, text: str) -> bool:
    """Whether the span's own text is at its offsets in `text`, as code points or UTF-16 units."""
    stated, (start, end) = value_of(_span_fields(span), "text"), offsets_of(span)
    if not isinstance(stated, str) or start is None or end is None:
        return False
    return _same(text[start:end], stated) or _same(
        text[from_utf16(text, start) : from_utf16(text, end)], stated
    )


def _span_fields(span: Any) -> dict[str, Any]:
    if isinstance(span, list):
        return dict(zip(("start", "end", "label"), span, strict=False))
    return span if isinstance(span, dict) else {}


def read_entity(span: Any, text: str, file: LoadedFile, line: int, *, in_utf16: bool = False) -> Entity:
    """`span` is {"start", "end", "label"}, with "text" and "score" if it likes, or [start, end, label]."""
    fields, (start, end) = _span_fields(span), offsets_of(span)
    label = value_of(fields, "label", "labels", "type")
    if isinstance(label, list) and len(label) == 1:
        label = label[0]
    if start is None or end is None or not isinstance(label, str) or not label.strip():
        raise file.error(
            line,
            f"the span {as_json(span)[:120]} needs whole numbers for start and end, "
            'and one label. Write it as {"start": 0, "end": 5, "label": "PER"}.',
        )
    label = label.strip()
    name = f"the {label} span {start}-{end}"
    stated = value_of(fields, "text")
    if in_utf16 and not isinstance(stated, str):
        start, end = from_utf16(text, start), from_utf16(text, end)
    if isinstance(stated, str) and not _same(text[start:end], stated):
        if not quotes(span, text):
            covered = excerpt(text[start:end])
            raise file.error(line, f"{name} covers {covered}, but its text is {excerpt(stated)}. {_REMEDY}")
        file.note("span counted in UTF-16 units, moved to code points", line, stated)
        start, end = from_utf16(text, start), from_utf16(text, end)
    if not 0 <= start < end <= len(text):
        raise file.error(line, f"{name} is empty or outside the text of {len(text)} characters. {_REMEDY}")
    score = value_of(fields, "score")
    return Entity(text[start:end], label, start, end, score if isinstance(score, int | float) else 1.0)


def with_fitted_spans(document: Document, entities: Sequence[Entity], log: DataLog) -> Document:
    """Give `document` the entities, fitted to its words. An invalid span is noted and kept."""
    kept, offsets = document.entities, document.token_offsets() if entities else []
    for given in sorted(entities, key=lambda entity: (entity.start, entity.end)):
        where = document.origin, f"{given.label} {given.start}-{given.end} {excerpt(given.text)}"
        entity = fitted(given, document.text, offsets)
        if entity is None:
            log.note("span that is not whole words, kept but unfit for training", *where)
        elif entity != given:
            log.note("span with a space or invisible mark at its edge, fitted to words", *where)
        entity = entity or given
        if kept and replace(entity, score=kept[-1].score) == kept[-1]:
            log.note("span given twice, read once", *where)
            continue
        if kept and entity.start < kept[-1].end:
            log.note("span that overlaps another, kept but unfit for training", *where)
        kept.append(entity)
    return document


def fitted(entity: Entity, text: str, offsets: Sequence[tuple[int, int]]) -> Entity | None:
    """The entity as whole words, if its edges need move only across white space and invisible characters."""
    words = covering_words(offsets, entity.start, entity.end)
    if words is None:
        return None
    start, end = words
    gaps = (sorted((start, entity.start)), sorted((end, entity.end)))
    if not all(INVISIBLE.fullmatch(text[left:right]) for left, right in gaps):
        return None
    return Entity(text[start:end], entity.label, start, end, entity.score)


def covering_words(offsets: Sequence[tuple[int, int]], start: int, end: int) -> tuple[int, int] | None:
    """From the first to the last word that the span touches."""
    first = bisect_right(offsets, start, key=lambda word: word[1])
    last = bisect_left(offsets, end, key=lambda word: word[0]) - 1
    return (offsets[first][0], offsets[last][1]) if first <= last else None


def _whole_number(value: Any) -> int | None:
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < _MAX_DIGITS:
        return int(value.strip())
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _same(covered: str, stated: str) -> bool:
    # Label Studio writes a line break inside a span as \n.
    return stated.split() in (covered.split(), covered.replace("\n", "\\n").split())


def from_utf16(text: str, offset: int) -> int:
    if offset < 0:
        return offset
    units = text.encode("utf-16-le", "surrogatepass")
    beyond = max(0, offset - len(units) // 2)
    return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) + beyond
