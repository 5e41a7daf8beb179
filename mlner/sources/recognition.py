"""The source of a text file, from its name and its first line."""

import re

from mlner.errors import InputError, option
from mlner.files import PARQUET, WORKBOOK, TextFile, leading_value, suffix_of
from mlner.sources.exports import whatsapp, x_archive
from mlner.sources.records import GENERAL, RECORD_SOURCES
from mlner.sources.table_header import starts_with_header

TEXT, TABLE = "text", "csv"
_SOURCES = (TEXT, GENERAL, TABLE, WORKBOOK, PARQUET, *RECORD_SOURCES, x_archive.NAME, whatsapp.NAME)
_ALIASES = {
    "jsonl": GENERAL, "tsv": TABLE, "twarc": "x", "yt-dlp": "youtube",
    "youtube-comment-downloader": "youtube", "facebook": "meta", "instagram": "meta",
}  # fmt: skip
# Each name that the user may give, and its source.
INPUT_FORMATS = {source: source for source in _SOURCES} | _ALIASES
_BY_SUFFIX = {".json": GENERAL, ".jsonl": GENERAL, ".ndjson": GENERAL, ".csv": TABLE, ".tsv": TABLE}
_OBJECT_START = re.compile(r'(?:\[\s*)?\{\s*"[^"]*"\s*:')
_INDENTED_START = re.compile(r'(?:\[\s*(?:\{\s*)?|\{\s*)"[^"]*"\s*[:,]|\[\s*\{\s*(?:"|\Z)')
_DOCUMENT_START = re.compile(r"<!doctype html|<html[ >]|<\?xml |%PDF-|\{\\rtf", re.IGNORECASE)
_CHAT_LINES_SAMPLED = 30


def recognise(file: TextFile, *, is_table: bool, has_fields: bool) -> str:
    """A second line is awaited only when the first needs it, as on a live pipe it may be long in coming."""
    start = file.peek()[0].strip()
    if x_archive.recognises(start):
        return x_archive.NAME
    if _DOCUMENT_START.match(start):
        raise InputError(
            f"{file.name} is a web page or document. Export the posts as JSON, "
            f"or pass {option('format', TEXT)} if each line is a post."
        )
    if is_table:
        return TABLE
    if source := _BY_SUFFIX.get(suffix_of(file.name)):
        return source
    if _is_chat(file):
        return whatsapp.NAME
    if start.startswith(("{", "[")):
        return GENERAL if _is_json(start, file) else TEXT
    return TABLE if has_fields or starts_with_header(file) else TEXT


def _is_chat(file: TextFile) -> bool:
    if whatsapp.starts_with_time(file.peek()[0]):
        return whatsapp.recognises(file.peek()) or whatsapp.recognises(file.peek(_CHAT_LINES_SAMPLED))
    lines = [] if file.live else list(filter(str.strip, file.peek(_CHAT_LINES_SAMPLED)))
    messages = sum(whatsapp.recognises([line]) for line in lines)
    if messages > 1 and 2 * messages >= len(lines):
        raise file.error(
            file.line + 1,
            "this looks like a WhatsApp chat, but does not start with a message. "
            f"Remove the lines above the first, or pass {option('format', TEXT)} if each line is a post.",
        )
    return False


def _is_json(start: str, file: TextFile) -> bool:
    if "".join(start.split()) in ("[", "{", "[{"):
        return bool(_INDENTED_START.match(start + file.peek(2)[1]))
    try:
        value, rest = leading_value(start)
    except InputError:
        return bool(_OBJECT_START.match(start))
    if _OBJECT_START.match(start):
        return rest.lstrip(", ")[:1] in ("", "{")
    is_texts = isinstance(value, list) and not rest and all(isinstance(item, str) for item in value)
    return is_texts and len(value) > 1
