"""The names and sentences that an audit tries: the built-in ones, or the user's own."""

import csv
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from unicodedata import normalize

from mlner.errors import InputError
from mlner.files.corpus_file import CorpusFile, FilePath, excerpt
from mlner.files.repairs import Repairs
from mlner.pairs import BASE, known_pairs, languages_folder, pair_name
from mlner.pipeline.tagger import AUTO

Groups = Mapping[str, Iterable[str]] | FilePath
Templates = Iterable[str] | FilePath

SLOT = "{name}"
_BUILTIN_FILE = "audit.toml"
_ANY_SLOT = re.compile(r"\{\s*(name)?\s*\}", re.IGNORECASE)
_HEADINGS = {"name": {"name", "names", "full name"}, "group": {"group", "groups", "community"}}


class Name(NamedTuple):
    text: str
    group: str
    # "women" or "men", for the built-in names.
    gender: str = ""


def names_from(groups: Groups | None) -> list[Name]:
    if groups is None:
        return [
            Name(text, group, gender)
            for group, genders in _builtin(BASE)["groups"].items()
            for gender, texts in genders.items()
            for text in texts
        ]
    if isinstance(groups, str | os.PathLike):
        return _read_names(groups)
    remedy = 'Give a list of names for each group, as in {"Odia": ["Sasmita Behera"]}.'
    if not isinstance(groups, Mapping) or not groups:
        raise InputError(f"There are no groups of names. {remedy}")
    names = []
    for group, given in groups.items():
        texts = [] if isinstance(given, str) else list(given)
        if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
            raise InputError(f"The group {group!r} is not a list of names. {remedy}")
        names += [Name(text.strip(), group) for text in texts]
    return names


def templates_from(templates: Templates) -> list[str]:
    if isinstance(templates, str) and SLOT in templates:
        templates = [templates]
    if isinstance(templates, str | os.PathLike):
        file = CorpusFile.open(templates, Repairs())
        source, lines = file.name, {file.origin(number): line for number, line in enumerate(file.lines, 1)}
    else:
        source, lines = "The list", {f"Template {number}": line for number, line in enumerate(templates, 1)}
    remedy = f'Write each as a sentence with {SLOT} once, such as "mera naam {SLOT} hai".'
    found = []
    for origin, line in lines.items():
        template, slots = _ANY_SLOT.subn(SLOT, " ".join(line.split()))
        if slots == 1:
            found.append(template)
        elif template and not template.startswith("# "):
            raise InputError(f"{origin}: {excerpt(template)} has {slots} places for a name. {remedy}")
    if not found:
        raise InputError(f"{source} has no templates. {remedy}")
    return list(dict.fromkeys(found))


def builtin_templates(language: str) -> dict[str, str]:
    """Each template with its pair: every pair's for `auto`, and English for a language with none."""
    pairs = known_pairs() if language == AUTO else [pair_name(language)]
    own = [pair for pair in pairs if pair in template_pairs()]
    return {
        template: "en" if pair == BASE else pair
        for pair in own or [BASE]
        for template in templates_from(_builtin(pair).get("templates", []))
    }


def template_pairs() -> list[str]:
    return [pair for pair in known_pairs() if (languages_folder() / pair / _BUILTIN_FILE).is_file()]


def _builtin(folder: str) -> dict[str, Any]:
    path = languages_folder() / folder / _BUILTIN_FILE
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}. Mend the TOML there.") from None


def _read_names(path: FilePath) -> list[Name]:
    file = CorpusFile.open(path, Repairs())
    remedy = "Start the file with the line name,group and put a name and its group on each line."
    # The header says which column is which: nothing else tells a name from a group.
    for header_line, line in enumerate(file.lines, 1):  # noqa: B007
        separator = max(",;\t|", key=line.count)
        header = [cell.strip(" \"'\xa0").lower() for cell in line.split(separator)]
        columns = [
            place for words in _HEADINGS.values() for place, cell in enumerate(header) if cell in words
        ]
        if len(columns) == 2 and all(words & set(header) for words in _HEADINGS.values()):
            break
    else:
        raise InputError(f"{file.name} has no header with the columns name and group. {remedy}")
    for number, line in enumerate(file.lines[: header_line - 1], 1):
        if line.strip(f"{separator} "):
            file.note("line above the header, left out", number, line)
    names = []
    spellings: dict[str, str] = {}
    for number, line in enumerate(file.lines[header_line:], header_line + 1):
        try:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise file.error(number, f"{error}. {remedy}") from None
        cells = [" ".join(cell.split()) for cell in row]
        if not any(cells) or line.startswith("# ") or [cell.lower() for cell in cells] == header:
            continue
        text, group = (cells[place] if place < len(cells) else "" for place in columns)
        if not text or not group or any(cells[len(header) :]):
            raise file.error(
                number,
                f"{excerpt(line)} is not one name and one group. Give both, and quote any {separator!r}.",
            )
        names.append(Name(text, spellings.setdefault(normalize("NFKC", group).casefold(), group)))
    if not names:
        raise InputError(f"{file.name} has no names. {remedy}")
    file.repairs.warn()
    return names
