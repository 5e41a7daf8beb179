"""JSON Lines of text and character spans, which is also what `mlner predict` writes."""

from collections.abc import Sequence
from typing import Any

from mlner.document import Document
from mlner.files import DataLog, LoadedFile, Record, as_id, json_lines, json_objects, matching, value_of
from mlner.formats.spans.character_spans import read_entity, with_fitted_spans
from mlner.formats.tagged_rows import EMPTY_ROWS
from mlner_preprocessing import locate

SPAN_KEYS = ("entities", "spans", "ents", "labels", "label")
_OWN_KEYS = {"id", "text", "language", EMPTY_ROWS}


def read(file: LoadedFile) -> list[Document]:
    documents = []
    for line, record in json_objects(file):
        # Prodigy's verdict on the spans.
        if "spans" in record and "entities" not in record and record.get("answer") in ("reject", "ignore"):
            file.note("record that was rejected or ignored in labelling, left out", line)
        else:
            documents.append(read_record(record, file, line))
    return documents


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return json_lines(map(_record, documents))


def other_fields(record: Record, *used: str | None) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key.lower() not in _OWN_KEYS and key not in used}


def text_of(record: Record) -> Any:
    # Some releases of doccano put the text under "data".
    return value_of(record, "text", "data")


def rival_keys(record: Record) -> list[str]:
    """The other keys for spans in a record that has doccano's `label`. It exports all that was imported."""
    label = record.get("label")
    # A project with relations exports its spans as `entities`.
    if not isinstance(label, list) or "relations" in record or not all(map(_is_triple, label)):
        return []
    return [key for key in matching(record, SPAN_KEYS) if key != "label"]


def from_doccano(record: Record, file: LoadedFile) -> bool:
    # `predict --keep-all` carries `Comments` too, but its id is a string or null, written after a space.
    is_prediction = "language" in record and "id" in record and type(record["id"]) is not int
    is_export = not is_prediction and not isinstance(record.get("id"), str)
    return "Comments" in record and (is_export or file.text.startswith('{"id":"'))


def has_triples(record: Record) -> bool:
    label = record.get("label")
    return isinstance(label, list) and any(map(_is_triple, label))


def _is_triple(span: object) -> bool:
    return isinstance(span, list) and len(span) == 3


def read_record(
    record: Record, file: LoadedFile, line: int, *, in_utf16: bool = False, corrected: bool = False
) -> Document:
    """`corrected` says that the record is doccano's, whether or not it shows it."""
    text = text_of(record)
    if not isinstance(text, str):
        raise file.error(
            line,
            f'the record has no "text" string; its keys are {", ".join(record) or "none"}. '
            'Give "text" and "entities", or "tokens" and "tags".',
        )
    key = next(iter(matching(record, SPAN_KEYS)), None)
    if rivals := rival_keys(record):
        key = "label" if corrected or from_doccano(record, file) else key
        if key == "label" or record["label"] or "Comments" in record:
            file.note(f'record with two lists of spans, read from "{key}"', line)
            # Carried on, the other list would compete again in a converted file.
            record = {
                name: value for name, value in record.items() if name == key or name not in (*rivals, "label")
            }
    spans = None if key is None else record[key]
    if spans is None and key is not None:
        file.note("record whose entities are null, read as having none", line)
        spans = []
    if not isinstance(spans, list):
        raise file.error(
            line, 'the record has no "entities" list. Label the post, or give "entities": [] if it has none.'
        )
    tokens = _own_tokens(text, record.get("tokens"))
    document = Document(text, tokens=tokens, origin=file.origin(line))
    set_metadata(document, record, key, "tokens" if tokens else None, *matching(record, ["text", "data"])[:1])
    entities = [read_entity(span, text, file, line, in_utf16=in_utf16) for span in spans]
    return with_fitted_spans(document, entities, file.log)


def set_metadata(document: Document, record: Record, *used: str | None) -> None:
    """Take the id, the language and the other fields from a JSON record."""
    language = value_of(record, "language")
    document.id, document.fields = as_id(value_of(record, "id")), other_fields(record, *used) or None
    document.language = language if isinstance(language, str) else None


def _own_tokens(text: str, words: Any) -> list[tuple[int, int]] | None:
    if not isinstance(words, list) or not all(isinstance(word, str) and word for word in words):
        return None
    if "".join("".join(words).split()) != "".join(text.split()):
        return None
    try:
        return locate(text, words) or None
    except ValueError:
        return None


def _record(document: Document) -> Record:
    record = document.to_dict()
    # A corpus holds labels only. Names and keys follow from the catalogue of the day.
    for entity in record["entities"]:
        del entity["name"], entity["key"]
    if document.tokens is not None:
        record["tokens"] = document.words()
    return record | other_fields(document.fields or {}, *record)
