"""The words of the rules: the `[rules]` tables under `languages/`, as one table of every form."""

import unicodedata
from collections import defaultdict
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
_DIGIT = regex.compile(r"[^\D0-9]")
# Joiners carry no sound, and a Malayalam chillu is also typed as its consonant with a virama.
_SAME_SOUND = str.maketrans(
    {"\u200c": "", "\u200d": "", "’": "'", "–": "-", "ൺ": "ണ്", "ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ൾ": "ള്"}
)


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
    word = unicode_form("NFKC", word).translate(_SAME_SOUND).lower()
    return _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), word)


@lru_cache(maxsize=32)
def rule_words(language: str, guessed: bool) -> RuleWords:
    """English and the language's own words; the other pairs' too, if the language is only `guessed`."""
    roles: defaultdict[str, set[str]] = defaultdict(set)
    phrase_starts: dict[str, int] = {}
    for pair in dict.fromkeys([language, *(known_pairs() if guessed else ())]):
        own = _checked(pair_settings(pair), languages_folder() / pair / SETTINGS_FILE)
        lists = {name: [*map(fold, _english().get(name, []) + own.get(name, []))] for name in LISTS}
        if pair != language:
            # Another pair's number may be an ordinary word here, so it needs a unit after it.
            lists["unsure_numbers"] += lists.pop("numbers")
        for name, words in lists.items():
            for word in words:
                first, *rest = PIECE.findall(word)
                roles[first + "".join(rest)].add(name)
                if rest:
                    phrase_starts[first] = max(len(rest), phrase_starts.get(first, 0))
        listed = {word for words in lists.values() for word in words}
        for name in _TAKE_ENDINGS:
            for form in set(_inflections(lists[name], lists)) - listed:
                roles[form] |= {name, INFLECTED}
    return RuleWords({form: frozenset(names) for form, names in roles.items()}, phrase_starts)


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
