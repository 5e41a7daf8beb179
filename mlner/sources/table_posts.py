"""Posts in a CSV or TSV export, with the columns found by name."""

import csv
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError
from mlner.files.corpus_file import excerpt
from mlner.files.tally import EMPTY_ROW, HEADING, Tally
from mlner.files.text_source import LONGEST_POST, LONGEST_RECORD, TOO_LONG, TextSource, check_bytes
from mlner.sources.post_fields import (
    DATE_NAMES,
    ID_NAMES,
    TEXT_NAMES,
    Fields,
    as_id,
    matching,
    plain_name,
    text_names,
)
from mlner.sources.tweets import restore_entities

_SEPARATORS = "\t,;|"
_LINES_SEARCHED = 30
_OTHER_USUAL_NAMES = (*ID_NAMES, *DATE_NAMES, "user", "username", "author", "lang", "language", "label")


class Header(NamedTuple):
    separator: str
    names: list[str]
    # Whether a space follows each separator, and so is no part of a cell.
    spaced: bool


def find_header(line: str, fields: Fields) -> Header | None:
    """The line as a header, if it names the text column."""
    wanted = [plain_name(fields.text)] if fields.text else TEXT_NAMES
    headers = [Header(mark, _cells(line, mark), f"{mark} " in line) for mark in _SEPARATORS]
    headers = [header for header in headers if matching(header.names, wanted)]
    return max(headers, key=lambda header: len(header.names), default=None)


def is_sure_header(line: str, fields: Fields) -> bool:
    """Whether the line cannot be a post with commas in it, as `message, please` could."""
    header = find_header(line, fields)
    return header is not None and bool(fields.text or matching(header.names, _OTHER_USUAL_NAMES))


def table_posts(source: TextSource, fields: Fields, tally: Tally) -> Iterator[tuple[int, Document]]:
    header = _read_header(source, fields, tally)
    names = _distinct(header.names)
    try:
        texts = matching(names, [plain_name(fields.text)]) if fields.text else text_names(names)
    except InputError as error:
        raise InputError(f"{source.origin()}: {error}.") from None
    ids = matching(names, [plain_name(fields.id)] if fields.id else ID_NAMES)
    if fields.id and not ids:
        raise InputError(f"{source.origin()}: there is no column {fields.id!r}. It has {', '.join(names)}.")
    id_name = ids[0] if ids else None
    fewest_cells = min(map(names.index, texts)) + 1
    reuse = fields.reuse_entities and {"language", "entities"} <= set(names)
    for line, cells in _rows(source, header, tally):
        joined = "".join(cells)
        if not joined.strip():
            tally.skipped[EMPTY_ROW] += 1
            continue
        if cells[-1].strip() == header.names[-1] and [c.strip(' "\ufeff') for c in cells] == header.names:
            tally.skipped[HEADING] += 1
            continue
        try:
            check_bytes(joined)
            if len(cells) < fewest_cells or "".join(cells[len(names) :]).strip():
                raise InputError(
                    f"the row has {len(cells)} cells and the header {len(names)}. "
                    f"Put a text that holds {header.separator!r} or a line break in double quotes"
                )
        except InputError as error:
            tally.reject(source.origin(line), error)
            continue
        row = dict(zip(names, cells, strict=False))
        text_name = next((name for name in texts if row.get(name)), texts[0])
        post = Document(row.get(text_name, ""), [], as_id(row.get(id_name or "")))
        post.fields = fields.kept(row, (text_name, id_name))
        if reuse:
            with suppress(ValueError, RecursionError):
                restore_entities(post, row.get("language"), json.loads(row.get("entities", "")))
        yield line, post


def _cells(line: str, separator: str) -> list[str]:
    line = line[: LONGEST_POST // 2].strip("\r\n\ufeff")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _read_header(source: TextSource, fields: Fields, tally: Tally) -> Header:
    above: list[str] = []
    while len(above) < _LINES_SEARCHED and (line := source.line_start()):
        if header := find_header(line, fields):
            tally.skipped[HEADING] += len(above)
            return header
        if line.strip(f'{_SEPARATORS}" \r\n'):
            above.append(line.strip())
        else:
            tally.skipped[EMPTY_ROW] += 1
    wanted = repr(fields.text) if fields.text else "the text (text, tweet, content, ...)"
    raise InputError(
        f"{source.name}: no header names a column for {wanted}. It starts {excerpt(''.join(above[:1]))}. "
        "Name the column with --text-field, or pass --input-format text if each line is a post."
    )


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for number, name in enumerate(names, 1):
        distinct.append(name if name and name not in distinct else f"{name or 'column'}_{number}")
    return distinct


def _rows(source: TextSource, header: Header, tally: Tally) -> Iterator[tuple[int, list[str]]]:
    separator, width = header.separator, len(header.names)
    csv.field_size_limit(max(csv.field_size_limit(), 4 * LONGEST_POST))
    for line in source.lines():
        number = source.line
        if line is None:
            tally.reject(source.origin(), TOO_LONG)
            continue
        literal = line.rstrip("\r\n").split(separator)
        if '"' not in line and not header.spaced:
            yield number, literal
            continue
        taken = [line]
        try:
            rows = csv.reader(
                _row_lines(source, taken, tally),
                delimiter=separator,
                skipinitialspace=header.spaced,
                strict=True,
            )
            cells = next(rows)
        except csv.Error:
            cells = []
        # Many TSV files have no quoting, so a post that opens a quotation must not swallow the next rows.
        whole_rows = len(taken) > 1 and all(part.count(separator) == width - 1 > 0 for part in taken)
        if cells and not (separator == "\t" and whole_rows):
            yield number, cells
            continue
        source.give_back(*taken[1:])
        if separator == "\t":
            yield number, literal
        else:
            tally.reject(
                source.origin(number),
                f"a quotation mark is not closed, or a cell is over {LONGEST_POST:,} characters. "
                'Inside a quoted cell, write " as ""',
            )


def _row_lines(source: TextSource, taken: list[str], tally: Tally) -> Iterator[str]:
    """The row's first line, then as many more as its quoted cells need. Each is added to `taken`."""
    size = len(taken[0])
    yield taken[0]
    for line in source.lines():
        if line is None:
            tally.reject(source.origin(), TOO_LONG)
            # Its place is kept, so that the lines read again have their own numbers.
            taken.append("\n")
            return
        taken.append(line)
        size += len(line)
        yield line
        if size > LONGEST_RECORD:
            return
