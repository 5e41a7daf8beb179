"""CSV with a row for each word: sentence, word, tag."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError
from mlner.files.corpus_file import CorpusFile, excerpt, unquoted
from mlner.files.formulas import as_plain_cell, from_plain_cell
from mlner.files.repairs import Repairs
from mlner.formats.schemes import Row, Sentence, is_tag, tagged_words, to_documents

_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 30
_WORD_NAMES = ("word", "words", "token", "tokens", "form", "text")
_TAG_NAMES = ("ner", "nertag", "nertags", "netag", "tag", "tags", "label", "labels", "bio", "entity")
_SENTENCE_NAME = re.compile(r"(sent|sentence|tweet|post|doc|document)(id|idx|no|num|number)?")


class Columns(NamedTuple):
    sentence: int | None
    word: int
    tag: int


class _Table(NamedTuple):
    separator: str
    # 0 when the file has no header.
    header_line: int
    columns: Columns
    width: int


def find_columns(header: Sequence[str]) -> Columns | None:
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in header]
    word = next((names.index(name) for name in _WORD_NAMES if name in names), None)
    tag = next((names.index(name) for name in _TAG_NAMES if name in names), None)
    if word is None or tag is None:
        return None
    return Columns(
        next((i for i, name in enumerate(names) if _SENTENCE_NAME.fullmatch(name)), None), word, tag
    )


def recognises(file: CorpusFile) -> bool:
    return _find_table(file) is not None


def read(file: CorpusFile, *, strict: bool = False) -> list[Document]:
    table = _find_table(file)
    if table is None:
        raise InputError(f"{file.name} has no header. Start it with the line: sentence,word,tag")
    for number, line in enumerate(file.lines[: max(table.header_line - 1, 0)], 1):
        if line.strip(f'{_SEPARATORS} "'):
            file.note("line above the header, left out", number, line)
    columns = table.columns
    sentences = [Sentence()]
    seen: set[str] = set()
    for number, cells in _records(file, table):
        if not any(cells):
            # With a sentence column, that column alone says where a sentence ends.
            if columns.sentence is None:
                sentences.append(Sentence())
            continue
        if find_columns(cells) == columns:
            continue
        line = file.lines[number - 1]
        if any(cells[table.width :]):
            raise file.error(
                number,
                f"{excerpt(line)} has {len(cells)} cells where the table has {table.width}. "
                f"Put a word that holds {table.separator!r} in double quotes.",
            )
        cells += [""] * (table.width - len(cells))
        name = "" if columns.sentence is None else from_plain_cell(cells[columns.sentence])
        if name and _id_key(name) != _id_key(sentences[-1].id or ""):
            if name in seen:
                file.note("sentence whose rows are not together, read as two", number, name)
            if sentences[-1].rows and sentences[-1].id is None:
                file.note("sentence with no id, read apart from the next", sentences[-1].rows[0].line)
            seen.add(name)
            sentences.append(Sentence(id=name))
        word, tag = from_plain_cell(cells[columns.word]), from_plain_cell(cells[columns.tag])
        if word or tag:
            sentences[-1].rows.append(Row(number, word, tag))
        else:
            file.note("row with neither a word nor a tag, left out", number, line)
    return to_documents(sentences, file, strict=strict)


def write(documents: Sequence[Document], scheme: str, repairs: Repairs) -> str:
    ids = {document.id for document in documents}
    ids_tell_apart = len(ids) == len(documents) and all(ids)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sentence", "word", "tag"])
    for number, (document, pairs) in enumerate(tagged_words(documents, scheme, repairs), 1):
        name = str(document.id if ids_tell_apart else number)
        writer.writerows(map(as_plain_cell, (name, *pair)) for pair in pairs)
    # Excel needs the mark to read the file as UTF-8.
    return f"\ufeff{text.getvalue()}"


def _id_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name)


def _find_table(file: CorpusFile) -> _Table | None:
    for number, line in enumerate(file.lines[:_LINES_SEARCHED], 1):
        for separator in _SEPARATORS:
            cells = _split_line(line, separator)
            if len(cells) > 1 and any(map(is_tag, cells[1:])):
                return _without_header(file, separator)
            if columns := find_columns(cells):
                return _Table(separator, number, columns, len(cells))
    return None


def _without_header(file: CorpusFile, separator: str) -> _Table | None:
    lines = [line for line in file.lines[:_LINES_SEARCHED] if line.strip(f'{separator} "')]
    rows = [_split_line(line, separator) for line in lines]
    if separator == "\t" or 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return None
    if 2 * sum(len(row) == 2 for row in rows) <= len(rows):
        raise file.error(
            1, "the table has no header that names its columns. Add one, such as: sentence,word,tag"
        )
    return _Table(separator, 0, Columns(None, 0, 1), 2)


def _split_line(line: str, separator: str) -> list[str]:
    if separator != "\t":
        return [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
    # In a file with tabs, a lone quotation mark is a token.
    return [unquoted(cell.strip()) for cell in line.split("\t")]


def _records(file: CorpusFile, table: _Table) -> Iterator[tuple[int, list[str]]]:
    lines = file.lines[table.header_line :]
    number = table.header_line + 1
    if table.separator == "\t":
        yield from enumerate((_split_line(line, "\t") for line in lines), number)
        return
    reader = csv.reader(
        (f"{line.rstrip()}\n" for line in lines),
        delimiter=table.separator,
        skipinitialspace=True,
        strict=True,
    )
    unclosed = 'a quotation mark here is not closed. Write the token " as """".'
    try:
        for cells in reader:
            if any(table.separator in cell and "\n" in cell for cell in cells):
                raise file.error(number, unclosed)
            yield number, [cell.strip() for cell in cells]
            number = table.header_line + reader.line_num + 1
    except csv.Error:
        raise file.error(number, unclosed) from None
