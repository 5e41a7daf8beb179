"""The values in JSON Lines, in a JSON array of any size, or in indented JSON, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from mlner.errors import InputError
from mlner.files.tally import EMPTY_ROW, Tally
from mlner.files.text_source import LONGEST_RECORD, TOO_LONG, TextSource, check_bytes

# NaN is not JSON, but Python and pandas write it.
_decode = json.JSONDecoder(parse_constant=lambda _: None, strict=False).raw_decode
_PADDING = " \t\r\n\ufeff"
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_TOKEN = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*(?P<end>"|\\?\Z)?|[{}\[\],]')


def json_values(source: TextSource, tally: Tally) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on."""
    first = source.line_start()
    opening = first.strip(_PADDING)
    if opening in ("[", "{") or (opening.startswith("{") and opening.endswith(("{", "[", ","))):
        second = source.line_start()
        source.give_back(first, second)
        indented = opening == "{" or second.startswith((" ", "\t"))
        one_a_line = _is_one_object(second) if opening == "[" else not indented
    else:
        source.give_back(first)
        one_a_line = not opening.startswith("[")
    return _by_line(source, tally) if one_a_line else _by_brackets(source, tally)


def leading_value(text: str) -> tuple[Any, str]:
    """The JSON value that `text` starts with, and what follows it."""
    try:
        value, end = _decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
        ) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or has a number too long to read") from None
    return value, text[end:]


def _is_one_object(line: str) -> bool:
    try:
        value, rest = leading_value(line.strip(_PADDING))
    except InputError:
        return False
    return isinstance(value, dict) and rest in ("", ",")


def _by_line(source: TextSource, tally: Tally) -> Iterator[tuple[int, Any]]:
    """A broken line cannot take the next one with it."""
    in_array = False
    for line in source.lines():
        try:
            if line is None:
                raise InputError(TOO_LONG)
            check_bytes(line)
            rest = line.strip(_PADDING)
            if not rest:
                tally.skipped[EMPTY_ROW] += 1
            while rest:
                if rest == "[" or (in_array and rest == "]"):
                    in_array = rest == "["
                    break
                if not rest.startswith(("{", "[", '"')):
                    raise InputError(f"not a JSON record ({rest[:30]!r})")
                value, rest = leading_value(rest)
                if rest and isinstance(value, str) and rest != ",":
                    raise InputError(f"not a JSON record ({line.strip()[:30]!r})")
                for item in value if isinstance(value, list) else [value]:
                    yield source.line, item
                rest = rest.lstrip(", \t")
        except InputError as error:
            tally.reject(source.origin(), error)
    if in_array:
        tally.reject(source.origin(), "the JSON array is cut off here")


def _by_brackets(source: TextSource, tally: Tally) -> Iterator[tuple[int, Any]]:
    text, at, line, open_arrays = "", 0, source.line + 1, 0
    while True:
        between = _BETWEEN_VALUES.match(text, at)[0]  # type: ignore[index]
        at += len(between)
        line += between.count("\n")
        open_arrays += between.count("[") - between.count("]")
        if at == len(text):
            text, at = source.piece(), 0
            if not text:
                break
            continue
        try:
            value, end = _decode(text, at)
            whole: str | None = text[at:end]
            at, line_breaks, parsed = end, text.count("\n", at, end), True
        except (ValueError, RecursionError):
            whole, line_breaks, text = _read_to_end_of_value(text[at:], source)
            at, parsed = 0, False
        try:
            if whole is None:
                raise InputError(TOO_LONG)
            check_bytes(whole)
            if not parsed:
                value, _ = leading_value(whole)
            if open_arrays > 1 and not isinstance(value, dict):
                raise InputError("an array inside an array is not a post. Give objects with a text")
        except InputError as error:
            reach = f". It runs to line {line + line_breaks}" if line_breaks else ""
            tally.reject(source.origin(line), f"{error}{reach}")
            if not text:
                return
        else:
            yield line, value
        line += line_breaks
    if open_arrays > 0:
        tally.reject(source.origin(line), "the JSON array is cut off here")


def _read_to_end_of_value(piece: str, source: TextSource) -> tuple[str | None, int, str]:
    """The text of a value that is broken or goes on past `piece`, its line breaks, and the text after it."""
    pieces: list[str] = []
    size = line_breaks = depth = 0
    open_string = rest = ""
    while piece:
        end = None
        shift = len(open_string)
        tokens, open_string = _TOKEN.finditer(open_string + piece), ""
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
                piece, rest = piece[:end], piece[end:] or " "
                break
        size += len(piece)
        line_breaks += piece.count("\n")
        if size <= LONGEST_RECORD:
            pieces.append(piece)
        piece = "" if rest else source.piece()
    return "".join(pieces) if size <= LONGEST_RECORD else None, line_breaks, rest
