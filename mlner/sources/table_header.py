"""The header of a table of posts, which is never a title or a row of data, and the rows under it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mlner.errors import InputError, excerpt, option
from mlner.files import (
    Header,
    Record,
    TextFile,
    find_header,
    matching,
    read_header,
    read_rows,
    split_cells,
    usual_layout,
)
from mlner.sources.post_fields import (
    DATE_NAMES,
    ID_NAMES,
    SURE_TEXT_NAMES,
    TEXT_NAMES,
    Fields,
    split_names,
    text_field_remedy,
)

TEXT_COLUMNS = (*TEXT_NAMES, "selftext", "livechattext")
_OTHER_USUAL_NAMES = (
    *ID_NAMES,
    *DATE_NAMES,
    "user",
    "username",
    "author",
    "lang",
    "language",
    "label",
    "channelid",
)
_LINES_SAMPLED = 30
_DATA_CELL = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*|https?://.*|@\w+")

Rows = Iterator[tuple[int, Record]]


class NoHeaderError(InputError):
    """No line of a table names a column for the text."""


def starts_with_header(file: TextFile) -> bool:
    """Whether a file whose name says nothing is a table. `message, please` is a post."""
    first = file.peek()[0]
    header = find_header(first, TEXT_COLUMNS, _OTHER_USUAL_NAMES) or _lone_column(first)
    if header is None:
        return False
    has_id = bool(matching(header.names, ID_NAMES))
    is_prose = header.width == 1 or (header.spaced and '"' not in first and not has_id)
    rows = [] if is_prose else [line for line in _sample(file)[1:] if line.strip()]
    # With an id column, a row of another width is only a bad row, unless it is no row at all.
    counts = [row.count(header.separator) for row in rows[:3]]
    fits = all(counts) if has_id else set(counts) <= {header.width - 1}
    if is_prose or not (fits or any('"' in row for row in rows)):
        raise file.error(
            file.line + 1,
            f"{excerpt(first.strip())} could be a table's header or a post. "
            f"Pass {option('format', 'csv')} or {option('format', 'text')}.",
        )
    return True


def _lone_column(line: str) -> Header | None:
    """A header of just `text`, perhaps after pandas' index, which has no name."""
    header = find_header(line, SURE_TEXT_NAMES)
    return header if header and header.names[:-1] in ([], [""]) and line.strip()[-1].isalpha() else None


def table_rows(file: TextFile, fields: Fields, *, has_header: bool) -> tuple[list[str], Rows]:
    """The names of the columns, and each row by those names. With no header, they are 1, 2, 3..."""
    if has_header:
        header = _checked_header(file, fields)
        names: list[str] = []
        for number, name in enumerate(header.names, 1):
            names.append(name if name and name not in names else f"{name or 'column'}_{number}")
    else:
        header = usual_layout([line for line in _sample(file) if line.strip()])
        names = [str(number) for number in range(1, header.width + 1)]
        header = header._replace(names=[""] * header.width)
    rows = read_rows(file, header, free_text=True)
    return names, ((line, dict(zip(names, cells, strict=False))) for line, cells in rows if cells)


def _sample(file: TextFile) -> list[str]:
    # On a live pipe, later lines may be long in coming.
    return file.peek(2 if file.live else _LINES_SAMPLED)


def _checked_header(file: TextFile, fields: Fields) -> Header:
    wanted = (*fields.text, *split_names(fields.text)) or TEXT_COLUMNS
    start = file.peek()[0]
    header = read_header(file, wanted)
    if header.names and _is_header(header, wanted, file, is_named=bool(fields.text)):
        return header
    column = " or ".join(map(repr, fields.text)) or "the text (text, tweet, content, ...)"
    raise NoHeaderError(
        f"{file.name}: no header names a column for {column}. It starts {excerpt(start.strip())}. "
        f"{text_field_remedy()}. If there is no header, give the column's number and "
        f"{option('header', False)}, or pass {option('format', 'text')} if each line is a post."
    )


def _is_header(header: Header, wanted: Sequence[str], file: TextFile, *, is_named: bool) -> bool:
    """Whether the line is not a row of data that happens to hold a word such as `tweet`."""
    names = [name for name in header.names if name]
    above = [cells for line in header.lines_above if (cells := _filled(split_cells(line, header.separator)))]
    if is_named and not above:
        return True
    has_id_or_date = bool(matching(names, (*ID_NAMES, *DATE_NAMES)))
    # A later column may be named after a year.
    if any(map(_DATA_CELL.fullmatch, names[:1] if has_id_or_date and not above else names)):
        return False
    if is_named or has_id_or_date:
        return True
    if any(len(cells) >= len(names) for cells in above if not cells[0].startswith("sep=")):
        # A title is narrower than its table, unless that has one column.
        return len(names) == 1 and bool(
            matching(names, SURE_TEXT_NAMES) or not header.lines_above[-1].strip()
        )
    if not any(" " in name for name in names if name not in matching(names, wanted)):
        return True
    # A column of kinds, such as tweet and reply, has single words. Posts have several.
    column = header.column(wanted) or 0
    rows = (split_cells(line, header.separator) for line in _sample(file)[: 1 if file.live else None])
    cells = _filled(cell for row in rows for cell in row[column : column + 1])
    return not cells or any(" " in cell for cell in cells)


def _filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell]
