"""A file or pipe, opened and handed to the reader of its source."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import IO

from mlner.errors import DataWarning, InputError, choose, option
from mlner.files import (
    EMPTY_ROW,
    PARQUET,
    STDIN,
    WORKBOOK,
    ZIP,
    DataLog,
    FilePath,
    OnError,
    ParquetTable,
    SheetFile,
    TextFile,
    Workbook,
    as_text,
    is_live,
    json_values,
    matching,
    open_binary,
)
from mlner.sources import archives
from mlner.sources.exports import takeout, twarc_csv, whatsapp, x_archive
from mlner.sources.intake import Intake, Posts
from mlner.sources.post_fields import Fields, text_paths
from mlner.sources.recognition import INPUT_FORMATS, TABLE, TEXT, recognise
from mlner.sources.records import RECORD_SOURCES
from mlner.sources.table_header import NoHeaderError, table_rows

_IN_WORKBOOKS = (None, WORKBOOK, TABLE, TEXT, *RECORD_SOURCES)


def read_posts(
    path: FilePath,
    *,
    format: str | None = None,
    text_field: str | Sequence[str] | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header: bool = True,
    on_error: OnError | None = None,
) -> Posts:
    """Yield the posts of a file as Documents, with their other fields: `read_posts("tweets.jsonl.gz")`.

    An unusable or ambiguous file raises InputError. So does a bad record, unless there is an `on_error`.

    Args:
        format: The source, such as "text", "json", "csv" or "whatsapp". It is recognised unless given.
        text_field: The text's field or column, or several to join. A dotted path reaches into JSON.
        id_field: The id's field or column.
        encoding: The encoding of a text file.
        sheet: The one sheet of a workbook to read. The default is each sheet that has a text column.
        header: False for a table with no header. Its columns are then "1", "2" and so on.
        on_error: Called with the InputError of each bad record, which is then skipped.
    """

    def stop(error: InputError) -> None:
        raise InputError(f"{error} To read past bad records, pass on_error=print.") from None

    log = DataLog(on_error or stop)
    yield from PostReader(
        Fields(text_paths(text_field), id_field), log, format, encoding, sheet, header
    ).read([path])
    if log.skipped:
        warnings.warn(f"{path}: skipped {log.skips()}.", DataWarning, stacklevel=2)


@dataclass
class PostReader:
    """Reads files with one set of options, and logs each one's source."""

    fields: Fields
    log: DataLog
    format: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    header: bool = True
    quiet: bool = False

    def read(self, paths: Sequence[FilePath]) -> Posts:
        self.format = self.format and INPUT_FORMATS[choose("format", self.format, INPUT_FORMATS)]
        # A later file that must be refused is refused before the first gives any output.
        trial = replace(self, log=DataLog(lambda error: None), quiet=True)
        for path in paths[1:]:
            if path != STDIN and not is_live(path):
                with closing(trial._file(path)) as posts, warnings.catch_warnings(action="ignore"):  # type: ignore[type-var]
                    next(posts, None)
        for path in paths:
            yield from self._file(path)

    def _file(
        self, path: FilePath, content: IO[bytes] | None = None, long_texts: x_archive.LongTexts | None = None
    ) -> Posts:
        with open_binary(path, content=content) as binary:
            is_other_file = self.format in (WORKBOOK, PARQUET) and binary.container not in (self.format, ZIP)
            if is_other_file or (binary.container == WORKBOOK and self.format not in _IN_WORKBOOKS):
                raise InputError(f"{binary.name} is no {self.format} file. Leave out {option('format')}.")
            if self.sheet and binary.container not in (WORKBOOK, ZIP):
                raise InputError(f"{binary.name} is not a workbook. Leave out {option('sheet')}.")
            if binary.container == ZIP and content is None:
                for member in archives.files_with_posts(binary, self.log):
                    yield from self._file(*member)
            elif binary.container == WORKBOOK:
                yield from self._workbook(Workbook(binary.content, binary.name))
            elif binary.container == PARQUET:
                yield from self._parquet(ParquetTable(binary.content, binary.name))
            else:
                with as_text(binary, self.log, self.encoding) as file:
                    yield from self._text(file, long_texts)

    def _text(self, file: TextFile, long_texts: x_archive.LongTexts | None) -> Posts:
        while file.peek()[0].isspace() and file.peek()[0].endswith(("\r", "\n")):
            file.read_line()
            file.log.skipped[EMPTY_ROW] += 1
        if not file.peek()[0]:
            return iter(())
        source = self.format or recognise(file, is_table=not self.header, has_fields=bool(self.fields.text))
        intake = self._intake(file.name)
        is_saved_as_table = (
            source in RECORD_SOURCES and recognise(file, is_table=False, has_fields=False) == TABLE
        )
        if source in (TABLE, twarc_csv.NAME, takeout.NAME) or is_saved_as_table:
            return intake.table(TABLE, *table_rows(file, self.fields, has_header=self.header))
        self._refuse_unused_options(file.name, source)
        if source == TEXT:
            return intake.lines(file)
        if source == whatsapp.NAME:
            return intake.found(source, whatsapp.posts(file))
        if source == x_archive.NAME:
            long_texts = long_texts or archives.long_texts_beside(file.name, self.log)
            return intake.found(source, x_archive.posts(file, long_texts))
        return intake.records(json_values(file))

    def _intake(self, name: str) -> Intake:
        return Intake(name, self.fields, self.log, self.format, quiet=self.quiet)

    def _refuse_unused_options(self, name: str, source: str) -> None:
        has_own_text = source in (TEXT, whatsapp.NAME, x_archive.NAME)
        if has_own_text and self.fields.text not in ((), ("text",), ("full_text",)):
            raise InputError(
                f"{name} is read as {source}, which has one text. Leave out {option('text_field')}."
            )
        if not self.header and source != TEXT:
            raise InputError(f"{name} is read as {source}. Leave out {option('header', False)}.")

    def _workbook(self, book: Workbook) -> Posts:
        sheets = matching(book.names, [self.sheet]) if self.sheet else book.visible
        if not sheets:
            raise InputError(f"{book.name} has no sheet {self.sheet!r}. It has {', '.join(book.names)}.")
        refusals = []
        for sheet in sheets:
            file = SheetFile(f"{book.name}[{sheet}]", book.lines(sheet), self.log)
            try:
                columns, rows = table_rows(file, self.fields, has_header=self.header and self.format != TEXT)
            except NoHeaderError as error:
                refusals.append(error)
            else:
                yield from self._intake(file.name).table(WORKBOOK, columns, rows)
        if len(refusals) == len(sheets):
            raise refusals[0]
        if not self.sheet and (unread := len(book.names) - len(sheets) + len(refusals)):
            self.log.skipped["hidden or textless sheet"] += unread

    def _parquet(self, table: ParquetTable) -> Posts:
        self._refuse_unused_options(table.name, PARQUET)
        rows = enumerate(table.rows(), 1)
        is_nested = any("." in path and not matching(table.names, [path]) for path in self.fields.text)
        if is_nested or self.format not in (None, PARQUET, TABLE, twarc_csv.NAME):
            return self._intake(table.name).records(rows)
        return self._intake(table.name).table(PARQUET, table.names, rows)
