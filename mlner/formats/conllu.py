"""CoNLL-U: ten columns, with the entity tag in the last (`NER=B-PER`) or in an eleventh."""

import re
from collections.abc import Sequence

from mlner.document import Document
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, LoadedFile
from mlner.formats.conll import ID_COMMENT, sentence_text
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents
from mlner.tags import OUTSIDE, is_tag

_WIDTH = 10
_TOKEN_ID = re.compile(r"\d+([-.]\d+)?")
_TAG_FEATURE = re.compile(r"(?:^|\|)(?:ner|ne|name|entity)=([^|]*)", re.IGNORECASE)


def recognises(file: LoadedFile) -> bool:
    first = next((line for line in file.lines if line.strip() and not line.startswith("#")), "")
    cells = _cells(first)
    return len(cells) >= _WIDTH and bool(_TOKEN_ID.fullmatch(cells[0]))


def read(file: LoadedFile) -> list[Document]:
    sentences = [Sentence()]
    tagged = False
    for number, line in enumerate(file.lines, 1):
        if not line.strip():
            sentences.append(Sentence())
        elif named := ID_COMMENT.match(line):
            sentences[-1].id = named[1]
        elif not line.startswith("#"):
            cells = _cells(line)
            if len(cells) < _WIDTH or not _TOKEN_ID.fullmatch(cells[0]):
                raise file.error(
                    number,
                    f"{excerpt(line)} is not a CoNLL-U row. Give it a token number and {_WIDTH} columns.",
                )
            # Ranges and empty nodes repeat the numbered words, or add to them.
            if cells[0].isdecimal():
                tag = _tag(cells)
                tagged = tagged or tag is not None
                sentences[-1].rows.append(Row(number, cells[1], OUTSIDE if tag in (None, "_") else str(tag)))
    if not tagged:
        raise InputError(f"{file.name} has no entity tags. Write them in the tenth column, as NER=B-PER.")
    return to_documents(sentences, file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    text = []
    for document, pairs in tagged_words(documents, scheme, log):
        rows = [] if document.id is None else [[f"# sent_id = {document.id}"]]
        rows.append([f"# text = {' '.join(document.text.split())}"])
        rows += [[str(number), word, *"_" * 7, f"NER={tag}"] for number, (word, tag) in enumerate(pairs, 1)]
        text.append(sentence_text(document, rows))
    return "".join(text)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _tag(cells: Sequence[str]) -> str | None:
    if feature := _TAG_FEATURE.search(cells[_WIDTH - 1]):
        return feature[1]
    if len(cells) > _WIDTH:
        return cells[-1]
    return cells[-1] if is_tag(cells[-1]) else None
