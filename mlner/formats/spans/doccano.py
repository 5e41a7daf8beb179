"""doccano's JSON Lines. Its spans have no text, and it may count an emoji as two, as JavaScript does."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import excerpt
from mlner.files import DataLog, LoadedFile, Record, json_lines, json_objects, value_of
from mlner.formats.spans import span_lines
from mlner.formats.spans.character_spans import fitted, from_utf16, offsets_of

_UTF16, _CODE_POINTS = "UTF-16 units", "code points"
_LAST_SINGLE_UNIT = "\uffff"
_MAY_HOLD_LABEL_LIST = re.compile(r'"label"\s*:\s*\[')
_MAY_HOLD_EMOJI = re.compile(r"[^\x00-\uffff]|\\u[dD]")


def check_whose_spans(file: LoadedFile) -> None:
    """Refuse a record that may be corrected predictions, or predictions on labelled posts."""
    if not _MAY_HOLD_LABEL_LIST.search(file.text):
        return
    for line, record in json_objects(file):
        may_be_export = "Comments" in record or (type(record.get("id")) is int and record.get("label"))
        rivals = span_lines.rival_keys(record) if may_be_export else []
        if rivals and not span_lines.from_doccano(record, file):
            raise file.error(
                line,
                f'the record has spans under both "{rivals[0]}" and doccano\'s "label". Say which to read: '
                f'mlner convert --from doccano for "label", or --from jsonl for "{rivals[0]}". '
                "In read_corpus, that is format=.",
            )


def counts_utf16(file: LoadedFile) -> bool:
    """Whether the file is doccano's, and has spans that are whole words only when read as UTF-16 units."""
    if not _MAY_HOLD_EMOJI.search(file.text):
        return False
    readings = [
        (line, record, _readings(record))
        for line, record in json_objects(file)
        if span_lines.from_doccano(record, file) or not span_lines.rival_keys(record)
    ]
    shown = {found[0] for _, _, found in readings if len(found) == 1}
    if len(shown) != 1:
        for line, record, found in readings:
            if len(found) > 1:
                raise file.error(
                    line,
                    f"the spans of {excerpt(span_lines.text_of(record))} fit both as UTF-16 offsets, "
                    "where an emoji counts as two, and as code points. Say which: mlner convert "
                    "--from doccano for UTF-16, or --from jsonl. In read_corpus, that is format=.",
                )
    return _UTF16 in shown


def read(file: LoadedFile) -> list[Document]:
    documents = []
    for line, record in json_objects(file):
        readings = _readings(record)
        # Spans that were imported, and never touched in doccano, keep their code points.
        in_utf16 = readings != [_CODE_POINTS]
        if readings and in_utf16:
            file.note(
                "record counted in UTF-16 units, moved to code points", line, span_lines.text_of(record)
            )
        documents.append(span_lines.read_record(record, file, line, in_utf16=in_utf16, corrected=True))
    return documents


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return json_lines(map(_record, documents))


def _record(document: Document) -> Record:
    def units(offset: int) -> int:
        return offset + sum(character > _LAST_SINGLE_UNIT for character in document.text[:offset])

    spans = [[units(entity.start), units(entity.end), entity.label] for entity in document.entities]
    return {"id": document.id, "text": document.text, "label": spans}


def _readings(record: Record) -> list[str]:
    """The ways of counting under which most spans are whole words. Empty if both give the same spans."""
    text = span_lines.text_of(record)
    given = list(_doccano_spans(record))
    if not given or not isinstance(text, str):
        return []
    moved = [(from_utf16(text, start), from_utf16(text, end)) for start, end in given]
    if moved == given:
        return []
    words = Document(text).token_offsets()

    def whole(spans: Iterable[tuple[int, int]]) -> int:
        """An exact fit counts for more than one with a space at its edge."""
        entities = [Entity(text[start:end], "", start, end) for start, end in spans if end <= len(text)]
        fits = [(fitted(entity, text, words), entity) for entity in entities]
        return sum((fit is not None) + (fit == entity) for fit, entity in fits)

    scores = {_CODE_POINTS: whole(given), _UTF16: whole(moved)}
    return [reading for reading, score in scores.items() if score == max(scores.values())]


def _doccano_spans(record: Record) -> Iterable[tuple[int, int]]:
    """doccano writes `"label": [[0, 3, "LOC"]]`, or `entities` with `start_offset` and `end_offset`."""
    for key in ["label"] if span_lines.rival_keys(record) else span_lines.SPAN_KEYS:
        spans: Any = value_of(record, key)
        for span in spans if isinstance(spans, list) else ():
            is_triple = isinstance(span, list) and key.startswith("label")
            if is_triple or (isinstance(span, dict) and "start_offset" in span and "text" not in span):
                start, end = offsets_of(span)
                if start is not None and end is not None:
                    yield start, end
