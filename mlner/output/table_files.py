"""Excel workbooks and Parquet files, written a batch of rows at a time. Each appears only when whole."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mlner.document import Entity
from mlner.errors import DataWarning, InputError, counted, needs_extra
from mlner.files import PARQUET, WORKBOOK, as_json, encode, replacing

TABLE_FORMATS = {".xlsx": WORKBOOK, ".parquet": PARQUET}
_MAX_SHEET_ROWS, _MAX_SHEET_COLUMNS, _MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767
_WIDE_COLUMNS = {"text": 60, "id": 21}

Rows = Sequence[Sequence[Any]]


def write_table(
    path: Path, format: str, names: Sequence[str], batches: Iterable[Rows], numbers: Sequence[str] = ()
) -> None:
    """Write rows of texts and Nones. The `numbers` columns hold whole numbers, and `entities` their lists."""
    with replacing(path) as unfinished:
        if format == PARQUET:
            _write_parquet(unfinished, names, batches, numbers)
        else:
            _write_workbook(unfinished, names, batches)


def _valid(value: Any) -> Any:
    """Neither format can hold half an emoji."""
    if isinstance(value, list):
        return [{name: _valid(item) for name, item in entity.items()} for entity in value]
    return encode(value).decode() if isinstance(value, str) and not value.isascii() else value


def _write_parquet(path: Path, names: Sequence[str], batches: Iterable[Rows], numbers: Sequence[str]) -> None:
    with needs_extra("parquet", "Writing Parquet"):
        import pyarrow
        from pyarrow import parquet

    def type_of(value: Any) -> Any:
        if isinstance(value, list):
            example = Entity("Goa", "LOC", 0, 3).to_dict()
            return pyarrow.list_(pyarrow.struct([(name, type_of(item)) for name, item in example.items()]))
        return {int: pyarrow.int64(), float: pyarrow.float64()}.get(type(value), pyarrow.string())

    filled: Iterator[Rows] = filter(None, batches)
    rows = next(filled, None)
    first = rows[0] if rows else [[] if name == "entities" else None for name in names]
    schema = pyarrow.schema(
        [
            (_valid(name), type_of(0 if name in numbers else value))
            for name, value in zip(names, first, strict=True)
        ]
    )
    with parquet.ParquetWriter(path, schema) as writer:
        while rows:
            columns = [[_valid(value) for value in column] for column in zip(*rows, strict=True)]
            writer.write_table(pyarrow.table(columns, schema=schema))
            rows = next(filled, None)


def _write_workbook(path: Path, names: Sequence[str], batches: Iterable[Rows]) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if len(names) > _MAX_SHEET_COLUMNS:
        raise InputError(f"A sheet holds {_MAX_SHEET_COLUMNS:,} columns. Keep fewer fields, or write .jsonl.")
    with TemporaryDirectory() as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet, number = _new_sheet(book, names), 1
        cut: list[str] = []
        for rows in batches:
            for row in rows:
                if number == _MAX_SHEET_ROWS:
                    sheet, number = _new_sheet(book, names), 1
                cut += _write_row(sheet, number, row)
                number += 1
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if cut:
        warnings.warn(
            f"Cut {counted(len(cut), 'cell')} to the {_MAX_CELL_LENGTH:,} characters that Excel allows, "
            f"first {cut[0]}. For the whole of each, write .csv, .jsonl or .parquet.",
            DataWarning,
            stacklevel=2,
        )


def _new_sheet(book: Any, names: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.set_column(column, column, _WIDE_COLUMNS.get(name, 16))
    _write_row(sheet, 0, names)
    return sheet


def _write_row(sheet: Any, number: int, row: Sequence[Any]) -> list[str]:
    """Gives the cells that were cut. Text stays text, so no post runs as a formula and no id is rounded."""
    cut = []
    for column, value in enumerate(row):
        if isinstance(value, int):
            sheet.write_number(number, column, value)
            continue
        text = _valid(as_json(value) if isinstance(value, list) else value or "")
        if (
            len(text) > _MAX_CELL_LENGTH // 2
            and len(units := text.encode("utf-16-le")) > 2 * _MAX_CELL_LENGTH
        ):
            text = units[: 2 * _MAX_CELL_LENGTH - 2].decode("utf-16-le", errors="ignore") + "…"
            cut.append(f"in row {number + 1:,} of {sheet.name}")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take it for its own markup.
            sheet.write_rich_string(number, column, text[0], text[1], text[2:])
        elif text:
            sheet.write_string(number, column, text)
    return cut
