"""The user's names, labels and aliases, from a TSV or CSV file or from Python."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mlner.errors import InputError, excerpt
from mlner.files import FilePath, Header, load_text, matching, read_header, read_rows, value_of
from mlner.tags import SHIPPED_LABELS, match_label

_NAME_COLUMNS = (
    "name",
    "names",
    "entityname",
    "entity",
    "text",
    "term",
    "phrase",
    "pattern",
    "brand",
    "keyword",
)
_LABEL_COLUMNS = ("label", "labels", "type", "entitytype", "tag", "category", "class", "kind")
_ALIAS_COLUMNS = ("aliases", "alias", "synonyms", "variants", "spellings", "nicknames", "alsoknownas", "aka")
_USUAL_LABELS = (
    "BRAND", "COMPANY", "COMPETITOR", "BANK", "APP", "PARTY", "TEAM", "PLAYER", "ACTOR", "POLITICIAN", "CITY",
    "STATE", "DISTRICT", "COUNTRY", "FILM", "MOVIE", "SHOW", "DISH", "FOOD", "SCHEME", "MISC",
)  # fmt: skip
_REMEDY = "Put a name and its label on each line, such as: Amul,ORG"
_HEADER_REMEDY = "Put the header name,label,aliases above the columns, in their order"
_PYTHON_REMEDY = 'Give each name a label, as in {"Amul": "ORG"} or {"Amul": ("ORG", ["@Amul_Coop"])}'


class ListedName(NamedTuple):
    name: str
    label: str
    aliases: tuple[str, ...] = ()


def read_names(path: FilePath, labels: Collection[str] = ()) -> list[ListedName]:
    """Each label is spelt as in `labels` if it is one of those: `person` for PER is no new type."""
    file = load_text(path)
    stream = file.stream()
    header = read_header(stream, _NAME_COLUMNS, _LABEL_COLUMNS)
    rows = {number: [*cells, "", ""] for number, cells in read_rows(stream, header) if cells}
    rows = {
        number: cells for number, cells in rows.items() if cells[1] or not re.match(r"#(?!\w)|sep=", cells[0])
    }
    name_at, label_at, aliases_at = _columns(file.name, header, list(rows.values()))
    names: dict[str, ListedName] = {}
    spellings: dict[str, str] = {}
    for number, cells in rows.items():
        name, label = cells[name_at], cells[label_at]
        if not name or not label:
            missing = "label" if name else "name"
            raise file.error(number, f"{excerpt(file.lines[number - 1])} has no {missing}. {_REMEDY}")
        label = spellings.setdefault(label.lower(), match_label(label, labels) or label)
        first = names.get(name, ListedName(name, label))
        if first.label != label:
            file.note("name listed again with another label, which is ignored", number, name)
        if aliases_at is None and not header.names and cells[2]:
            file.note("third column left out, as no header names it `aliases`", number, cells[2])
        aliases = () if aliases_at is None else _aliases(cells[aliases_at])
        names[name] = first._replace(aliases=first.aliases + aliases)
    if not names:
        raise InputError(f"{file.name} lists no names. {_REMEDY}")
    file.log.warn()
    return list(names.values())


def listed_names(names: Any) -> list[ListedName]:
    """From a mapping by name, or from rows: dicts, tuples, or a pandas or polars frame."""
    if isinstance(names, Mapping):
        return [_listed(name, *_label_and_aliases(value)) for name, value in names.items()]
    if hasattr(names, "columns"):
        names = [
            dict(zip(names.columns, row, strict=True))
            for row in zip(*(names[c] for c in names.columns), strict=True)
        ]
    if not isinstance(names, Iterable):
        raise InputError(f"names cannot be {type(names).__name__}. {_PYTHON_REMEDY}.")
    return list(map(_listed_row, names))


def _columns(file: str, header: Header, rows: Sequence[Sequence[str]]) -> tuple[int, int, int | None]:
    """Where the name, label and aliases are."""
    name_at, label_at = header.column(_NAME_COLUMNS), header.column(_LABEL_COLUMNS)
    if name_at is not None and label_at is not None:
        return name_at, label_at, header.column(_ALIAS_COLUMNS)
    columns = [[cells[at] for cells in rows] for at in range(3)]
    first_row = [cell for cell in rows[0] if cell] if rows else []
    if len(rows) > 1 and matching(first_row, (*_NAME_COLUMNS[:4], *_LABEL_COLUMNS[:4], *_ALIAS_COLUMNS)):
        raise InputError(f"{file}: the header has no `name` or no `label` column. {_HEADER_REMEDY}.")
    if any(2 * sum(map(str.isdigit, column)) >= len(rows) > 1 for column in columns[:2]) and any(columns[2]):
        raise InputError(f"{file}: a column holds numbers, and no header names the others. {_HEADER_REMEDY}.")
    first, second = map(_likeness_to_labels, columns[:2])
    aliases_at = 2 if any("|" in cell or cell.startswith(("@", "#")) for cell in columns[2]) else None
    return (1, 0, aliases_at) if first > second else (0, 1, aliases_at)


def _likeness_to_labels(column: Sequence[str]) -> tuple[bool, bool]:
    """Most are types that mlner has; or else, one is a common word for a type."""
    shipped = sum(bool(match_label(cell, SHIPPED_LABELS)) for cell in column)
    return 2 * shipped > len(column), any(cell.upper() in _USUAL_LABELS for cell in column)


def _aliases(value: Any) -> tuple[str, ...]:
    # NaN, an empty cell of a frame, differs from itself.
    if value is None or (isinstance(value, float) and value != value):
        return ()
    aliases = value.split("|") if isinstance(value, str) else value
    if not isinstance(aliases, Iterable) or not all(isinstance(alias, str) for alias in list(aliases)):
        raise InputError(f"The aliases {value!r} are not texts. {_PYTHON_REMEDY}.")
    return tuple(alias.strip() for alias in aliases if alias.strip())


def _label_and_aliases(value: Any) -> Sequence[Any]:
    if isinstance(value, Mapping):
        return value_of(value, *_LABEL_COLUMNS), value_of(value, *_ALIAS_COLUMNS)
    return value if isinstance(value, tuple) and len(value) == 2 else (value,)


def _listed_row(row: Any) -> ListedName:
    if isinstance(row, Mapping):
        return _listed(value_of(row, *_NAME_COLUMNS), *_label_and_aliases(row))
    if isinstance(row, list | tuple) and len(row) in (2, 3):
        return _listed(*row)
    return _listed(row, None)


def _listed(name: Any, label: Any, aliases: Any = None) -> ListedName:
    if not isinstance(name, str) or not isinstance(label, str) or not label.strip():
        raise InputError(f"The name list has {name!r}: {label!r}. {_PYTHON_REMEDY}.")
    return ListedName(name, label, _aliases(aliases))
