"""The objects of a JSON file, one a line or in an array, each with the line it starts on."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mlner.files.corpus_file import CorpusFile, excerpt

Record = dict[str, Any]
_START = re.compile(r"""\s*(?:\[\s*)?\{\s*(?:["'][^\n]*:|\})|\s*\[\s*\]\s*\Z""")
_RECORD_LINE = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_BETWEEN = re.compile(r"[\s,]*")


def recognises(file: CorpusFile) -> bool:
    # The second test lets a file whose first line is broken get the JSON error.
    return bool(_START.match(file.text)) or any(map(_RECORD_LINE.match, file.lines[:10]))


def records(file: CorpusFile) -> Iterator[tuple[int, Record]]:
    text, decoder = file.text.rstrip(), json.JSONDecoder()
    position = len(text) - len(text.lstrip())
    in_array = text.startswith("[", position)
    position += in_array
    line, counted = 1, 0
    while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        if in_array and position == len(text) - 1 and text[position] == "]":
            return
        try:
            record, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # A line that lacks its closing brace fails only where the next record starts.
            failed = line if _RECORD_LINE.match(file.lines[line - 1]) else error.lineno
            raise file.error(
                failed, f"this is not valid JSON ({error.msg}). Mend or remove the record."
            ) from None
        except RecursionError:
            raise file.error(line, "this JSON is nested too deeply. Mend or remove the record.") from None
        if not isinstance(record, dict):
            shown = excerpt(text[counted:position])
            raise file.error(line, f'{shown} is not a record. Write {{"text": ..., "entities": [...]}}.')
        yield line, record
    if in_array:
        raise file.error(len(file.lines), "the JSON array is not closed. Is the file cut off? Copy it again.")


def find_key(record: Mapping[str, Any], *names: str) -> str | None:
    """The record's own spelling of the first of `names` that it has, in any letter case."""
    keys = {key.strip().lower(): key for key in record}
    return next((name if name in record else keys[name] for name in names if name in keys), None)


def value_of(record: Mapping[str, Any], *names: str) -> Any:
    key = find_key(record, *names)
    return None if key is None else record[key]


def id_of(record: Mapping[str, Any]) -> str | None:
    value = value_of(record, "id")
    return None if value is None else str(value)


def as_lines(rows: Iterable[Record]) -> str:
    return "".join(f"{json.dumps(row, ensure_ascii=False, default=str)}\n" for row in rows)
