"""An entities column for a pandas or polars frame."""

from typing import Any, TypeVar

from mlner.document import Entity
from mlner.errors import InputError
from mlner.files import matching
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO

_Frame = TypeVar("_Frame")


def with_entities(
    frame: _Frame, text: str = "text", *, output: str = "entities", model: Model = AUTO, **options: Any
) -> _Frame:
    """A copy of `frame` with an `output` column of the entities in `text`: `with_entities(frame, "body")`.

    Each cell is a list of what `Entity.to_dict()` gives, and a missing text has missing entities.
    `model` and the options are those of `mlner.predict`. Raises InputError if a column is missing or taken.
    """
    table: Any = frame
    is_polars = hasattr(table, "with_columns") and hasattr(table, "get_column")
    if not is_polars and not hasattr(table, "assign"):
        raise InputError(
            f"with_entities takes a pandas or polars DataFrame, not {type(frame).__name__}. "
            "Collect a LazyFrame first; for Spark, use mlner.spark.with_entities."
        )
    columns = list(table.columns)
    if output in columns:
        raise InputError(f"The DataFrame has a column {output!r} already. Pass another name as output=.")
    column = text if text in columns else next(iter(matching(columns, [text])), None)
    if columns.count(column) != 1:
        raise InputError(f"The DataFrame has no single column {text!r}. Pass one of {columns} as text=.")
    cells = table[column]
    is_missing = (cells.is_null() if is_polars else cells.isna()).to_list()
    texts = [
        "" if missing else _as_text(cell) for cell, missing in zip(cells.to_list(), is_missing, strict=True)
    ]
    found = [
        None if missing else [entity.to_dict() for entity in post.entities]
        for post, missing in zip(load(model).predict(texts, **options), is_missing, strict=True)
    ]
    if is_polars:
        import polars

        fields = {name: type(value) for name, value in Entity("Goa", "LOC", 0, 3).to_dict().items()}
        return table.with_columns(polars.Series(output, found, polars.List(polars.Struct(fields))))
    import pandas

    return table.assign(**{output: pandas.Series(found, dtype=object).to_numpy()})


def _as_text(cell: object) -> str:
    """As Spark casts it: a spreadsheet gives the post `100` as a number."""
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
