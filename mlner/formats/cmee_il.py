"""FIRE 2016 CMEE-IL: a file of tweets, and a file of annotations that name them by id."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mlner.document import Document, Entity
from mlner.errors import InputError, excerpt
from mlner.files import LoadedFile, has_quoted_cells
from mlner.formats.conll import split_tabs
from mlner.formats.spans.character_spans import covering_words
from mlner.tags import is_tag

USER_ID = "user_id"
_FIELD_NAME = re.compile(r"^[A-Za-z][A-Za-z _]*:\s*")
_HEADER = re.compile(r"\s*(tweet[ _]?)?id\s*[\t,;]\s*user([ _]?id)?\s*[\t,;]", re.IGNORECASE)
_REWRITTEN_NUMBER = re.compile(r"\d\.\d+E\+\d+|\d+\.0|\d{1,3}([,.\s]\d{2,3}){3,}", re.IGNORECASE)
_ANNOTATION_FORM = "Give the tweet id, user id, tag, string, start and length, tab-separated."


class Annotation(NamedTuple):
    tweet_id: str
    label: str
    string: str
    start: int


def holds_annotations(file: LoadedFile) -> bool:
    lines = _rows(file)[:50]
    return 2 * sum(_annotation(line) is not None for _, line in lines) >= max(len(lines), 1)


def holds_tweets(file: LoadedFile) -> bool:
    lines = _rows(file)[:50]
    return 2 * sum(_looks_like_tweet(line) for _, line in lines) >= max(len(lines), 1)


def read(files: Sequence[LoadedFile]) -> list[Document]:
    annotations = [file for file in files if holds_annotations(file)]
    tweets = [file for file in files if not holds_annotations(file)]
    if not tweets or not annotations:
        has, lacks = ("tweets", "annotation") if tweets else ("annotations", "tweets")
        raise InputError(f"{files[0].name} holds only CMEE-IL {has}. Name the {lacks} file together with it.")
    return annotate([tweet for file in tweets for tweet in read_tweets(file)], annotations)


def read_tweets(file: LoadedFile) -> list[Document]:
    tweets: dict[tuple[str, str], Document] = {}
    for number, line in _rows(file):
        cells = line.split("\t", 2)
        if len(cells) < 3 or not cells[0].strip() or not (cells[1] + cells[2]).strip():
            raise file.error(
                number,
                f"{excerpt(line)} is not a tweet id, a user id and a text with tabs between them. "
                "Write a line break inside a tweet as \\n.",
            )
        tweet_id, text = _value(cells[0]), cells[2].rstrip("\t").replace("\\n", "\n")
        if _REWRITTEN_NUMBER.fullmatch(tweet_id):
            raise file.error(
                number, f"a spreadsheet has rewritten the id {tweet_id!r}. Use the original file."
            )
        if (tweet_id, text) in tweets:
            file.note("tweet given twice, read once", number, tweet_id)
        else:
            fields = {USER_ID: _value(cells[1])}
            tweets[tweet_id, text] = Document(text, id=tweet_id, fields=fields, origin=file.origin(number))
    return list(tweets.values())


def annotate(tweets: Sequence[Document], files: Sequence[LoadedFile]) -> list[Document]:
    """Copies of `tweets` that have the entities of the annotation files, and no others."""
    documents = [replace(tweet, entities=[]) for tweet in tweets]
    by_id: dict[str | None, Document] = {}
    for document in documents:
        if document.id is not None and by_id.setdefault(document.id, document) is not document:
            raise InputError(
                f"{document.origin}: the id {document.id} is also that of {by_id[document.id].origin}. "
                "Give each tweet its own."
            )
    for file in files:
        for number, line in _rows(file):
            annotation = _annotation(line)
            if annotation is None:
                raise file.error(number, f"{excerpt(line)} is not an annotation. {_ANNOTATION_FORM}")
            if annotation.tweet_id not in by_id:
                raise file.error(
                    number,
                    f"no tweet has the id {annotation.tweet_id!r}. Name the tweets file that holds it, "
                    "and check that no spreadsheet has rewritten the ids as numbers.",
                )
            _add(annotation, by_id[annotation.tweet_id], file, number)
    for document in documents:
        document.entities.sort(key=lambda entity: entity.start)
    return documents


def write(documents: Sequence[Document]) -> tuple[str, str]:
    """The tweets file and the annotation file."""
    if len({document.id for document in documents} - {None, ""}) < len(documents):
        documents = [replace(document, id=str(number)) for number, document in enumerate(documents, 1)]
    tweets = "".join(f"{_ids(document)}\t{_escaped(document.text)}\n" for document in documents)
    return tweets, write_annotations(documents)


def write_annotations(documents: Sequence[Document]) -> str:
    """Offsets count the text as the tweets file has it, where a line break is two characters."""
    return "".join(
        f"{_ids(document)}\t{entity.label}\t{_escaped(entity.text)}"
        f"\t{len(_escaped(document.text[: entity.start]))}\t{len(_escaped(entity.text))}\n"
        for document in documents
        for entity in document.entities
    )


def _ids(document: Document) -> str:
    return f"{document.id}\t{(document.fields or {}).get(USER_ID, 0)}"


def _escaped(text: str) -> str:
    return re.sub(r"\r\n?|\n", r"\\n", text)


def _rows(file: LoadedFile) -> list[tuple[int, str]]:
    quoted = has_quoted_cells(file.lines)
    lines = enumerate(("\t".join(split_tabs(line, quoted)) for line in file.lines), 1)
    return [(number, line) for number, line in lines if line.strip() and not _HEADER.match(line)]


def _value(cell: str) -> str:
    return _FIELD_NAME.sub("", cell.strip())


def _looks_like_tweet(line: str) -> bool:
    cells = line.split("\t", 2)
    if len(cells) < 3 or is_tag(cells[2].split("\t")[-1].strip()):
        return False
    ids = [_value(cell) for cell in cells[:2]]
    return " " in cells[2].split("\t")[0].strip() or (all(map(str.isdecimal, ids)) and "\t" not in cells[2])


def _annotation(line: str) -> Annotation | None:
    if "\t" in line:
        separator, cells = "\t", line.rstrip().split("\t")
    else:
        separator = max(",;", key=line.count)
        cells = next(csv.reader([line[:10_000]], delimiter=separator))
    if len(cells) < 6:
        return None
    tweet_id, label, start, length = (_value(cells[index]) for index in (0, 2, -2, -1))
    string = separator.join(cells[3:-2]).strip()
    # A colon in the string ends a field name only if the other fields have names too.
    if _FIELD_NAME.match(cells[2].strip()):
        string = _value(string)
    if not (label[:1].isalpha() and string and re.fullmatch(r"-?\d{1,9}", start) and length.isdecimal()):
        return None
    return Annotation(tweet_id, label, string.replace("\\n", "\n"), int(start))


def _add(annotation: Annotation, tweet: Document, file: LoadedFile, line: int) -> None:
    text, string, offsets = tweet.text, annotation.string, tweet.token_offsets()
    pattern = "(?=({}))".format(r"\s+".join(map(re.escape, string.split())))
    matches = list(re.finditer(pattern, text)) or re.finditer(pattern, text, re.IGNORECASE)
    occurrences = [match.span(1) for match in matches if covering_words(offsets, *match.span(1))]
    if not occurrences:
        raise file.error(line, f"{excerpt(string)} is not in its tweet ({tweet.origin}). Fix or remove it.")

    def overlapping(start: int, end: int) -> list[Entity]:
        return [entity for entity in tweet.entities if entity.start < end and start < entity.end]

    def distance(start: int) -> int:
        return abs(len(_escaped(text[:start])) - annotation.start)

    def rank(occurrence: tuple[int, int]) -> tuple[bool, bool, bool, int]:
        splits_word = covering_words(offsets, *occurrence) != occurrence
        gap = distance(occurrence[0])
        return gap > 0, bool(overlapping(*occurrence)), splits_word, gap

    occurrence = min(occurrences, key=rank)
    if distance(occurrence[0]) and occurrence[0] != annotation.start:
        file.note("annotation whose offset disagrees, placed by its string", line, string)
    start, end = covering_words(offsets, *occurrence) or occurrence
    if (start, end) != occurrence:
        file.note("annotation inside a word, widened to the whole word", line, string)
    rivals = overlapping(start, end)
    if any(rival.end - rival.start >= end - start for rival in rivals):
        file.note("annotation that overlaps one at least as long, left out", line, string)
        return
    for rival in rivals:
        file.note("annotation that overlaps one at least as long, left out", line, rival.text)
        tweet.entities.remove(rival)
    tweet.entities.append(Entity(text[start:end], annotation.label, start, end))
