"""Labelled files in any format to Documents, and back."""

import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from mlner.document import Document, label_counts
from mlner.errors import InputError, choose, excerpt, option
from mlner.files import (
    PARQUET,
    ZIP,
    BinaryFile,
    DataLog,
    FilePath,
    LoadedFile,
    ParquetTable,
    Repair,
    check_output,
    expanded,
    library_errors,
    load,
    load_text,
    open_binary,
    open_zip,
    write_file,
)
from mlner.formats import cmee_il, datasets, in_memory
from mlner.formats.recognition import CMEE_IL, FORMATS, ONE_FILE_FORMATS, format_for, read_file, recognise
from mlner.tags import SCHEMES

Source = FilePath | Iterable[FilePath | Document | Mapping[str, Any] | Sequence[Any]]


def read_corpus(
    source: Source, *, format: str | None = None, tag_names: Sequence[str] | None = None
) -> list[Document]:
    """Read labelled files as a list of Documents: `read_corpus(["first.conll", "second.jsonl.gz"])`.

    `source` is a path, a Hugging Face Dataset or a DataFrame, or a list of paths, Datasets, Documents, dicts
    such as `{"tokens": [...], "tags": [...]}` or spaCy's `(text, {"entities": [...]})` pairs.
    `format`, one of `FORMATS`, is recognised unless given. `tag_names` name integer tags, in order.
    Repairs are counted in one DataWarning, and anything else that is invalid raises InputError.
    """
    documents, repairs = read_with_repairs(source, format=format, tag_names=tag_names)
    DataLog(repairs=repairs).warn()
    return documents


def read_with_repairs(
    source: Source, *, format: str | None = None, tag_names: Sequence[str] | None = None
) -> tuple[list[Document], list[Repair]]:
    """Like `read_corpus`, but returns every repair with its line, and does not warn."""
    format = format and choose("format", format, FORMATS)
    log = DataLog()
    documents: list[Document] = []
    from_files: list[Document] = []
    paired: list[LoadedFile] = []
    names = tag_names.split(",") if isinstance(tag_names, str) else list(tag_names or ())
    for item in _items(source):
        if isinstance(item, Document):
            documents.append(item)
            continue
        if in_memory.is_record(item):
            found = in_memory.read(item, log, names, format)
            documents += found
            from_files += found
            continue
        file = _load(item, log)
        if names:
            if file.tag_names not in (None, names):
                raise InputError(f"{file.name} names its own tags. Leave out {option('tag_names')}.")
            file.tag_names = names
        name = format or recognise(file)
        if name == CMEE_IL:
            paired.append(file)
        else:
            found = read_file(file, name)
            documents += found
            from_files += found
    tweets = cmee_il.read(paired) if paired else []
    _join_spellings(from_files + tweets, log)
    return documents + tweets, log.repairs


def _items(source: Any) -> Iterator[Any]:
    """Each path, Dataset and Document, and each run of records as one list."""
    if isinstance(source, Mapping) or in_memory.holds_records(source):
        source = in_memory.records_in(source)
    elif isinstance(source, str | os.PathLike | Document) or datasets.is_dataset(source):
        source = [source]
    for are_records, group in groupby(source, in_memory.is_record):
        items = list(group)
        yield from [items] if are_records else items


def _load(item: object, log: DataLog) -> LoadedFile:
    if datasets.is_dataset(item):
        return datasets.from_dataset(item, log)
    if not isinstance(item, str | os.PathLike):
        raise InputError(f"A corpus is made of paths, Documents or records, but got a {type(item).__name__}.")
    with open_binary(item) as binary:
        if binary.container == PARQUET:
            return datasets.from_parquet(ParquetTable(binary.content, binary.name), log)
        return _only_member(binary, log) if binary.container == ZIP else load(binary, log)


def _only_member(binary: BinaryFile, log: DataLog) -> LoadedFile:
    """It goes by the archive's name, which keeps the archive from being overwritten."""
    with open_zip(binary.content, binary.name) as archive:
        # macOS adds hidden files to an archive.
        members = [
            item
            for item in archive.infolist()
            if item.file_size and not Path(item.filename).name.startswith(".")
        ]
        if not members:
            raise InputError(f"{binary.name} is empty. Give a file of labelled posts.")
        if len(members) > 1:
            names = excerpt(", ".join(item.filename for item in members))
            raise InputError(
                f"{binary.name} holds {len(members)} files: {names}. "
                "doccano exports one for each user, and their labels for a post may differ. "
                "Unpack it, and name the files to read."
            )
        with library_errors(binary.name, "a zip archive"):
            content = archive.open(members[0])
        return load_text(binary.name, log, content=content)


def write_corpus(
    documents: Iterable[Document],
    path: FilePath,
    *,
    format: str | None = None,
    scheme: str = "BIO",
    overwrite: bool = False,
    inputs: Iterable[FilePath] = (),
) -> list[Path]:
    """Write labelled Documents and return the paths written: `write_corpus(documents, "train.conll")`.

    `format` is one of `FORMATS`, by default the one that `path` implies; `scheme` is the tag scheme. Raises
    InputError if the file exists without `overwrite`, is one of `inputs`, or is a document's source.
    """
    documents, path = list(documents), expanded(path)
    format = choose("format", format, FORMATS) if format else format_for(path)
    protected = {*inputs, *(document.origin.file for document in documents if document.origin)}
    paths = [path]
    if format == CMEE_IL:
        stem, dot, suffixes = path.name.partition(".")
        paths.append(path.with_name(f"{stem}.annotations{dot}{suffixes}"))
    for output in paths:
        check_output(output, inputs=protected, overwrite=overwrite)
    texts = cmee_il.write(documents) if format == CMEE_IL else [corpus_text(documents, format, scheme)]
    for output, text in zip(paths, texts, strict=True):
        write_file(output, text)
    return paths


def corpus_text(documents: Sequence[Document], format: str, scheme: str = "BIO") -> str:
    format = choose("format", format, FORMATS)
    if format == CMEE_IL:
        raise InputError(f"The cmee-il format is two files. Name the first with {option('output')}.")
    log = DataLog()
    text: str = ONE_FILE_FORMATS[format].write(documents, choose("tag scheme", scheme, SCHEMES), log)
    log.warn()
    return text


def _label_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".,;")


def _join_spellings(documents: Sequence[Document], log: DataLog) -> None:
    counts = label_counts(documents)
    commonest = {_label_key(label): label for label, _ in reversed(counts.most_common())}
    for document in documents:
        for entity in document.entities:
            if (label := commonest[_label_key(entity.label)]) != entity.label:
                kind = "label in another letter case or form, read as the commoner spelling"
                log.note(kind, document.origin, f"{entity.label} as {label}")
                entity.label = label
