"""Excel workbooks and Parquet files, written a batch of rows at a time. Each appears only when whole."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mlner.document import Entity
from mlner.errors import needs_extra
from mlner.files import PARQUET, WORKBOOK, encode, replacing

TABLE_FORMATS = {".xlsx": WORKBOOK, ".parquet": PARQUET}

Rows = Sequence[Sequence[Any]]


def write_table(
    path: Path, format: str, names: Sequence[str], batches: Iterable[Rows], numbers: Sequence[str] = ()
) -> None:
    """Write rows of texts and Nones. The `numbers` columns hold whole numbers, and `entities` their lists."""
    with replacing(path) as unfinished:
        if format == PARQUET:
            _write_parquet(unfinished, names, batches, numbers)
        else:
            from mlner.output.workbook import write_workbook

            rows = ([_valid(value) for value in row] for batch in batches for row in batch)
            write_workbook(unfinished, [_valid(name) for name in names], rows)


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
