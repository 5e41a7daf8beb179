"""A submission in any task's layout, laid over the gold documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, FilePath, LoadedFile, load_text
from mlner.formats import cmee_il, conll, gluecos, iecsil
from mlner.formats.corpus import Source, read_corpus
from mlner.formats.recognition import CMEE_IL, is_json, read_file, recognise
from mlner.formats.spans.character_spans import INVISIBLE, fitted
from mlner.formats.tagged_rows import EMPTY_ROWS, FileScheme, Sentence
from mlner.tags import match_label

_REMEDY = "Check that both come from the same test file."


def read_submission(submission: FilePath, gold: Source, *, strict: bool = True) -> list[Document]:
    """The `gold` Documents with the submitted entities: `read_submission("results.zip", "gold.txt")`.

    Labels take the gold spelling. An `I-` that continues nothing is no entity when `strict`; otherwise it
    starts one, as in conlleval. Raises InputError if the submission does not line up with the gold.
    """
    documents = read_corpus(gold)
    log = DataLog()
    file = (gluecos.open_archive if gluecos.is_archive(submission) else load_text)(submission, log)
    file.strict = strict
    # A CMEE-IL run that finds nothing is an empty file.
    of_tweets = all(cmee_il.USER_ID in (document.fields or {}) for document in documents)
    if of_tweets and not file.text.strip():
        submitted = cmee_il.annotate(documents, [])
    elif _holds_only_tags(file):
        submitted = _from_tag_lines(file, documents)
    elif (format := recognise(file)) == CMEE_IL:
        submitted = cmee_il.annotate(documents, [file])
    else:
        submitted = _from_documents(file, read_file(file, format), documents)
    _respell(submitted, documents, log)
    log.warn()
    return submitted


def _holds_only_tags(file: LoadedFile) -> bool:
    lines = [line.strip() for line in file.lines if line.strip()]
    bare = sum(len(line.split()) == 1 and "," not in line and ";" not in line for line in lines)
    has_tabs = 4 * sum("\t" in line for line in lines) > len(lines)
    return 2 * bare > len(lines) and not is_json(file) and not has_tabs


def _from_tag_lines(file: LoadedFile, gold: Sequence[Document]) -> list[Document]:
    end = iecsil.SENTENCE_END if iecsil.recognises(file) else ""
    # Each line holds only a tag, which the column reader takes for a token.
    lines = conll.read_sentences(file, end=end, needs_tags=False)
    sentences = [Sentence([row._replace(tag=row.word) for row in sentence.rows]) for sentence in lines]
    scheme = FileScheme(sentences, file)
    submitted = []
    for sentence, document in _paired(file, sentences, gold):
        offsets, rows = document.token_offsets(), sentence.rows
        empty = (document.fields or {}).get(EMPTY_ROWS, [])
        if len(rows) == len(offsets) + len(empty):
            rows = [row for index, row in enumerate(rows) if index not in empty]
        if len(rows) != len(offsets):
            raise file.error(
                rows[0].line,
                f"this sentence has {len(rows)} tags, but the gold one at {document.location()} "
                f"has {len(offsets)} tokens. {_REMEDY}",
            )
        submitted.append(document.with_spans(scheme.spans(rows)))
    return submitted


def _from_documents(file: LoadedFile, found: Sequence[Document], gold: Sequence[Document]) -> list[Document]:
    by_id = {document.id: document for document in found}
    if len(by_id) == len(found) == len(gold) and by_id.keys() == {document.id for document in gold}:
        found = [by_id[document.id] for document in gold]
    return [
        replace(ours, entities=_moved_entities(theirs, ours)) for theirs, ours in _paired(file, found, gold)
    ]


def _moved_entities(theirs: Document, gold: Document) -> list[Entity]:
    """Their entities on the gold text, which may be spaced differently."""
    if theirs.text == gold.text:
        return theirs.entities
    their_indices, gold_indices = _visible_indices(theirs.text), _visible_indices(gold.text)
    if [theirs.text[index] for index in their_indices] != [gold.text[index] for index in gold_indices]:
        raise InputError(
            f"{theirs.origin}: the text {excerpt(theirs.text)} is not that of {gold.location()}, "
            f"{excerpt(gold.text)}. {_REMEDY}"
        )
    entities = []
    for entity in theirs.entities:
        pairs = zip(their_indices, gold_indices, strict=True)
        indices = [index for their_index, index in pairs if entity.start <= their_index < entity.end]
        if not indices:
            raise InputError(f"{theirs.origin}: a {entity.label} span has no visible text. Remove it.")
        start, end = indices[0], indices[-1] + 1
        found = Entity(gold.text[start:end], entity.label, start, end, entity.score)
        # A word may begin or end in a joiner, which belongs to the entity.
        entities.append(fitted(found, gold.text, gold.token_offsets()) or found)
    return entities


def _visible_indices(text: str) -> list[int]:
    return [index for index, character in enumerate(text) if not INVISIBLE.fullmatch(character)]


def _paired(
    file: LoadedFile, submitted: Sequence[Any], gold: Sequence[Document]
) -> Iterator[tuple[Any, Document]]:
    """The counts are compared last, since the first sentence that differs says more."""
    yield from zip(submitted, gold, strict=False)
    if len(submitted) != len(gold):
        raise InputError(
            f"{file.name} has {len(submitted)} sentences, but the gold has {len(gold)}. {_REMEDY}"
        )


def _respell(submitted: Sequence[Document], gold: Sequence[Document], log: DataLog) -> None:
    spellings = sorted({entity.label for document in gold for entity in document.entities})
    for document in submitted:
        for entity in document.entities:
            label = match_label(entity.label, spellings) or entity.label
            if label.casefold() != entity.label.casefold():
                kind = "submitted label read as its synonym in the gold"
                log.note(kind, document.origin, f"{entity.label} as {label}")
            entity.label = label
