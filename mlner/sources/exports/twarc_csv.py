"""Rows of twarc-csv, which writes a line break as `\\n` and leaves X's `&amp;` as it is."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mlner.files import Record, as_id, matching, value_of
from mlner.sources.exports.x_api import WITHHELD, is_notice, whole_text
from mlner.sources.post_dates import parse_time
from mlner.sources.post_fields import ID_NAMES, SURE_TEXT_NAMES, Found, is_tagged, text_names, unescape

NAME = "twarc-csv"
_OWN_COLUMNS = (
    "__twarc.retrieved_at", "__twarc.url", "__twarc.version", "referenced_tweets.replied_to.id",
    "referenced_tweets.retweeted.id",
)  # fmt: skip
SIGNATURES = [{"text", column} for column in _OWN_COLUMNS]
TEXT_FIELDS = ("text",)
_FLATTENED = ("__twarc.", "referenced_tweets.", "public_metrics.", "author.public_metrics.")
# What twarc-csv leaves in a text, and a plain table rarely has.
ESCAPE = re.compile(r"\\n|&(?:amp|lt|gt);")
_X_TIME = re.compile(r'"?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000Z"?')
# A tweet's id holds its time: the milliseconds since this one, above 22 other bits.
_X_EPOCH_MS, _X_ID_SHIFT = 1_288_834_974_657, 22
_DAY_MS = 86_400_000


def recognises(row: Record) -> bool:
    return not is_tagged(row)


def recognises_table(row: Record) -> bool:
    """Whether a table is twarc-csv's. Cut down to a few columns, it may still have X's ids or times."""
    is_flattened = any(name.lower().startswith(_FLATTENED) for name in row)
    has_ids = len(matching(row, ("conversation_id", "author_id"))) > 1
    has_x_time = _X_TIME.fullmatch(str(value_of(row, "created_at"))) is not None
    has_signs = is_flattened or has_ids or has_x_time or _has_id_of_its_day(row)
    # twarc-csv has no `id_str`, which is API v1.1's.
    return (
        has_signs and matching(row, SURE_TEXT_NAMES) == matching(row, ["text"]) != [] and "id_str" not in row
    )


def _has_id_of_its_day(row: Record) -> bool:
    """Saved again from pandas or a spreadsheet, a time has another form, and may be in another zone."""
    with suppress(ValueError, OverflowError, OSError):
        issued = (int(as_id(value_of(row, *ID_NAMES)) or "") >> _X_ID_SHIFT) + _X_EPOCH_MS
        written = 1000 * parse_time(value_of(row, "created_at")).timestamp()
        return issued > _X_EPOCH_MS and abs(issued - written) < _DAY_MS
    return False


def posts(row: Record) -> Iterator[Found]:
    name, id_name = next(iter(text_names(row)), "text"), next(iter(matching(row, ID_NAMES)), None)
    decoded = None
    # With --json-encode-text or --json-encode-all, every text cell is a JSON string.
    if str(value_of(row, "created_at", "id")).startswith('"'):
        decoded = {column: _from_json(cell) for column, cell in row.items()}
    cells = decoded or row
    text = whole_text(cells, {}) if name == "text" else cells.get(name)
    if isinstance(text, str) and not decoded:
        text = text.replace("\\n", "\n")
    if isinstance(text, str):
        yield Found(row, unescape(text), (name,), id_name, decoded, WITHHELD if is_notice(text) else None)
    else:
        yield Found(row, text, (name,))


def _from_json(cell: Any) -> Any:
    with suppress(ValueError):
        return json.loads(cell) if isinstance(cell, str) and cell.startswith('"') else cell
    return cell
