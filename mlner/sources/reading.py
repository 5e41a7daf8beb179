"""The posts of a file or pipe, from whichever source it comes."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, Origin, choose, option
from mlner.files import (
    EMPTY_ROW,
    PARQUET,
    STDIN,
    WORKBOOK,
    ZIP,
    BinaryFile,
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
    leading_value,
    library_errors,
    matching,
    open_binary,
    open_zip,
)
from mlner.sources import archives
from mlner.sources.exports import reddit, twarc_csv, whatsapp, x_archive
from mlner.sources.post_fields import AmbiguousError, Fields, text_field_remedy, text_paths
from mlner.sources.recognition import INPUT_FORMATS, TABLE, TEXT, recognise
from mlner.sources.records import Outcome, RecordReader
from mlner.sources.table_posts import NoHeaderError, Rows, TableReader, table_rows

# In characters. X's longest post has 25,000.
MAX_POST_LENGTH = 250_000
_IN_WORKBOOKS = (None, WORKBOOK, TABLE, TEXT, twarc_csv.NAME, reddit.NAME)
logger = logging.getLogger(__name__)

Posts = Iterator[Document]
# Made for every post, and twice as fast as calling Origin.
_origin = partial(tuple.__new__, Origin)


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
    _announced: set[tuple[str, str]] = field(default_factory=set, init=False)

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
        self, path: FilePath, content: IO[bytes] | None = None, notes: x_archive.LongTexts | None = None
    ) -> Posts:
        with open_binary(path, content=content) as binary:
            is_other_file = self.format in (WORKBOOK, PARQUET) and binary.container not in (self.format, ZIP)
            if is_other_file or (binary.container == WORKBOOK and self.format not in _IN_WORKBOOKS):
                raise InputError(f"{binary.name} is no {self.format} file. Leave out {option('format')}.")
            if self.sheet and binary.container not in (WORKBOOK, ZIP):
                raise InputError(f"{binary.name} is not a workbook. Leave out {option('sheet')}.")
            if binary.container == ZIP and content is None:
                yield from self._archive(binary)
            elif binary.container == WORKBOOK:
                yield from self._workbook(Workbook(binary.content, binary.name))
            elif binary.container == PARQUET:
                yield from self._parquet(ParquetTable(binary.content, binary.name))
            else:
                with as_text(binary, self.log, self.encoding) as file:
                    yield from self._text(file, notes)

    def _text(self, file: TextFile, notes: x_archive.LongTexts | None) -> Posts:
        while file.peek()[0].isspace() and file.peek()[0].endswith(("\r", "\n")):
            file.read_line()
            file.log.skipped[EMPTY_ROW] += 1
        if not file.peek()[0]:
            return iter(())
        source = self.format or recognise(file, is_table=not self.header, has_fields=bool(self.fields.text))
        records = RecordReader(self.fields)
        if source in (TABLE, twarc_csv.NAME):
            return self._table(file.name, TABLE, *table_rows(file, self.fields, has_header=self.header))
        self._refuse_unused_options(file.name, source)
        if source == TEXT:
            self._announce(file.name, source)
            return self._lines(file)
        if source == whatsapp.NAME:
            outcomes = ((line, records.outcome(found)) for line, found in whatsapp.posts(file))
        elif source == x_archive.NAME:
            tweets = x_archive.posts(file, notes or self._notes_beside(file.name))
            outcomes = ((line, records.outcome(found)) for line, found in tweets)
        else:
            return self._checked(file.name, self._records(file.name, json_values(file), source))
        self._announce(file.name, source)
        return self._checked(file.name, outcomes)

    def _refuse_unused_options(self, name: str, source: str) -> None:
        has_own_text = source in (TEXT, whatsapp.NAME, x_archive.NAME)
        if has_own_text and self.fields.text not in ((), ("text",), ("full_text",)):
            raise InputError(
                f"{name} is read as {source}, which has one text. Leave out {option('text_field')}."
            )
        if not self.header and source != TEXT:
            raise InputError(f"{name} is read as {source}. Leave out {option('header', False)}.")

    def _checked(self, name: str, outcomes: Iterable[tuple[int, Outcome]]) -> Posts:
        for line, post in outcomes:
            if isinstance(post, Document) and len(post.text) <= MAX_POST_LENGTH:
                post.origin = _origin((name, line))
                yield post
            elif isinstance(post, str):
                self.log.skipped[post] += 1
            else:
                too_long = f"the post is over the limit of {MAX_POST_LENGTH:,} characters"
                self.log.reject(
                    InputError(f"{name}:{line}: {too_long if isinstance(post, Document) else post}.")
                )

    def _announce(self, name: str, source: str) -> None:
        if not self.quiet and (name, source) not in self._announced:
            self._announced.add((name, source))
            logger.info("reading %s as %s.", name, source)

    def _records(
        self, name: str, records: Iterable[tuple[int, Any]], source: str | None
    ) -> Iterator[tuple[int, Outcome]]:
        reader = RecordReader(self.fields, source)
        announced = None
        for line, record in records:
            for outcome in reader.read(record):
                if isinstance(outcome, InputError):
                    problem = f"{outcome}. {text_field_remedy()}"
                    if announced is None and isinstance(outcome, AmbiguousError):
                        raise InputError(f"{name}:{line}: {problem}.")
                    outcome = InputError(problem)
                elif reader.source != announced and isinstance(outcome, Document):
                    announced = reader.source
                    self._announce(name, announced)
                yield line, outcome

    def _lines(self, file: TextFile) -> Posts:
        reader = RecordReader(self.fields)
        for text in file:
            if text[0] != "{" and len(text) <= MAX_POST_LENGTH:
                yield Document(text, [], None, None, None, None, _origin((file.name, file.line)))
            else:
                outcomes = [] if self.format else _posts_in_json(text, reader)
                yield from self._checked(
                    file.name, ((file.line, post) for post in outcomes or [Document(text)])
                )

    def _table(self, name: str, kind: str, columns: Sequence[str], rows: Rows) -> Posts:
        reader = TableReader(name, columns, self.fields, self.format)
        outcomes = reader.read(rows)
        for first in outcomes:
            self._announce(name, reader.source or kind)
            yield from self._checked(name, [first])
            break
        yield from self._checked(name, outcomes)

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
                yield from self._table(file.name, WORKBOOK, columns, rows)
        if len(refusals) == len(sheets):
            raise refusals[0]
        if not self.sheet and (unread := len(book.names) - len(sheets) + len(refusals)):
            self.log.skipped["hidden or textless sheet"] += unread

    def _parquet(self, table: ParquetTable) -> Posts:
        self._refuse_unused_options(table.name, PARQUET)
        rows = enumerate(table.rows(), 1)
        is_nested = any("." in path and not matching(table.names, [path]) for path in self.fields.text)
        if is_nested or self.format not in (None, PARQUET, TABLE, twarc_csv.NAME):
            return self._checked(table.name, self._records(table.name, rows, self.format))
        return self._table(table.name, PARQUET, table.names, rows)

    def _archive(self, binary: BinaryFile) -> Posts:
        with open_zip(binary.content, binary.name) as archive:

            def opened(member: str) -> tuple[str, IO[bytes]]:
                with library_errors(binary.name, "a zip archive"):
                    return f"{binary.name}/{member}", archive.open(member)

            members = archives.content_of(archive.namelist())
            wanted = archives.members_with_posts(binary.name, members)
            note_files = [member for member in members if x_archive.NOTE_FILES.fullmatch(member)]
            notes = self._notes(map(opened, note_files))
            for member in wanted:
                yield from self._file(*opened(member), notes)
            if unread := len(set(members) - {*wanted, *note_files}):
                self.log.skipped["other archive file"] += unread

    def _notes_beside(self, name: str) -> x_archive.LongTexts:
        """In an unpacked archive, the long tweets lie beside tweets.js."""
        paths = sorted(Path(name).expanduser().parent.glob("note-tweet*.js")) if name != "stdin" else []
        return self._notes((path, None) for path in paths)

    def _notes(self, files: Iterable[tuple[FilePath, IO[bytes] | None]]) -> x_archive.LongTexts:
        notes = x_archive.LongTexts()
        for path, content in files:
            with open_binary(path, content=content) as binary, as_text(binary, self.log) as file:
                notes.add(file)
        return notes


def _posts_in_json(line: str, reader: RecordReader) -> list[Outcome]:
    """A capture of JSON that begins with a banner, or in the middle of a record, looks like plain text."""
    try:
        record, rest = leading_value(line)
    except InputError:
        return []
    outcomes = reader.read(record)
    is_json = not rest.strip() and not any(isinstance(outcome, InputError) for outcome in outcomes)
    return outcomes if is_json else []
