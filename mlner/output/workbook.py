"""Rows to an Excel workbook, within Excel's limits and with nothing lost."""

import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from mlner.errors import DataWarning, InputError, counted
from mlner.files import as_json

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767
_WIDE_COLUMNS = {"text": 60, "id": 21, "part": 60}
_LONG_CELLS = "Long cells"


def write_workbook(path: Path, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if len(names) > _MAX_COLUMNS:
        raise InputError(f"A sheet holds {_MAX_COLUMNS:,} columns. Keep fewer fields, or write .jsonl.")
    with TemporaryDirectory() as scratch, ExitStack() as cleanup:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        cleanup.callback(_close_row_files, book)
        table, long_cells = _Table(book, "Sheet", names), None
        places: list[str] = []
        for row in rows:
            for place, text in table.append(row):
                long_cells = long_cells or _Table(book, f"{_LONG_CELLS} ", ["cell", "part"])
                places.append(place)
                while text:
                    long_cells.append([place, part := _fitting(text, _MAX_CELL_LENGTH)])
                    text = text[len(part) :]
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if places:
        warnings.warn(
            f"Excel allows {_MAX_CELL_LENGTH:,} characters in a cell. The sheet '{_LONG_CELLS} 1' has the "
            f"whole of {counted(len(places), 'longer one')}, first {places[0]}.",
            DataWarning,
            stacklevel=2,
        )


def _close_row_files(book: Workbook) -> None:
    """An interrupted book leaves them open, and Windows cannot remove an open file."""
    for sheet in book.worksheets():
        sheet.row_data_fh.close()


class _Table:
    """Rows under one header, which go on in a new sheet when one is full."""

    def __init__(self, book: Workbook, title: str, names: Sequence[str]) -> None:
        self._book, self._title, self._names, self._sheets = book, title, names, 0
        self._start_sheet()

    def _start_sheet(self) -> None:
        self._sheets += 1
        self._sheet, self._rows = self._book.add_worksheet(f"{self._title}{self._sheets}"), 0
        self._sheet.freeze_panes(1, 0)
        for column, name in enumerate(self._names):
            self._sheet.set_column(column, column, _WIDE_COLUMNS.get(name, 16))
        self.append(self._names)

    def append(self, row: Sequence[Any]) -> list[tuple[str, str]]:
        """Gives the place and the text of each cell that holds only the start of it."""
        if self._rows == _MAX_ROWS:
            self._start_sheet()
        shortened = []
        for column, value in enumerate(row):
            if isinstance(value, int):
                self._sheet.write_number(self._rows, column, value)
                continue
            text = as_json(value) if isinstance(value, list) else value or ""
            if _fitting(text, _MAX_CELL_LENGTH) != text:
                shortened.append((f"{self._sheet.name}!{xl_rowcol_to_cell(self._rows, column)}", text))
                text = _fitting(text, _MAX_CELL_LENGTH - 1) + "…"
            self._write_text(column, text)
        self._rows += 1
        return shortened

    def _write_text(self, column: int, text: str) -> None:
        """Text stays text, so no post runs as a formula and no id is rounded."""
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take it for its own markup.
            self._sheet.write_rich_string(self._rows, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._rows, column, text)


def _fitting(text: str, length: int) -> str:
    """The start of `text` that fits in a cell. Excel counts an emoji as two."""
    if 2 * len(text) <= length:
        return text
    return text[:length].encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")
