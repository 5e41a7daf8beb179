"""Rows of a token and its tag, as corpus files have them, to Documents and back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, LoadedFile
from mlner.tags import OUTSIDE, Span, is_outside, is_prefixed, split_tag, to_tags

# Key in Document.fields: the indices of the rows that had no token, which a submission still has lines for.
EMPTY_ROWS = "_empty_rows"

_UNTYPED = re.compile(r"-\W*")


class Row(NamedTuple):
    line: int
    word: str
    tag: str
    space_after: bool = True


@dataclass
class Sentence:
    rows: list[Row] = field(default_factory=list)
    id: str | None = None


def to_documents(sentences: Sequence[Sentence], file: LoadedFile) -> list[Document]:
    scheme = FileScheme(sentences, file)
    documents = []
    for sentence in sentences:
        empty = [index for index, row in enumerate(sentence.rows) if not row.word]
        for index in empty:
            row = sentence.rows[index]
            file.note("row with a tag but no token, left out", row.line, row.tag)
        if rows := [row for row in sentence.rows if row.word]:
            document = _spaced_document(rows)
            document.id, document.origin = sentence.id, file.origin(rows[0].line)
            document.fields = {EMPTY_ROWS: empty} if empty else None
            documents.append(document.with_spans(scheme.spans(rows)))
    return documents


def _spaced_document(rows: Sequence[Row]) -> Document:
    pieces, tokens, start = [], [], 0
    for row in rows:
        pieces.append(f"{row.word} " if row.space_after else row.word)
        tokens.append((start, start + len(row.word)))
        start += len(pieces[-1])
    return Document("".join(pieces)[: tokens[-1][1]], tokens=tokens)


class FileScheme:
    """The scheme that a whole file follows, which tells a broken tag from a valid one."""

    def __init__(self, sentences: Sequence[Sentence], file: LoadedFile) -> None:
        self._file = file
        tags = Counter(row.tag for sentence in sentences for row in sentence.rows if not is_outside(row.tag))
        prefixed = {tag: count for tag, count in tags.items() if is_prefixed(tag)}
        self._labels = {split_tag(tag)[1].casefold() for tag in prefixed}
        self._flat = 2 * sum(prefixed.values()) < sum(n for tag, n in tags.items() if tag[:1] != "-")
        # IO, IOE and IOB1 start entities with I-; IOB1 has B- only straight after an entity.
        self._starts_with_b = any(
            split_tag(row.tag)[0] == "B" and split_tag(before.tag)[1] != split_tag(row.tag)[1]
            for sentence in sentences
            for before, row in pairwise([Row(0, "", OUTSIDE), *sentence.rows])
        )

    def spans(self, rows: Sequence[Row]) -> list[Span]:
        spans: list[Span] = []
        running = None
        for index, row in enumerate(rows):
            prefix, label = self._read(row)
            if not prefix:
                running = None
                continue
            if prefix in "IE" and running == label.casefold():
                spans[-1] = spans[-1]._replace(end=index + 1)
                if label != spans[-1].label:
                    self._file.note("tag in another letter case than its entity, joined", row.line, row.tag)
            else:
                if prefix in "IE" and is_prefixed(row.tag) and not self._flat:
                    if self._file.strict:
                        self._file.note("I- tag that continues nothing, read as no entity", row.line, row.tag)
                        running = None
                        continue
                    if self._starts_with_b:
                        self._file.note("I- tag that continues nothing, read as B-", row.line, row.tag)
                spans.append(Span(index, index + 1, label))
            running = label.casefold() if prefix in "BI" else None
        return spans

    def _read(self, row: Row) -> tuple[str, str]:
        """B, I, E or S, and the label. Both are empty outside an entity."""
        tag, file = row.tag, self._file
        if is_outside(tag):
            return "", ""
        if not tag:
            raise file.error(row.line, f"{excerpt(row.word)} has no tag. Add one; O means no entity.")
        if tag == "0" and not self._flat:
            file.note("zero for the letter O, read as O", row.line)
            return "", ""
        if _UNTYPED.fullmatch(tag):
            file.note("tag with no type, read as O", row.line, tag)
            return "", ""
        if tag[0] == "-" and tag[1].isalpha():
            file.note("tag that lacks its prefix, read as B-", row.line, tag)
            return "B", tag[1:]
        prefix, label = split_tag(tag)
        if self._flat and tag[0].isalpha() and not (prefix and tag[0].isupper()):
            return "I", tag
        if prefix:
            return prefix, label
        if tag.casefold() in self._labels:
            file.note("bare type among prefixed tags, read as part of an entity", row.line, tag)
            return "I", tag
        raise file.error(
            row.line,
            f"{excerpt(tag)} is not a tag like the others. Write O, or a tag such as B-PER or I-PER.",
        )


def tagged_words(
    documents: Sequence[Document], scheme: str, log: DataLog, outside: str = OUTSIDE
) -> Iterator[tuple[Document, list[tuple[str, str]]]]:
    """Each document that has words, with its (word, tag) pairs. What the scheme cannot hold is counted."""
    for document in documents:
        words, spans = document.words(), document.spans()
        if not words:
            log.note("post with no words, left out", document.origin, excerpt(document.text))
            continue
        if scheme == "flat" and any(is_outside(span.label) for span in spans):
            raise InputError(
                f"{document.location()}: as a flat tag, the type 'other' means no entity. Use the BIO scheme."
            )
        if scheme in ("IO", "flat"):
            for before, span in pairwise(spans):
                if before.end == span.start and before.label == span.label:
                    kind = f"entity joined to the one before, as {scheme} tags cannot separate them"
                    log.note(kind, document.origin, excerpt(words[span.start]))
        yield document, list(zip(words, to_tags(spans, len(words), scheme, outside), strict=True))
