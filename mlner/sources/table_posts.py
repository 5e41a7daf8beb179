"""Posts in a table: CSV, TSV, a spreadsheet or Parquet, with the columns found by name."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, option
from mlner.files import Record, matching
from mlner.sources.exports import reddit, takeout, telegram, twarc_csv, x_api, youtube
from mlner.sources.post_fields import (
    ID_NAMES,
    Fields,
    is_tagged,
    joined,
    restore_entities,
    split_names,
    text_field_remedy,
    text_names,
)
from mlner.sources.records import RECORD_SOURCES, Outcome, RecordReader
from mlner.sources.serialised import decoded, objects_or_text
from mlner.sources.table_header import TEXT_COLUMNS, Rows

_TABLE_SOURCES = (takeout, twarc_csv, x_api, youtube, reddit, telegram)
_SOURCE_COLUMNS = (*x_api.COLUMNS, "cid", "time_parsed", "type", "date", "date_unixtime", "poll")
_SHORT_ROW = "the row ends before its text. Put a text with a line break in double quotes"
# pandas writes the objects in these columns as text.
_OBJECT_COLUMNS = {
    x_api.NAME: x_api.OTHER_TEXT_KEYS,
    twarc_csv.NAME: x_api.OTHER_TEXT_KEYS,
    telegram.NAME: {"text", "poll"},
}


class TableReader:
    """Reads the rows of one table. `source` is that of its first row, unless the user named one."""

    def __init__(self, name: str, columns: Sequence[str], fields: Fields, source: str | None) -> None:
        self.source, self._name, self._columns, self._fields = source, name, columns, fields
        self._texts: list[str] = []
        # A spreadsheet may have put a source's columns in another letter case.
        self._respelt = {
            column: own for own in _SOURCE_COLUMNS for column in matching(columns, [own]) if column != own
        }
        self._id = next(iter(matching(columns, [fields.id] if fields.id else ID_NAMES)), "")
        if fields.id and not self._id:
            raise InputError(f"{name}: there is no column {fields.id!r}. It has {', '.join(columns)}.")

    def read(self, rows: Rows) -> Iterator[tuple[int, Outcome]]:
        first = next(rows, None)
        rows, row = (chain([first], rows), first[1]) if first else (rows, dict.fromkeys(self._columns))
        is_open = self.source is None and not is_tagged(row)
        if is_open:
            self.source = self._source_of(self._as_source_spells(row))
        if self.source not in RECORD_SOURCES or self._fields.text:
            try:
                self._texts = _text_columns(self._columns, self._fields)
            except InputError as error:
                raise InputError(f"{self._name}: {error}. {text_field_remedy()}.") from None
        if self.source in RECORD_SOURCES:
            return self._source_posts(str(self.source), rows)
        return self._plain_posts(rows, is_unsure=is_open and not self._fields.text)

    def _as_source_spells(self, row: Record) -> Record:
        return {self._respelt.get(name, name): cell for name, cell in row.items()} if self._respelt else row

    def _source_of(self, row: Record) -> str | None:
        named = self._fields.text
        if len(named) == 1 and takeout.holds_segments(row, named[0]):
            self._fields = replace(self._fields, text=())
        elif named:
            return (
                twarc_csv.NAME
                if matching(named, ["text"]) == [*named] and twarc_csv.recognises_table(row)
                else None
            )
        return next((source.NAME for source in _TABLE_SOURCES if source.recognises_table(row)), None)

    def _source_posts(self, source: str, rows: Rows) -> Iterator[tuple[int, Outcome]]:
        reader = RecordReader(self._fields, source)
        columns = self._as_source_spells(dict.fromkeys(self._columns))
        with_objects = [name for name in columns if name in _OBJECT_COLUMNS.get(source, ())]
        texts = matching(columns, TEXT_COLUMNS)
        for line, cells in rows:
            row = self._as_source_spells(cells)
            if texts and row.keys().isdisjoint(texts):
                yield line, InputError(_SHORT_ROW)
                continue
            objects = {name: objects_or_text(row.get(name)) for name in with_objects}
            objects |= {name: "" for name in texts if row.get(name, "") is None}
            for post in reader.read({**row, **objects} if objects else row):
                yield line, post

    def _plain_posts(self, rows: Rows, *, is_unsure: bool) -> Iterator[tuple[int, Outcome]]:
        for line, row in rows:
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
                return InputError(_SHORT_ROW)
            if not fields.text:
                used = [next((name for name in used if row.get(name)), used[0])]
            text = joined(_cell_text(row.get(name)) for name in used)
        post = Document(
            decoded(text), [], fields.id_of(row, self._id), None, fields.kept(row, (*used, self._id))
        )
        if fields.reuse_entities and is_tagged(row):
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
