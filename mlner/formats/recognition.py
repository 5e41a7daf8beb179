"""The labelled formats, and which of them a file has or an output's name implies."""

import re
from pathlib import Path

from mlner.document import Document
from mlner.errors import InputError, option
from mlner.files import LoadedFile, json_objects, suffix_of
from mlner.formats import cmee_il, conll, conllu, iecsil, token_lines, word_table
from mlner.formats.spans import doccano, label_studio, span_lines

CMEE_IL = "cmee-il"
ONE_FILE_FORMATS = {
    "conll": conll,
    "conllu": conllu,
    "iecsil": iecsil,
    "csv": word_table,
    "jsonl": span_lines,
    "tokens": token_lines,
    "label-studio": label_studio,
    "doccano": doccano,
}
JSON_FORMATS = ("jsonl", "tokens", "label-studio", "doccano")
FORMATS = (*ONE_FILE_FORMATS, CMEE_IL)
_JSON_START = re.compile(r"""\s*(?:\[\s*){0,2}\{\s*(?:["'][^\n]*:|\})|\s*\[\s*\]\s*\Z""")
_JSON_LINE = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_BY_SUFFIX = {
    **dict.fromkeys((".conll", ".tsv", ".txt", ".bio", ".iob"), "conll"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".conllu": "conllu",
    ".csv": "csv",
    ".json": "label-studio",
}


def is_json(file: LoadedFile) -> bool:
    # The second test lets a file whose first line is broken get the JSON error.
    return bool(_JSON_START.match(file.text)) or any(map(_JSON_LINE.match, file.lines[:10]))


def recognise(file: LoadedFile, *, has_code_points: bool = False) -> str:
    """`has_code_points` says that the offsets are Python's."""
    if not file.text.strip():
        raise InputError(f"{file.name} is empty. Give a file of labelled posts.")
    if is_json(file):
        _, first = next(json_objects(file), (0, {}))
        if label_studio.recognises(first):
            return "label-studio"
        if token_lines.recognises(first) or token_lines.is_stanza(file):
            return "tokens"
        doccano.check_whose_spans(file)
        return "doccano" if not has_code_points and doccano.counts_utf16(file) else "jsonl"
    if label_studio.is_table(file):
        raise InputError(f"{file.name} is Label Studio's CSV or TSV export. Export the project as JSON.")
    if conllu.recognises(file):
        return "conllu"
    if iecsil.recognises(file):
        return "iecsil"
    if cmee_il.holds_annotations(file):
        return CMEE_IL
    if word_table.recognises(file):
        return "csv"
    return CMEE_IL if cmee_il.holds_tweets(file) else "conll"


def read_file(file: LoadedFile, format: str) -> list[Document]:
    documents: list[Document] = ONE_FILE_FORMATS[format].read(file)
    if not documents:
        raise InputError(f"{file.name} holds no labelled posts. Give a file that has some.")
    return documents


def format_for(path: Path, default: str | None = None) -> str:
    """The format that an output's name implies, or else `default`."""
    suffix = suffix_of(path)
    if suffix not in _BY_SUFFIX and default:
        return default
    if suffix not in _BY_SUFFIX:
        raise InputError(
            f"The name {path.name} does not say which format to write. "
            f"Give one with {option('format')}: {', '.join(FORMATS)}."
        )
    return _BY_SUFFIX[suffix]
