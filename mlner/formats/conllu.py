"""CoNLL-U: ten columns, with the entity tag in the last (`NER=B-PER`) or in an eleventh."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, LoadedFile
from mlner.formats.conll import ID_COMMENT, sentence_text
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents
from mlner.tags import OUTSIDE, is_tag

_WIDTH = 10
_TOKEN_ID = re.compile(r"\d{1,9}([-.]\d{1,9})?")
_NO_SPACE = "SpaceAfter=No"
_TAG_FEATURE = re.compile(r"(?:^|\|)(?:ner|ne|name|entity)=([^|]*)", re.IGNORECASE)


def recognises(file: LoadedFile) -> bool:
    first = next((line for line in file.lines if line.strip() and not line.startswith("#")), "")
    cells = _cells(first)
    return len(cells) >= _WIDTH and bool(_TOKEN_ID.fullmatch(cells[0]))


class _Token(NamedTuple):
    """A token's line and cells. A multiword token, numbered as in `2-3`, also has its words."""

    line: int
    cells: list[str]
    words: list["_Token"]

    def has_word(self, number: str) -> bool:
        first, _, last = self.cells[0].partition("-")
        return bool(last) and int(first) <= int(number) <= int(last)

    def rows(self) -> list[Row]:
        """Stanza tags a multiword token itself. Other tools tag its words."""
        tag = _tag(self.cells)
        spaced = _NO_SPACE not in self.cells[_WIDTH - 1].split("|")
        if not self.words or (tag and not any(_tag(word.cells) for word in self.words)):
            return [Row(self.line, self.cells[1], tag or OUTSIDE, spaced)]
        rows = [row for word in self.words for row in word.rows()]
        return [*rows[:-1], rows[-1]._replace(space_after=spaced)]


def read(file: LoadedFile) -> list[Document]:
    sentences: list[Sentence] = []
    tokens: list[_Token] = []
    sentence_id, is_tagged = None, False
    for number, line in enumerate([*file.lines, ""], 1):
        if tokens and (not line.strip() or _starts_sentence(line, tokens)):
            sentences.append(Sentence([row for token in tokens for row in token.rows()], sentence_id))
            tokens, sentence_id = [], None
        if named := ID_COMMENT.match(line):
            sentence_id = named[1]
        elif line.strip() and not line.startswith("#"):
            cells = _cells(line)
            if len(cells) < _WIDTH or not _TOKEN_ID.fullmatch(cells[0]):
                raise file.error(
                    number,
                    f"{excerpt(line)} is not a CoNLL-U row. Give it a token number and {_WIDTH} columns.",
                )
            is_tagged = is_tagged or _tag(cells) is not None
            if tokens and cells[0].isdecimal() and tokens[-1].has_word(cells[0]):
                tokens[-1].words.append(_Token(number, cells, []))
            # An empty node, such as 8.1, is no part of the text.
            elif "." not in cells[0]:
                tokens.append(_Token(number, cells, []))
    if not is_tagged:
        raise InputError(f"{file.name} has no entity tags. Write them in the tenth column, as NER=B-PER.")
    return to_documents(sentences, file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    text = []
    for document, pairs in tagged_words(documents, scheme, log):
        rows = [] if document.id is None else [[f"# sent_id = {document.id}"]]
        rows.append([f"# text = {' '.join(document.text.split())}"])
        touching = [before[1] == after[0] for before, after in pairwise(document.token_offsets())]
        for index, ((word, tag), touches) in enumerate(zip(pairs, [*touching, False], strict=True), 1):
            rows.append([str(index), word, *"_" * 7, f"NER={tag}|{_NO_SPACE}" if touches else f"NER={tag}"])
        text.append(sentence_text(document, rows))
    return "".join(text)


def _starts_sentence(line: str, tokens: Sequence[_Token]) -> bool:
    """Stanza ends a document with no empty line, so joined ones show only by a new id or a new token 1."""
    is_first_word = len(tokens) == 1 and not tokens[0].words and "-" in tokens[0].cells[0]
    return bool(ID_COMMENT.match(line) or (re.match(r"1[-\s]", line) and not is_first_word))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t")] if "\t" in line else line.split()


def _tag(cells: Sequence[str]) -> str | None:
    """None if the line has no tag."""
    feature = _TAG_FEATURE.search(cells[_WIDTH - 1])
    if feature or len(cells) > _WIDTH:
        tag = feature[1] if feature else cells[-1]
        return None if tag == "_" else tag
    return cells[-1] if is_tag(cells[-1]) else None
