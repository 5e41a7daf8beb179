"""Google Takeout's tables of a user's YouTube comments and live chats, whose text is in JSON segments."""

import re
from collections.abc import Iterator
from typing import Any

from mlner.files import Record, matching, objects_in
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import NO_TEXT, Found
from mlner.sources.serialised import parsed

NAME = "takeout"
SIGNATURES = [
    {"Comment Text", "Channel ID"},
    {"Comment text", "Channel ID"},
    {"Live Chat Text", "Channel ID"},
]
TEXT_FIELDS = ("Comment Text", "Comment text", "Live Chat Text")
_TIME_COLUMNS = ("Comment Create Timestamp", "Live Chat Create Timestamp")
# The header is in the account's language, so cells are also known by their form.
_SEGMENTS = re.compile(r'\{"(?:takeoutSegments|text|emoji|videoLink|mention|link)":')
_CHANNEL_ID = re.compile(r"UC[\w-]{22}")
_COMMENT_ID = re.compile(r"Ug[\w.-]+")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def recognises(row: Record) -> bool:
    has_channel = matching(row, ["Channel ID"]) or _column(row, _CHANNEL_ID)
    return bool(has_channel and (matching(row, _TIME_COLUMNS) or _column(row, _SEGMENTS)))


recognises_table = recognises


def holds_segments(row: Record, name: str) -> bool:
    return recognises(row) and bool(matching([_text_column(row)], [name]))


def posts(row: Record) -> Iterator[Found]:
    name = _text_column(row)
    id_name = next(iter(matching(row, ("Comment ID", "Live Chat ID"))), None) or _column(row, _COMMENT_ID)
    text = _text(row.get(name))
    time = time_field(row.get(_column(row, _TIME) or ""))
    yield Found(row, text, (name,), id_name, time, NO_TEXT if text == "" else None)


def _text_column(row: Record) -> str:
    return next(iter(matching(row, TEXT_FIELDS)), None) or _column(row, _SEGMENTS) or TEXT_FIELDS[0]


def _column(row: Record, form: re.Pattern[str]) -> str | None:
    return next((name for name, cell in row.items() if isinstance(cell, str) and form.match(cell)), None)


def _text(cell: Any) -> Any:
    """Older exports wrap the segments in `takeoutSegments`, and newer ones only put commas between them."""
    if not isinstance(cell, str) or not _SEGMENTS.match(cell):
        return cell
    segments = objects_in(parsed(f"[{cell}]"))
    parts = [part for segment in segments for part in objects_in(segment.get("takeoutSegments", [segment]))]
    return "".join(str(part.get("text", "")) for part in parts) if segments else None
