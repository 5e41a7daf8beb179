"""Files that are not text: zip archives, spreadsheets and Parquet, each through its library."""

import csv
import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from typing import IO, TYPE_CHECKING, Any

from mlner.errors import InputError, needs_extra

if TYPE_CHECKING:
    from zipfile import ZipFile

ZIP, WORKBOOK, PARQUET = "zip", "xlsx", "parquet"
_SIGNATURES = {b"PK\x03\x04": ZIP, b"PK\x05\x06": ZIP, b"\xd0\xcf\x11\xe0": WORKBOOK}
# These are not read, and would otherwise be taken for UTF-16.
_OTHER_FILES = {
    "tar": rb"(?s).{99}\0.{157}ustar",
    "Feather or Arrow": rb"ARROW1\0|\xff{4}",
    "SQLite": rb"SQLite format 3\0",
    "pickle": rb"\x80[\x04\x05]\x95",
}
_WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PARQUET_BATCH_SIZE = 1024
# A spreadsheet keeps 15 digits of a number, and fills the rest with zeros.
_LARGEST_EXACT_NUMBER = 1e15


@contextmanager
def library_errors(name: str, kind: str) -> Iterator[None]:
    """Whatever a library raises on a damaged file, as an InputError. A Rust panic is no Exception."""
    try:
        yield
    except (InputError, ImportError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        cause = str(error).strip().partition("\n")[0][:100]
        raise InputError(f"{name} cannot be read as {kind} ({cause}). Save or copy it again.") from None


def container_of(start: bytes, name: str) -> str | None:
    for kind, signature in _OTHER_FILES.items():
        if re.match(signature, start):
            raise InputError(f"{name} is a {kind} file, which is not read. Unpack it, or save it as CSV.")
    if start.startswith(b"PAR1") and not start[4:5].decode("latin-1").isprintable():
        return PARQUET
    return _SIGNATURES.get(start[:4])


def open_zip(content: IO[bytes], name: str) -> "ZipFile":
    from zipfile import ZipFile

    with library_errors(name, "a zip archive or workbook"):
        return ZipFile(content)


def is_workbook(content: IO[bytes], name: str) -> bool:
    """Whether a zip archive is a spreadsheet."""
    with open_zip(content, name) as archive:
        return not _WORKBOOK_MEMBERS.isdisjoint(archive.namelist())


class Workbook:
    """An Excel or OpenDocument spreadsheet. `visible` and `names` list its sheets."""

    def __init__(self, content: IO[bytes], name: str) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        self.name = name
        content.seek(0)
        with library_errors(name, "a workbook"):
            self._book = CalamineWorkbook.from_filelike(content)
        sheets = self._book.sheets_metadata
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def lines(self, sheet_name: str) -> Iterator[str]:
        """Each row as one line of quoted, tab-separated cells, for the readers of tables."""
        line = io.StringIO()
        writer = csv.writer(line, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\n")
        with library_errors(self.name, "a workbook"):
            sheet = self._book.get_sheet_by_name(sheet_name, load_merged_cells=False)
            for row in sheet.iter_rows() if sheet.start else ():
                cells = [_cell_text(cell) for cell in row]
                line.seek(0)
                line.truncate()
                writer.writerow(cells if any(cells) else ())
                yield line.getvalue()


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and abs(cell) >= _LARGEST_EXACT_NUMBER:
        return f"{cell:.14E}"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


class ParquetTable:
    """A Parquet file, read a batch of rows at a time. `names` are its columns."""

    def __init__(self, content: IO[bytes], name: str) -> None:
        with needs_extra("parquet", "Reading Parquet"):
            from pyarrow import parquet

        self.name = name
        with library_errors(name, "Parquet"):
            self._file = parquet.ParquetFile(content, buffer_size=2**20, pre_buffer=False)
            self.names: list[str] = self._file.schema_arrow.names
            self.metadata: dict[bytes, bytes] = self._file.schema_arrow.metadata or {}

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row, with values that JSON can hold."""
        with library_errors(self.name, "Parquet"):
            for batch in self._file.iter_batches(_PARQUET_BATCH_SIZE, use_threads=False):
                for values in zip(*map(_json_column, batch.columns), strict=True):
                    yield dict(zip(self.names, values, strict=True))


def _json_column(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):
        # Python's times have no nanoseconds.
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    is_plain = pyarrow.types.is_string(column.type) or pyarrow.types.is_integer(column.type)
    return column.to_pylist() if is_plain else [_json_value(value) for value in column.to_pylist()]


def _json_value(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, datetime | date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list):
        return [_json_value(item) for item in value]
    if isinstance(value, dict):
        return {name: _json_value(item) for name, item in value.items()}
    return value
