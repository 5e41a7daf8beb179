"""CSV with a row for each word: sentence, word, tag."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from mlner.document import Document
from mlner.files import (
    BYTE_ORDER_MARK,
    DataLog,
    LoadedFile,
    csv_text,
    matching,
    read_header,
    read_rows,
    split_cells,
    unescaped,
)
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents
from mlner.tags import is_tag

_WORD_NAMES = ("word", "words", "token", "tokens", "form", "text")
_TAG_NAMES = ("ner", "nertag", "nertags", "netag", "tag", "tags", "label", "labels", "bio", "entity")
_SENTENCE_NAMES = [
    unit + ending
    for unit in ("sent", "sentence", "tweet", "post", "doc", "document")
    for ending in ("", "id", "idx", "no", "num", "number")
]
_ROWS_SAMPLED = 30


def is_header(cells: Sequence[str]) -> bool:
    return bool(matching(cells, _WORD_NAMES) and matching(cells, _TAG_NAMES))


def recognises(file: LoadedFile) -> bool:
    header = read_header(file.stream(), _WORD_NAMES, _TAG_NAMES)
    lines = header.lines_above if header.names else file.lines[:_ROWS_SAMPLED]
    rows = [cells for line in lines if any(cells := split_cells(line, header.separator))]
    has_tags = any(is_tag(cell) for cells in rows for cell in cells[1:])
    if header.names:
        return not has_tags
    return has_tags and header.separator != "\t" and 2 * sum(len(cells) > 1 for cells in rows) > len(rows)


def has_other_columns(file: LoadedFile) -> bool:
    """Whether a test file is a table, whose rows or header would be taken for tokens."""
    lines = [line.strip() for line in file.lines if line.strip()][:_ROWS_SAMPLED]
    header = read_header(file.stream(), _WORD_NAMES, [*_SENTENCE_NAMES, *_TAG_NAMES, "id"])
    if header.names and header.width > 1:
        return header.separator != "\t" or header.column(_WORD_NAMES) != 0 or not is_header(header.names)
    rows = [line for line in lines if "\t" not in line and re.search(r"[\w\"][,;|][^\s\d]", line)]
    return len(rows) > 1 and 2 * len(rows) > len(lines)


def read(file: LoadedFile) -> list[Document]:
    stream = file.stream()
    header = read_header(stream, _WORD_NAMES, _TAG_NAMES)
    if not header.names and header.width != 2:
        raise file.error(1, "the table has no header that names its columns. Add one: sentence,word,tag")
    id_at, word_at, tag_at = map(header.column, (_SENTENCE_NAMES, _WORD_NAMES, _TAG_NAMES))
    if word_at is None or tag_at is None:
        word_at, tag_at = 0, 1
    sentences = [Sentence()]
    seen: set[str] = set()
    for number, cells in read_rows(stream, header):
        if not cells:
            # With a sentence column, that column alone says where a sentence ends.
            if id_at is None:
                sentences.append(Sentence())
            continue
        name = "" if id_at is None else unescaped(cells[id_at])
        if name and normalize("NFKC", name) != normalize("NFKC", sentences[-1].id or ""):
            if name in seen:
                file.note("sentence whose rows are not together, read as two", number, name)
            if sentences[-1].rows and sentences[-1].id is None:
                file.note("sentence with no id, read apart from the next", sentences[-1].rows[0].line)
            seen.add(name)
            sentences.append(Sentence(id=name))
        if cells[word_at] or cells[tag_at]:
            sentences[-1].rows.append(Row(number, unescaped(cells[word_at]), unescaped(cells[tag_at])))
        else:
            file.note("row with neither a word nor a tag, left out", number, file.lines[number - 1])
    return to_documents(sentences, file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    ids = {document.id for document in documents}
    ids_are_unique = len(ids) == len(documents) and all(ids)
    rows = [("sentence", "word", "tag")]
    for number, (document, pairs) in enumerate(tagged_words(documents, scheme, log), 1):
        rows += [(str(document.id if ids_are_unique else number), word, tag) for word, tag in pairs]
    return BYTE_ORDER_MARK + csv_text(rows, keep_numbers=False)
