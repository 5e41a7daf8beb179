"""Posts in a table: CSV, TSV, a spreadsheet or Parquet, with the columns found by name."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, excerpt, option
from mlner.files import (
    Header,
    Record,
    TextFile,
    as_id,
    find_header,
    matching,
    read_header,
    read_rows,
    split_cells,
    usual_layout,
)
from mlner.sources.exports import reddit, twarc_csv
from mlner.sources.post_fields import (
    DATE_NAMES,
    ID_NAMES,
    SURE_TEXT_NAMES,
    TEXT_NAMES,
    Fields,
    joined,
    restore_entities,
    split_names,
    text_field_remedy,
    text_names,
)
from mlner.sources.records import Outcome, RecordReader

_OTHER_USUAL_NAMES = (*ID_NAMES, *DATE_NAMES, "user", "username", "author", "lang", "language", "label")
_REDDIT_COLUMN = "selftext"
_LINES_SAMPLED = 30
_DATA_CELL = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*|https?://.*|@\w+")
_ROUNDED_ID = re.compile(r"\d\.\d+E\+\d\d", re.IGNORECASE)

Rows = Iterator[tuple[int, Record]]


class NoHeaderError(InputError):
    """No line of a table names a column for the text."""


def starts_with_header(file: TextFile) -> bool:
    """Whether a file whose name says nothing is a table. `message, please` is a post."""
    first = file.peek()[0]
    header = find_header(first, (*TEXT_NAMES, _REDDIT_COLUMN), _OTHER_USUAL_NAMES)
    if header is None:
        return False
    has_id = bool(matching(header.names, ID_NAMES))
    is_prose = header.spaced and '"' not in first and not has_id
    rows = [line for line in _sample(file)[1:] if line.strip()]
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


class TableReader:
    """Reads the rows of one table. `source` is that of its first row, unless the user named one."""

    def __init__(self, name: str, columns: Sequence[str], fields: Fields, source: str | None) -> None:
        self.source, self._name, self._fields = source, name, fields
        has_title_and_body = "title" in columns and any(keys <= {*columns} for keys in reddit.SIGNATURES)
        if (_REDDIT_COLUMN in columns or has_title_and_body) and not fields.text and "text" not in columns:
            self.source = source or reddit.NAME
        try:
            self._texts = [] if self.source == reddit.NAME else _text_columns(columns, fields)
        except InputError as error:
            raise InputError(f"{name}: {error}. {text_field_remedy()}.") from None
        self._id = next(iter(matching(columns, [fields.id] if fields.id else ID_NAMES)), "")
        if fields.id and not self._id:
            raise InputError(f"{name}: there is no column {fields.id!r}. It has {', '.join(columns)}.")

    def read(self, rows: Rows) -> Iterator[tuple[int, Outcome]]:
        first = next(rows, None)
        if first is None:
            return
        if (
            self.source is None
            and len(self._texts) == 1
            and matching(self._texts, ["text"])
            and twarc_csv.is_first_row(first[1])
        ):
            self.source = twarc_csv.NAME
        if _ROUNDED_ID.fullmatch(str(first[1].get(self._id))):
            problem = f"a spreadsheet has rounded the ids, as in {first[1][self._id]}"
            warnings.warn(f"{self._name}: {problem}. Import that column as text.", DataWarning, stacklevel=2)
        if self.source in (reddit.NAME, twarc_csv.NAME):
            reader = RecordReader(self._fields, self.source)
            yield from ((line, post) for line, row in chain([first], rows) for post in reader.read(row))
        else:
            is_unsure = self.source is None and not self._fields.text and twarc_csv.recognises(first[1])
            for line, row in chain([first], rows):
                post = self._post(row)
                if is_unsure and isinstance(post, Document) and ("&" in post.text or "\\" in post.text):
                    is_unsure = not self._warns_of_escape(post.text, line)
                yield line, post

    def _warns_of_escape(self, text: str, line: int) -> bool:
        """A table of tweets may have lost every column that shows where it came from."""
        if escape := twarc_csv.ESCAPE.search(text):
            warnings.warn(
                f"{self._name}:{line}: {escape[0]} is read as it stands. If the texts are escaped, pass "
                f"{option('format', twarc_csv.NAME)}. If not, {option('format', 'csv')} silences this.",
                DataWarning,
                stacklevel=2,
            )
        return escape is not None

    def _post(self, row: Record) -> Outcome:
        fields, used = self._fields, self._texts
        text = row.get(used[0])
        if len(used) > 1 or not isinstance(text, str):
            if row.keys().isdisjoint(used):
                return InputError(
                    "the row ends before its text. Put a text with a line break in double quotes"
                )
            if not fields.text:
                used = [next((name for name in used if row.get(name)), used[0])]
            text = joined(_cell_text(row.get(name)) for name in used)
        post = Document(text, [], as_id(row.get(self._id)), None, fields.kept(row, (*used, self._id)))
        if fields.reuse_entities and "language" in row and "entities" in row:
            with suppress(ValueError, RecursionError):
                entities = row["entities"]
                restore_entities(
                    post, row["language"], json.loads(entities) if isinstance(entities, str) else entities
                )
        return post


def _cell_text(value: Any) -> str:
    if isinstance(value, list):
        return joined(map(_cell_text, value))
    return "" if value is None else str(value)


def _text_columns(columns: Sequence[str], fields: Fields) -> list[str]:
    listed = f"It has {', '.join(columns)[:200]}"
    if not fields.text:
        names = list(columns) if len(columns) == 1 else text_names(columns)
        if not names:
            raise InputError(f"no column has a usual name for the text. {listed}")
        return names
    wanted = fields.text if matching(columns, fields.text[:1]) else split_names(fields.text)
    if missing := [name for name in wanted if not matching(columns, [name])]:
        raise InputError(f"there is no column {missing[0]!r}. {listed}")
    return matching(columns, wanted)


def _sample(file: TextFile) -> list[str]:
    # On a live pipe, later lines may be long in coming.
    return file.peek(2 if file.live else _LINES_SAMPLED)


def _checked_header(file: TextFile, fields: Fields) -> Header:
    wanted = (*fields.text, *split_names(fields.text)) or (*TEXT_NAMES, _REDDIT_COLUMN)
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
