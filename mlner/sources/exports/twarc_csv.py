"""Rows of twarc-csv, which writes a line break as `\\n` and leaves X's `&amp;` as it is."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mlner.files import Record
from mlner.sources.exports.x_api import WITHHELD, is_notice
from mlner.sources.post_fields import Found, unescape

NAME = "twarc-csv"
_OWN_COLUMNS = (
    "__twarc.retrieved_at", "__twarc.url", "__twarc.version", "referenced_tweets.replied_to.id",
    "referenced_tweets.retweeted.id",
)  # fmt: skip
SIGNATURES = [{"text", column} for column in _OWN_COLUMNS]
TEXT_FIELDS = ("text",)
_X_TIME = re.compile(r'"?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000Z"?')


def recognises(row: Record) -> bool:
    # A table that `mlner predict` wrote may carry twarc's columns, but its text is already restored.
    return not ("language" in row and "entities" in row)


def is_first_row(row: Record) -> bool:
    """Whether a table is twarc-csv's. Cut down to a few columns, it still has X's ids and form of time."""
    has_columns = any(keys <= row.keys() for keys in [*SIGNATURES, {"text", "conversation_id", "author_id"}])
    has_values = str(row.get("id")).strip('"').isdecimal() and _X_TIME.fullmatch(str(row.get("created_at")))
    return recognises(row) and "text" in row and bool(has_columns or has_values)


def posts(row: Record) -> Iterator[Found]:
    text, decoded = row.get("text"), None
    # With --json-encode-text or --json-encode-all, every text cell is a JSON string.
    if any(str(row.get(column)).startswith('"') for column in ("id", "created_at")):
        decoded = {column: _from_json(cell) for column, cell in row.items()}
        text = decoded.get("text")
    elif isinstance(text, str):
        text = text.replace("\\n", "\n")
    if isinstance(text, str):
        yield Found(row, unescape(text), ("text",), "id", decoded, WITHHELD if is_notice(text) else None)
    else:
        yield Found(row, text, ("text",))


def _from_json(cell: Any) -> Any:
    with suppress(ValueError):
        return json.loads(cell) if isinstance(cell, str) and cell.startswith('"') else cell
    return cell
