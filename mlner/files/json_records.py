"""JSON Lines, a JSON array of any size or indented JSON, read a value at a time; and JSON Lines written."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mlner.errors import InputError, excerpt
from mlner.files.fields import Record
from mlner.files.large_json import export_pieces, is_large_export
from mlner.files.text_file import MAX_RECORD_LENGTH, LoadedFile, TextFile

# NaN is not JSON, but Python and pandas write it.
_decode = json.JSONDecoder(parse_constant=lambda _: None, strict=False).raw_decode
as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
_CUT_OFF = "the JSON array is cut off here. Copy the file again."
_LINES_AHEAD = 100
_PADDING = " \t\r\n\ufeff"
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_TOKEN = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*(?P<end>"|\\?\Z)?|[{}\[\],]')


def json_values(file: TextFile) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on. Reading recovers after an invalid one."""
    opening = file.peek()[0].strip(_PADDING)
    if opening.startswith("{") and is_large_export(file):
        return export_pieces(file)
    one_a_line = not opening.startswith("[")
    # On a live pipe the second line may be long in coming, so it is awaited only when the first is open.
    if opening == "[":
        one_a_line = _is_one_object(file.peek(2)[1])
    elif opening.startswith("{") and opening.endswith(("{", "[", ",")):
        one_a_line = opening != "{" and not file.peek(2)[1].startswith((" ", "\t"))
    return _by_line(file) if one_a_line else _by_brackets(file)


def json_objects(file: LoadedFile) -> Iterator[tuple[int, Record]]:
    """Each object of a file that must hold nothing else, with its line."""
    for line, value in _by_brackets(file.stream()):
        if not isinstance(value, dict):
            raise file.error(line, f"{excerpt(as_json(value))} is not a record. Write a JSON object.")
        yield line, value


def json_lines(records: Iterable[Record]) -> str:
    text = "".join([f"{as_json(record)}\n" for record in records])
    # Some readers split lines at these three.
    for character in "\u2028\u2029\x85":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def leading_value(text: str) -> tuple[Any, str]:
    """The JSON value that `text` starts with, and what follows it."""
    try:
        value, end = _decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg}: character {error.pos + 1})") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a number too long to read") from None
    return value, text[end:]


def _is_one_object(line: str) -> bool:
    try:
        value, rest = leading_value(line.strip(_PADDING))
    except InputError:
        return False
    return isinstance(value, dict) and rest in ("", ",")


def _by_line(file: TextFile) -> Iterator[tuple[int, Any]]:
    """A broken line cannot take the next one with it."""
    in_array = False
    for line in file:
        rest = line.strip(_PADDING).lstrip(", \t" if in_array else "")
        try:
            while rest:
                if rest == "[" or (in_array and rest == "]"):
                    in_array = rest == "["
                    break
                number = file.line
                value, rest = _next_value(rest, file)
                if not rest and type(value) is dict:
                    yield number, value
                    break
                if not isinstance(value, dict | list) and (
                    rest not in ("", ",") or not isinstance(value, str)
                ):
                    raise InputError(f"{excerpt(line)} is not a JSON record")
                for item in value if isinstance(value, list) else [value]:
                    yield number, item
                rest = rest.lstrip(", \t")
        except InputError as error:
            file.reject(number, f"{error}. Fix or remove the record.")
    if in_array:
        file.reject(file.line, _CUT_OFF)


def _next_value(start: str, file: TextFile) -> tuple[Any, str]:
    """The value that `start` begins, and the rest of the line that it ends on."""
    try:
        return leading_value(start)
    except InputError:
        if not _goes_on(start, file):
            raise
    first = file.line
    whole, line_breaks, after = _read_to_end_of_value(f"{start}\n", file, by_line=True)
    file.put_back([after])
    rest = file.read_line().strip(_PADDING)
    file.line = first + line_breaks - (not after)
    if not file.accepts(whole, first):
        return [], rest
    return leading_value(whole)[0], rest


def _goes_on(start: str, file: TextFile) -> bool:
    """Whether the next lines carry on a value. After a record that was cut short, two more are not JSON."""
    text, lines, filled = start, [], 0
    try:
        while _is_unfinished(text):
            if filled == 2:
                return True
            lines.append(file.read_line())
            # A post on a live pipe must not wait for the line after it.
            is_post = file.live and start.endswith(":") and _is_one_object(lines[-1])
            if is_post or not lines[-1] or len(lines) > _LINES_AHEAD:
                return False
            text, filled = f"{text}\n{lines[-1]}", filled + (not lines[-1].isspace())
        return filled > 0
    except (ValueError, RecursionError):
        return False
    finally:
        file.unread(list(filter(None, lines)))


def _is_unfinished(text: str) -> bool:
    """Raises ValueError if no more text could make it valid."""
    try:
        _decode(text)
    except json.JSONDecodeError as error:
        if text[error.pos :].strip() or not text.startswith(("{", "[")):
            raise
        return True
    return False


def _by_brackets(file: TextFile) -> Iterator[tuple[int, Any]]:
    text, at, line, open_arrays = "", 0, file.line + 1, 0
    while True:
        between = _BETWEEN_VALUES.match(text, at)[0]  # type: ignore[index]
        at += len(between)
        line += between.count("\n")
        open_arrays += between.count("[") - between.count("]")
        if at == len(text):
            text, at = file.chunk(), 0
            if not text:
                break
            continue
        try:
            value, end = _decode(text, at)
            whole, at, line_breaks, parsed = text[at:end], end, text.count("\n", at, end), True
        except (ValueError, RecursionError):
            whole, line_breaks, text = _read_to_end_of_value(text[at:], file)
            at, parsed = 0, False
        if file.accepts(whole, line):
            try:
                value = value if parsed else leading_value(whole)[0]
                if open_arrays > 1 and not isinstance(value, dict):
                    raise InputError("an array inside an array is not a post")
            except InputError as error:
                reach = f", which runs to line {line + line_breaks}" if line_breaks else ""
                file.reject(line, f"{error}. Fix or remove the record{reach}.")
                if not text:
                    return
            else:
                yield line, value
        line += line_breaks
    if open_arrays > 0:
        file.reject(line, _CUT_OFF)


def _read_to_end_of_value(chunk: str, file: TextFile, *, by_line: bool = False) -> tuple[str, int, str]:
    """The text of a value that is broken or goes on past `chunk`, its line breaks, and the text after it."""
    chunks: list[str] = []
    size = line_breaks = depth = 0
    open_string = rest = ""
    while chunk:
        end = None
        shift = len(open_string)
        tokens, open_string = _TOKEN.finditer(open_string + chunk), ""
        for token in tokens:
            mark = token[0]
            if mark[0] == '"':
                if token["end"] in ("", "\\"):
                    open_string = f'"{token["end"]}'
            elif depth == 0 and mark in ",]":
                end = token.start() - shift
            elif mark != ",":
                depth += 1 if mark in "{[" else -1
                end = token.end() - shift if depth <= 0 else None
            if end is not None:
                chunk, rest = chunk[:end], chunk[end:] or " "
                break
        line_breaks += chunk.count("\n")
        if size <= MAX_RECORD_LENGTH:
            chunks.append(chunk)
        size += len(chunk)
        chunk = "" if rest else file.chunk(by_line=by_line)
    return "".join(chunks), line_breaks, rest
