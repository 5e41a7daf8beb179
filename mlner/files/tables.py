"""Delimited tables: finding the separator and the header, reading rows, and writing CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from mlner.files.fields import matching
from mlner.files.log import EMPTY_ROW, HEADING
from mlner.files.text_file import MAX_RECORD_LENGTH, TextFile

_SEPARATORS = "\t,;|"
_LINES_SEARCHED = 30
_MAX_CELL_LENGTH = 1_000_000
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
# Quotation marks with a tab just inside them are two cells, such as the token " and its part of speech.
_TAB_CELL = re.compile(r'\t("(?!\t)(?:[^"]|"")*+(?<!\t)"(?=\t|\Z)|[^\t]*)')
# What a spreadsheet would run as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


class Header(NamedTuple):
    """A table's layout. `names` is empty when it has no header line."""

    separator: str
    names: list[str]
    width: int
    # Whether a space follows each separator, and so is no part of a cell.
    spaced: bool = False
    lines_above: Sequence[str] = ()

    def column(self, names: Iterable[str]) -> int | None:
        """The index of the first of `names` that the header has."""
        return next(map(self.names.index, matching(self.names, names)), None)


def find_header(line: str, *columns: Sequence[str]) -> Header | None:
    """The line as a header, if it has one of the names of each of `columns`."""
    line = line.strip("\r\n\ufeff")
    for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
        names = split_cells(line, separator)
        if all(matching(names, column) for column in columns):
            return Header(separator, names, len(names), f"{separator} " in line)
    return None


def read_header(file: TextFile, *columns: Sequence[str]) -> Header:
    """Read up to the line that names `columns`. Without one, read nothing and give the usual layout."""
    above: list[str] = []
    filled: list[str] = []
    while len(filled) < _LINES_SEARCHED and (line := file.read_line()):
        if header := find_header(line, *columns):
            return header._replace(lines_above=above)
        above.append(line)
        if not _is_blank(line):
            filled.append(line)
    file.unread(above)
    return usual_layout(filled)


def usual_layout(filled: Sequence[str]) -> Header:
    """The separator and width that most of these lines have, for a table with no header."""
    separator = max(_SEPARATORS, key=lambda separator: sum(separator in line for line in filled))
    widths = Counter(len(split_cells(line, separator)) for line in filled if separator in line)
    return Header(separator, [], max(sorted(widths), key=widths.__getitem__, default=1))


def read_rows(file: TextFile, header: Header, *, free_text: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row after the header, with its line. A blank row has no cells, and a bad one is rejected.

    Cells are stripped and padded to the table's width, unless they hold `free_text`.
    """
    for number, line in enumerate(header.lines_above, file.line - len(header.lines_above)):
        file.log.skipped[EMPTY_ROW if _is_blank(line) else HEADING] += 1
        if not _is_blank(line) and not line.startswith("sep="):
            file.note("line above the header, left out", number, line.strip())
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    heading = [name.lower() for name in header.names]
    read_cells = _free_cells if free_text else _short_cells
    while line := file.read_line():
        number = file.line
        cells = read_cells(line, file, header)
        content = "".join(cells) if cells else line
        if not file.accepts(content, number):
            continue
        if cells is None:
            file.reject(number, 'a quotation mark here is not closed. Inside a quoted cell, write " as "".')
        elif not cells or not content.strip():
            file.log.skipped[EMPTY_ROW] += 1
            yield number, []
        elif heading and _name(cells[0]) == heading[0] and _repeats(cells, heading):
            file.log.skipped[HEADING] += 1
        elif (
            len(cells) > header.width
            and "".join(cells[header.width :]).strip()
            and (header.names or header.separator != "\t")
        ):
            file.reject(
                number,
                f"the row has {len(cells)} cells, too many for a table of {header.width}. "
                f"Put a cell that holds {header.separator!r} in double quotes.",
            )
        else:
            yield number, cells if free_text else cells + [""] * (header.width - len(cells))


def _name(cell: str) -> str:
    return cell.strip(' "\ufeff').lower()


def _repeats(cells: Sequence[str], heading: Sequence[str]) -> bool:
    return all(_name(cell) == name for cell, name in zip_longest(cells, heading, fillvalue=""))


def split_cells(line: str, separator: str) -> list[str]:
    """The stripped cells of one line. Quotation marks that do not enclose a cell are text."""
    if '"' in line and separator != "\t":
        with suppress(csv.Error):
            rows = csv.reader([line.strip()], delimiter=separator, skipinitialspace=True, strict=True)
            return [cell.strip() for cell in next(rows)]
    cells = map(str.strip, _tab_cells(line) if separator == "\t" else line.split(separator))
    return [
        match[1].replace('""', '"').strip() if (match := _QUOTED.fullmatch(cell)) else cell for cell in cells
    ]


def _tab_cells(line: str) -> list[str]:
    return _TAB_CELL.findall("\t" + line.rstrip("\r\n")) if '"' in line else line.split("\t")


def has_quoted_cells(lines: Iterable[str]) -> bool:
    """Whether a spreadsheet or pandas wrote these tab-separated lines, and so quoted some cells.

    They quote a cell only if it needs that, and leave no quotation mark bare. Other files have no quoting.
    """
    cells = [cell for line in lines if '"' in line for cell in _tab_cells(line) if '"' in cell]
    texts = [match[1] if (match := _QUOTED.fullmatch(cell)) else "" for cell in cells]
    # Words that someone put in quotation marks may well have a comma.
    is_shown = any('"' in text or "\t" in text or not any(map(str.isalpha, text)) for text in texts)
    return is_shown and all(re.search('[",\t]', text) for text in texts)


def _short_cells(line: str, file: TextFile, header: Header) -> list[str] | None:
    if header.separator == "\t" or line.count('"') % 2 == 0:
        return split_cells(line, header.separator)
    cells = _free_cells(line, file, header._replace(spaced=True))
    # A cell with both a line break and a separator has swallowed other rows.
    if cells is None or any("\n" in cell and header.separator in cell for cell in cells):
        return None
    return [cell.strip() for cell in cells]


def _free_cells(line: str, file: TextFile, header: Header) -> list[str] | None:
    """The cells of the row that starts with `line`, which takes as many more lines as its quotes need."""
    if '"' not in line and not header.spaced:
        return line.rstrip("\r\n").split(header.separator)
    return _quoted_cells(line, file, header)


def _quoted_cells(line: str, file: TextFile, header: Header) -> list[str] | None:
    separator, taken = header.separator, [line]

    def lines() -> Iterator[str]:
        size = 0
        yield line
        while size <= MAX_RECORD_LENGTH and (more := file.read_line()):
            taken.append(more)
            size += len(more)
            yield more

    try:
        cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=header.spaced, strict=True))
    except csv.Error:
        cells = None
    # Many TSV files have no quoting, so a post that opens a quotation must not swallow the next rows.
    whole_rows = len(taken) > 1 and all(part.count(separator) == header.width - 1 > 0 for part in taken)
    if cells is not None and not (separator == "\t" and whole_rows):
        return cells
    file.unread(taken[1:])
    return line.rstrip("\r\n").split(separator) if separator == "\t" else None


def _is_blank(line: str) -> bool:
    return not line.strip(f'{_SEPARATORS}" \r\n')


def csv_text(rows: Iterable[Iterable[str]], *, keep_numbers: bool = True) -> str:
    """CSV in which no cell runs as a formula. With `keep_numbers`, -4 is left as a number."""

    def escaped(cell: str) -> str:
        is_safe = not _FORMULA.match(cell) or (keep_numbers and _NUMBER.fullmatch(cell))
        return cell if is_safe else f"'{cell}"

    text = io.StringIO()
    csv.writer(text).writerows(map(escaped, row) for row in rows)
    return text.getvalue()


def unescaped(cell: str) -> str:
    """A cell without the apostrophe that `csv_text` put before it."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
