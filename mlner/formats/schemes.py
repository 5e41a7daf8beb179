"""Tags as corpus files spell them, in any scheme, to Documents and back."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from mlner.document import Document
from mlner.errors import InputError
from mlner.files.corpus_file import CorpusFile, excerpt
from mlner.files.repairs import Repairs
from mlner.tags import OUTSIDE, Span

# The prefix of a lone token, then of the first, a middle and the last token of a longer entity.
SCHEMES = {
    "IO": ("I-", "I-", "I-", "I-"),
    "BIO": ("B-", "B-", "I-", "I-"),
    "BIOE": ("B-", "B-", "I-", "E-"),
    "BIOES": ("S-", "B-", "I-", "E-"),
    "flat": ("", "", "", ""),
}
# Key in Document.fields: the places of the rows that had no token, which a submission still has lines for.
EMPTY_ROWS = "_empty_rows"

_PREFIXED = re.compile(r"([BIESLU])[-_](\w.*)", re.IGNORECASE)
_UNTYPED = re.compile(r"-\W*")


class Row(NamedTuple):
    line: int
    word: str
    tag: str


@dataclass
class Sentence:
    rows: list[Row] = field(default_factory=list)
    id: str | None = None


def is_outside(tag: str) -> bool:
    return tag.lower() in ("o", "other")


def is_prefixed(tag: str) -> bool:
    return bool(_split_tag(tag)[0])


def is_tag(cell: str) -> bool:
    """Whether `cell` is a tag by its look alone. A flat tag such as `location` is not."""
    return is_outside(cell) or is_prefixed(cell)


def to_documents(sentences: Sequence[Sentence], file: CorpusFile, *, strict: bool = False) -> list[Document]:
    """An `I-` that continues nothing starts an entity, or is no entity when `strict`."""
    scheme = FileScheme(sentences, file, strict=strict)
    documents = []
    for sentence in sentences:
        empty = [place for place, row in enumerate(sentence.rows) if not row.word]
        for place in empty:
            row = sentence.rows[place]
            file.note("row with a tag but no token, left out", row.line, row.tag)
        if rows := [row for row in sentence.rows if row.word]:
            words = [row.word for row in rows]
            origin = file.origin(rows[0].line)
            documents.append(Document.from_tokens(words, scheme.spans(rows), id=sentence.id, origin=origin))
            documents[-1].fields = {EMPTY_ROWS: empty} if empty else None
    return documents


class FileScheme:
    """The scheme that a whole file follows, which tells a broken tag from a sound one."""

    def __init__(self, sentences: Sequence[Sentence], file: CorpusFile, *, strict: bool = False) -> None:
        self._file, self._strict = file, strict
        tags = Counter(row.tag for sentence in sentences for row in sentence.rows if not is_outside(row.tag))
        prefixed = {tag: count for tag, count in tags.items() if is_prefixed(tag)}
        self._labels = {_split_tag(tag)[1].casefold() for tag in prefixed}
        self._flat = 2 * sum(prefixed.values()) < sum(n for tag, n in tags.items() if tag[:1] != "-")
        # IO, IOE and IOB1 start entities with I-; IOB1 has B- only straight after an entity.
        self._starts_with_b = any(
            _split_tag(row.tag)[0] == "B" and _split_tag(before.tag)[1] != _split_tag(row.tag)[1]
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
                    if self._strict:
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
        prefix, label = _split_tag(tag)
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


def scheme_name(scheme: str) -> str:
    for name in SCHEMES:
        if name.lower() == scheme.lower():
            return name
    raise InputError(f"Unknown tag scheme {scheme!r}. Use one of: {', '.join(SCHEMES)}.")


def to_tags(spans: Sequence[Span], length: int, scheme: str, outside: str = OUTSIDE) -> list[str]:
    lone, first, middle, last = SCHEMES[scheme]
    tags = [outside] * length
    for start, end, label in spans:
        prefixes = [lone] if end - start == 1 else [first, *[middle] * (end - start - 2), last]
        tags[start:end] = [prefix + label for prefix in prefixes]
    return tags


def tagged_words(
    documents: Sequence[Document], scheme: str, repairs: Repairs, outside: str = OUTSIDE
) -> Iterator[tuple[Document, list[tuple[str, str]]]]:
    """Each document that has words, with its (word, tag) pairs. What the scheme cannot hold is counted."""
    for number, document in enumerate(documents, 1):
        origin = document.origin or f"document {number}"
        words, spans = document.words(), document.spans()
        if not words:
            repairs.add("post with no words, left out", origin)
            continue
        if scheme == "flat" and any(is_outside(span.label) for span in spans):
            raise InputError(
                f"{origin}: as a flat tag, the type 'other' means no entity. Use the BIO scheme."
            )
        if scheme in ("IO", "flat"):
            for before, span in pairwise(spans):
                if before.end == span.start and before.label == span.label:
                    kind = f"entity joined to the one before, as {scheme} tags cannot part them"
                    repairs.add(kind, origin, excerpt(words[span.start]))
        yield document, list(zip(words, to_tags(spans, len(words), scheme, outside), strict=True))


@lru_cache(maxsize=4096)
def _split_tag(tag: str) -> tuple[str, str]:
    match = _PREFIXED.fullmatch(tag)
    if not match:
        return "", ""
    prefix = match[1].upper()
    # BILOU's names for the last token and a lone one.
    return {"L": "E", "U": "S"}.get(prefix, prefix), match[2]
