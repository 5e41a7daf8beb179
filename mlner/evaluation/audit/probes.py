"""The names and sentences that an audit tries: the built-in ones, or the user's own."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from unicodedata import normalize

from mlner.errors import InputError, excerpt
from mlner.files import FilePath, load_text, read_header, read_rows
from mlner.pairs import BASE, known_pairs, languages_folder, pair_name, read_settings
from mlner.pipeline.tagger import AUTO

Groups = Mapping[str, Iterable[str]] | FilePath
Templates = Iterable[str] | FilePath

SLOT = "{name}"
_BUILTIN_FILE = "audit.toml"
_ANY_SLOT = re.compile(r"\{\s*(name)?\s*\}", re.IGNORECASE)
_NAME_COLUMNS, _GROUP_COLUMNS = ("name", "names", "full name"), ("group", "groups", "community")


class Name(NamedTuple):
    text: str
    group: str
    # "women" or "men", for the built-in names.
    gender: str = ""


def names_from(groups: Groups | None) -> list[Name]:
    if groups is None:
        return [
            Name(text, group, gender)
            for group, genders in read_settings(BASE, _BUILTIN_FILE)["groups"].items()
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
        file = load_text(templates)
        source, line_prefix, templates = file.name, f"{file.name}:", file.lines
    else:
        source, line_prefix = "The list", "Template "
    remedy = f'Write each as a sentence with {SLOT} once, such as "mera naam {SLOT} hai".'
    found = []
    for number, line in enumerate(templates, 1):
        template, slots = _ANY_SLOT.subn(SLOT, " ".join(line.split()))
        if slots == 1:
            found.append(template)
        elif template and not template.startswith("# "):
            raise InputError(
                f"{line_prefix}{number}: {excerpt(template)} has {slots} slots for a name. {remedy}"
            )
    if not found:
        raise InputError(f"{source} has no templates. {remedy}")
    return list(dict.fromkeys(found))


def builtin_templates(language: str) -> dict[str, str]:
    """Each template with its pair: every pair's for `auto`, and English for a language with none."""
    pairs = known_pairs() if language == AUTO else [pair_name(language)]
    own = [pair for pair in pairs if pair in template_pairs()]
    return {
        template: pair
        for pair in own or ["en"]
        for template in templates_from(read_settings(pair, _BUILTIN_FILE).get("templates", []))
    }


def template_pairs() -> list[str]:
    return [pair for pair in known_pairs() if (languages_folder() / pair / _BUILTIN_FILE).is_file()]


def _read_names(path: FilePath) -> list[Name]:
    file = load_text(path).stream()
    remedy = "Start the file with the line name,group and put a name and its group on each line."
    header = read_header(file, _NAME_COLUMNS, _GROUP_COLUMNS)
    name_at, group_at = header.column(_NAME_COLUMNS), header.column(_GROUP_COLUMNS)
    if name_at is None or group_at is None:
        raise InputError(f"{file.name} has no header with the columns name and group. {remedy}")
    names = []
    spellings: dict[str, str] = {}
    for number, cells in read_rows(file, header):
        if cells and not cells[0].startswith("# "):
            text, group = " ".join(cells[name_at].split()), " ".join(cells[group_at].split())
            if not text or not group:
                raise file.error(
                    number, f"{excerpt(text or group)} is not one name and one group. Give both."
                )
            names.append(Name(text, spellings.setdefault(normalize("NFKC", group).casefold(), group)))
    if not names:
        raise InputError(f"{file.name} has no names. {remedy}")
    file.log.warn()
    return names
