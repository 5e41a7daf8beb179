"""A file of names and their labels: TSV or CSV, with or without a header."""

import csv
import os
from collections import Counter
from collections.abc import Collection

from mlner.errors import InputError
from mlner.files.corpus_file import CorpusFile, excerpt
from mlner.files.repairs import Repairs
from mlner.formats.label_spellings import spelling_among
from mlner.sources.post_fields import matching

_SEPARATORS = "\t,;|"
_NAME_COLUMNS = ("name", "names", "entityname", "entity", "text", "term", "phrase", "pattern")
_LABEL_COLUMNS = ("label", "labels", "type", "entitytype", "tag", "category", "class")
_USUAL_LABELS = ("PER", "ORG", "LOC", "WORK", "EVENT", "PRODUCT")
_LINES_SEARCHED = 30
_EXAMPLE = "Put a name and its label on each line, such as: Amul,ORG"


def read_names(path: str | os.PathLike[str], labels: Collection[str] = ()) -> dict[str, str]:
    """Each name's label, spelt as in `labels` if it is one of those: `person` for PER is no new type."""
    file = CorpusFile.open(path, Repairs())
    lines = {number: line for number, line in enumerate(file.lines, 1) if line.strip(f'{_SEPARATORS} "')}
    separator = max(_SEPARATORS, key=lambda separator: sum(separator in line for line in lines.values()))
    rows = {number: _cells(line, separator) for number, line in lines.items() if not line.startswith("sep=")}
    header_line, name_column, label_column = _find_header(rows)
    rows = {n: cells for n, cells in rows.items() if n > header_line and cells != rows.get(header_line)}
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    usual_width = max(widths, key=lambda width: (widths[width], -width), default=0)
    if header_line:
        usual_width = len(_cells(lines[header_line], separator))
    names: dict[str, str] = {}
    spelt: dict[str, str] = {}
    for number, cells in rows.items():
        name, label = (cells[column] if column < len(cells) else "" for column in (name_column, label_column))
        if not label and name.startswith("#") and not name[1:2].isalnum():
            continue
        if not name or not label:
            missing = "label" if name else "name"
            raise file.error(number, f"{excerpt(lines[number])} has no {missing}. {_EXAMPLE}")
        if separator != "\t" and any(cells[usual_width:]):
            raise file.error(
                number,
                f"{excerpt(lines[number])} has too many cells. Put a name with {separator!r} in quotes.",
            )
        label = spelt.setdefault(label.lower(), spelling_among(label, labels) or label)
        if names.setdefault(name, label) != label:
            file.note("name listed again with another label, which is ignored", number, name)
    if not names:
        raise InputError(f"{file.name} lists no names. {_EXAMPLE}")
    file.repairs.warn()
    return names


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # Quotation marks that are part of the name, as in "Karate" Mani.
        cells = line.split(separator)
    return [cell.strip() for cell in cells]


def _find_header(rows: dict[int, list[str]]) -> tuple[int, int, int]:
    """The header's line, or 0, and the places of the name and the label."""
    for number, cells in list(rows.items())[:_LINES_SEARCHED]:
        names, labels = matching(cells, _NAME_COLUMNS), matching(cells, _LABEL_COLUMNS)
        if names and labels:
            return number, cells.index(names[0]), cells.index(labels[0])
    firsts = [cells[0] for cells in rows.values()][:_LINES_SEARCHED]
    label_first = 2 * sum(bool(spelling_among(cell, _USUAL_LABELS)) for cell in firsts) > len(firsts)
    return (0, 1, 0) if label_first else (0, 0, 1)
