"""Labelled data as Python objects: dicts, tables, spaCy's pairs and lists of tags."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mlner.document import Document
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, LoadedFile, Record, json_lines, objects_in, value_of
from mlner.formats import token_lines
from mlner.formats.datasets import is_dataset
from mlner.formats.recognition import JSON_FORMATS, ONE_FILE_FORMATS, recognise

# Messages name a record as `records:3`, counted from 1.
_NAME = "records"
_SHAPES = '{"tokens": [...], "tags": [...]}, {"text": ..., "entities": [...]} or (text, {"entities": [...]})'


def is_record(item: object) -> bool:
    return isinstance(item, Mapping | tuple | list) and not is_dataset(item)


def holds_records(source: object) -> bool:
    """Whether `source` is a DataFrame, a dict of columns or one record, rather than a dict of splits."""
    if isinstance(source, Mapping):
        return value_of(source, "tokens", "words", "text") is not None
    return hasattr(source, "columns") and not is_dataset(source)


def records_in(source: Any) -> list[Record]:
    """The rows of something that `holds_records`."""
    if not holds_records(source):
        raise InputError(
            f"The dict has the keys {', '.join(map(str, source)) or 'none'}. "
            'Pass one split, as in data["train"], or a dict with "tokens" and "tags".'
        )
    if isinstance(source, Mapping):
        columns = _plain(source)
        first = value_of(columns, "tokens", "words")
        has_rows = isinstance(value_of(columns, "text"), list) or (first and isinstance(first[0], list))
        if not has_rows:
            return [columns]
    else:
        columns = {str(name): _plain(source[name].to_list()) for name in source.columns}
    if len({len(values) if isinstance(values, list) else None for values in columns.values()}) > 1:
        raise InputError(
            f"The columns {', '.join(columns)} differ in length. Give each a value for every post."
        )
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def read(
    items: Iterable[Any], log: DataLog, tag_names: Sequence[str] | None, format: str | None
) -> list[Document]:
    """Records are read as the lines of a JSON Lines file are, with the same repairs and errors."""
    records = [_record(item, number) for number, item in enumerate(items, 1)]
    file = LoadedFile(_NAME, json_lines(records), log)
    file.tag_names = tag_names
    reader = ONE_FILE_FORMATS[format if format in JSON_FORMATS else recognise(file, has_code_points=True)]
    documents: list[Document] = reader.read(file)
    return documents


def from_tags(
    sentences: Sequence[Any], gold: Sequence[Document] | None, name: str, log: DataLog, *, strict: bool
) -> list[Document]:
    """A Document for each list of tags: on the words of `gold`, or else on the numbers of the tokens."""
    if gold is None:
        words = [[str(index) for index in range(len(tags))] for tags in sentences]
    else:
        words = [post.words() for post in gold]
    records = [
        {"tokens": tokens, "tags": _plain(tags)} for tokens, tags in zip(words, sentences, strict=True)
    ]
    if any(type(tag) is int for record in records for tag in record["tags"]):
        raise InputError(f"The {name} tags are numbers. Give their names, such as B-PER.")
    file = LoadedFile(name, json_lines(records), log)
    file.strict = strict
    # A sentence with no tokens has no Document.
    found = iter(token_lines.read(file))
    documents = [next(found) if tokens else Document("") for tokens in words]
    if gold is None:
        return documents
    return [post.with_spans(tagged.spans()) for post, tagged in zip(gold, documents, strict=True)]


def _record(item: Any, number: int) -> Record:
    match _plain(item):
        case dict() as record:
            return record
        case [str() as text, dict() as annotations]:
            return {**annotations, "text": text}
        case [list() as tokens, list() as tags]:
            return {"tokens": tokens, "tags": tags}
        case [{"text": _}, *_] as sentence if sentence == objects_in(sentence):
            return token_lines.from_stanza(sentence)
    raise InputError(f"{_NAME}:{number}: {excerpt(str(item))} is no labelled post. Give {_SHAPES}.")


def _plain(value: Any) -> Any:
    """As JSON has it: lists for tuples and arrays, and text for a value such as a date."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)
