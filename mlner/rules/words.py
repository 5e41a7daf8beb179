"""The words of the rules: the `[rules]` tables under `languages/`, as one table of every form."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import regex

from mlner.errors import InputError
from mlner.pairs import BASE, SETTINGS_FILE, known_pairs, languages_folder, pair_settings, read_settings
from mlner_preprocessing import unicode_form

WordLists = Mapping[str, list[str]]

# The role of a form that has a case ending, which nothing may follow within an entity.
INFLECTED = "inflected"
_TAKE_ENDINGS = (
    "scales", "digit_scales", "percent", "currency_signs", "currencies", "clock", "half_days", "months",
    "short_months", "weekdays", "date_words",
)  # fmt: skip
LISTS = (
    *_TAKE_ENDINGS, "numbers", "unsure_numbers", "tens", "fractions", "glued_scales", "ordinals", "day_parts",
    "durations", "time_zones", "unsure_months", "short_weekdays", "date_links", "endings", "stem_ends",
)  # fmt: skip
# Digits in thousands or lakhs, other digits, a run of letters, or any one character.
PIECE = regex.compile(r"\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?!\d)(?:\.\d++)?|\d++(?:[.:]\d++)*+|[\p{L}\p{M}]++|\S")
# Joiners carry no sound, and a Malayalam chillu is also typed as its consonant with a virama.
_SAME_SOUND = {
    "\u200c": "",
    "\u200d": "",
    "’": "'",
    "–": "-",
    "ൺ": "ണ്",
    "ൻ": "ന്",
    "ർ": "ര്",
    "ൽ": "ല്",
    "ൾ": "ള്",
}
_RESPELT = re.compile(f"[{''.join(_SAME_SOUND)}\\d]")


@dataclass(frozen=True, eq=False)
class RuleWords:
    # Each form, folded and without spaces, and the lists that it is in.
    roles: Mapping[str, frozenset[str]]
    # The first pieces of forms that have several, such as the `p` of `p.m.`, and the most that follow.
    phrase_starts: Mapping[str, int]


def fold(word: str) -> str:
    """Lower case, with ASCII digits and one encoding for each letter."""
    if word.isascii():
        return word.lower()
    return _RESPELT.sub(_respell, unicode_form("NFKC", word)).lower()


def _respell(found: re.Match[str]) -> str:
    if found[0] in _SAME_SOUND:
        return _SAME_SOUND[found[0]]
    return str(unicodedata.decimal(found[0]))


@lru_cache(maxsize=32)
def rule_words(language: str, guessed: bool) -> RuleWords:
    """English and the language's own words; the other pairs' too, if the language is only `guessed`."""
    own = _words_of(language, foreign=False)
    roles, phrase_starts = dict(own.roles), dict(own.phrase_starts)
    for pair in known_pairs() if guessed else ():
        if pair == language:
            continue
        other = _words_of(pair, foreign=True)
        shared = {form: roles[form] | other.roles[form] for form in roles.keys() & other.roles.keys()}
        roles.update(other.roles)
        roles.update(shared)
        for first, count in other.phrase_starts.items():
            phrase_starts[first] = max(count, phrase_starts.get(first, 0))
    return RuleWords(roles, phrase_starts)


@lru_cache(maxsize=64)
def _words_of(pair: str, *, foreign: bool) -> RuleWords:
    if foreign:
        # Another pair's number may be an ordinary word here, so it needs a unit after it.
        words = _words_of(pair, foreign=False)
        numbers = {form: names for form, names in words.roles.items() if "numbers" in names}
        unsure = {form: names - {"numbers"} | {"unsure_numbers"} for form, names in numbers.items()}
        return RuleWords({**words.roles, **unsure}, words.phrase_starts)
    own = _checked(pair_settings(pair), languages_folder() / pair / SETTINGS_FILE)
    lists = {name: [*map(fold, _english().get(name, []) + own.get(name, []))] for name in LISTS}
    roles: dict[str, frozenset[str]] = {}
    phrase_starts: dict[str, int] = {}

    def add(forms: set[str], *names: str) -> None:
        shared = {form: roles[form].union(names) for form in forms & roles.keys()}
        roles.update(dict.fromkeys(forms, frozenset(names)) | shared)

    for name, listed in lists.items():
        phrases = list(map(PIECE.findall, listed))
        add(set(map("".join, phrases)), name)
        for first, *rest in phrases:
            if rest:
                phrase_starts[first] = max(len(rest), phrase_starts.get(first, 0))
    all_listed = {word for listed in lists.values() for word in listed}
    for name in _TAKE_ENDINGS:
        add(set(_inflections(lists[name], lists)) - all_listed, name, INFLECTED)
    return RuleWords(roles, phrase_starts)


def _inflections(words: list[str], lists: WordLists) -> Iterator[str]:
    for word in words:
        stems = [word, *(word.removesuffix(end) for end in lists["stem_ends"] if word.endswith(end))]
        yield from (stem + ending for stem in stems if stem for ending in lists["endings"])


@cache
def _english() -> WordLists:
    return _checked(read_settings(BASE, "rules.toml"), languages_folder() / BASE / "rules.toml")


def _checked(settings: Mapping[str, Any], path: Path) -> WordLists:
    lists = settings.get("rules", {})
    for name, words in lists.items():
        if name not in LISTS:
            raise InputError(f"{path}: [rules] has no list named {name!r}. Use: {', '.join(sorted(LISTS))}.")
        if not isinstance(words, list) or not all(
            isinstance(word, str) and fold(word).strip() for word in words
        ):
            raise InputError(f'{path}: rules.{name} is not a list of words. Write {name} = ["word", ...].')
    return lists
