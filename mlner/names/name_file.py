"""A file of names and their labels: TSV or CSV, with or without a header."""

import re
from collections.abc import Collection

from mlner.errors import InputError, excerpt
from mlner.files import FilePath, load_text, read_header, read_rows
from mlner.tags import SHIPPED_LABELS, match_label

_NAME_COLUMNS = ("name", "names", "entityname", "entity", "text", "term", "phrase", "pattern")
_LABEL_COLUMNS = ("label", "labels", "type", "entitytype", "tag", "category", "class")
_REMEDY = "Put a name and its label on each line, such as: Amul,ORG"


def read_names(path: FilePath, labels: Collection[str] = ()) -> dict[str, str]:
    """Each name's label, spelt as in `labels` if it is one of those: `person` for PER is no new type."""
    file = load_text(path)
    stream = file.stream()
    header = read_header(stream, _NAME_COLUMNS, _LABEL_COLUMNS)
    rows = {number: [*cells, ""] for number, cells in read_rows(stream, header) if cells}
    name_at, label_at = header.column(_NAME_COLUMNS), header.column(_LABEL_COLUMNS)
    if name_at is None or label_at is None:
        labels_first = sum(bool(match_label(cells[0], SHIPPED_LABELS)) for cells in rows.values())
        name_at, label_at = (1, 0) if 2 * labels_first > len(rows) else (0, 1)
    names: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for number, cells in rows.items():
        name, label = cells[name_at], cells[label_at]
        if not label and re.match(r"#(?!\w)|sep=", name):
            continue
        if not name or not label:
            missing = "label" if name else "name"
            raise file.error(number, f"{excerpt(file.lines[number - 1])} has no {missing}. {_REMEDY}")
        label = spellings.setdefault(label.lower(), match_label(label, labels) or label)
        if names.setdefault(name, label) != label:
            file.note("name listed again with another label, which is ignored", number, name)
    if not names:
        raise InputError(f"{file.name} lists no names. {_REMEDY}")
    file.log.warn()
    return names
