"""Dates, times, money and numbers by rule: a small grammar over the roles of a post's pieces."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mlner.document import Document
from mlner.rules.pieces import ANY_DIGITS, Piece, read_pieces, tokens_with
from mlner.rules.words import INFLECTED, RuleWords, rule_words
from mlner.tags import ScoredSpan
from mlner_preprocessing import locate

# The longest match wins; of equal ones, the first here.
LABELS = ("MONEY", "TIME", "DATE", "NUMBER")
# A step is a role or another entry. `+` allows no space before it, `?` makes it optional, and `!` forbids it.
# No entry leads back to itself, so a match has a bounded length and a post takes linear time.
_GRAMMAR = {
    "sure_word": ["numbers", "tens", "tens +dash? numbers", "tens +dash? unsure_numbers"],
    "figure": ["digits", "digits +dash +digits"],
    "count": ["fractions? figure", "fractions? sure_word", "fractions? unsure_numbers"],
    "scale": ["scales", "digit_scales"],
    "scaled": [
        "count scales scale?",
        "fractions scales",
        "figure digit_scales",
        "sure_word digit_scales",
        "figure +glued_scales scale?",
    ],
    # In `2 lakh 50 hazaar` the parts add up; in `2 lakh 5 lakh` they do not.
    "large": ["scaled", "scaled smaller smaller?"],
    "smaller": ["count new_scale"],
    "amount": ["count", "large", "scales scale?"],
    "price": ["figure", "large"],
    # A sign between two numbers belongs to the second, if that looks like a price.
    "next_price": ["+dot? +digits", "+dot? many_digits", "+dot? scaled"],
    "MONEY": [
        "currency_signs +dot? price currencies?",
        "amount currencies",
        "amount +currency_signs",
        "amount currency_signs !next_price",
    ],
    "hour": ["hour_digits", "hour_digits +dash +hour_digits", "clock_digits"],
    "hour_word": ["numbers", "unsure_numbers"],
    "time": [
        "fractions? hour clock !durations",
        "fractions? hour_word clock !durations",
        "hour half_days",
        "numbers half_days",
        "clock_digits",
    ],
    "TIME": ["day_parts? time time_zones?"],
    "month": ["months", "short_months"],
    "any_month": ["month", "unsure_months"],
    "nth": ["day +ordinals"],
    "any_day": ["day", "nth", "day +dash +day"],
    "unit": [
        "scale",
        "+glued_scales",
        "currencies",
        "currency_signs !next_price",
        "clock",
        "half_days",
        "percent",
    ],
    "year_after": ["comma? year !unit", "apostrophe +two_digits"],
    "any_year": ["year", "two_digits"],
    "date": [
        "day +slash +month_number +slash +any_year",
        "month_number +slash +day +slash +any_year",
        "year +slash +month_number +slash +day",
        "day +dash +month_number +dash +any_year",
        "year +dash +month_number +dash +day",
        "day +dash +any_month +dash +any_year",
        "dotted_date",
        "any_day +dash? month year_after?",
        "any_day capital_month year_after?",
        "nth date_links? any_month year_after?",
        "any_day unsure_months year_after",
        "day +unsure_months",
        "day unsure_months !other_word",
        "month +dot? any_day !unit year_after?",
        "capital_month any_day !unit year_after?",
        "unsure_months nth year_after?",
        "unsure_months day year_after",
        "unsure_months day !other_word !unit",
        "any_month year_after",
        "any_month? day +dash? ordinals? date_words",
    ],
    "weekday": ["weekdays", "short_weekdays"],
    "DATE": [
        "date",
        "weekday comma? date",
        "months",
        "weekdays",
        "likely_year",
        "likely_year +dash +any_year",
    ],
    "NUMBER": [
        "figure",
        "sure_word",
        "large",
        "count percent",
        "digits +ordinals",
        "digits +slash +digits",
        "digits +slash +digits +slash +digits",
        "digits +dash +digits +dash +digits",
    ],
}


class _Step(NamedTuple):
    name: str
    glued: bool
    optional: bool
    forbidden: bool


_ALTERNATIVES = {
    name: [
        [_Step(step.strip("+?!"), "+" in step, "?" in step, "!" in step) for step in line.split()]
        for line in lines
    ]
    for name, lines in _GRAMMAR.items()
}


class _Symbol(NamedTuple):
    """All that the grammar reads of a piece."""

    roles: frozenset[str]
    glued: bool
    starts_line: bool
    ends_token: bool
    # The word itself, if it is a scale: a second `lakh` starts another amount.
    scale: str


_ENDING = _Step("endings", glued=True, optional=False, forbidden=False)


def with_rule_spans(
    spans: list[ScoredSpan], post: Document, words: Sequence[str], language: str, *, guessed: bool = False
) -> list[ScoredSpan]:
    """`spans`, and what the rules find in the other words. `language` is `guessed` if `auto` chose it."""
    listed = rule_words(language, guessed)
    starts = tokens_with(_first_forms(listed), words)
    if not starts:
        return spans
    taken = {token for start, end, *_ in spans for token in range(start, end)}
    offsets = post.tokens or locate(post.text, words)
    runs = read_pieces(post.text, offsets, starts, taken, listed)
    return sorted([*spans, *(span for pieces in runs for span in _find(pieces))])


@lru_cache(maxsize=32)
def _first_forms(words: RuleWords) -> frozenset[str]:
    """The pieces that a match, or a listed phrase, can begin with. Most posts have none."""
    roles = _first_roles(*LABELS)
    forms = [form for form, own in words.roles.items() if not roles.isdisjoint(own)]
    return frozenset([*forms, *words.phrase_starts, ANY_DIGITS])


def _find(pieces: list[Piece]) -> Iterator[ScoredSpan]:
    first_roles = _first_roles(*LABELS)
    free = 0
    for start, piece in enumerate(pieces):
        if start < free or not piece.starts_token or piece.roles.isdisjoint(first_roles):
            continue
        length, label = _longest_match(_symbols(pieces, start))
        free = end = start + length
        if length and not _inside_a_name(pieces, start, end, label):
            yield ScoredSpan(piece.first_token, pieces[end - 1].last_token + 1, label, 1.0)


def _symbols(pieces: list[Piece], start: int) -> tuple[_Symbol, ...]:
    """As far as a match from `start` can read: it may look at a piece with no role, but never past it."""
    symbols = []
    for piece in pieces[start : start + _reach(*LABELS) + _reach(_ENDING.name)]:
        scale = piece.text if "scales" in piece.roles else ""
        symbols.append(_Symbol(piece.roles, piece.glued, piece.starts_line, piece.ends_token, scale))
        if not piece.has_role:
            break
    return tuple(symbols)


@lru_cache(maxsize=4096)
def _longest_match(symbols: tuple[_Symbol, ...]) -> tuple[int, str]:
    """Its length, which may be 0, and its label. Real posts repeat a few sequences of symbols."""
    match = _Match(symbols)
    return max(((match.longest(label), label) for label in LABELS), key=lambda found: found[0])


def _inside_a_name(pieces: list[Piece], start: int, end: int, label: str) -> bool:
    """As in `#2024`, `ravi_99`, `99@mail.com` and `covid-19`."""
    if end < len(pieces) and pieces[end].glued and "address_sign" in pieces[end].roles:
        return True
    if start == 0 or not pieces[start].glued:
        return False
    before = pieces[start - 1]
    return "address_sign" in before.roles or (label == "NUMBER" and before.glued and "dash" in before.roles)


@cache
def _first_roles(*names: str) -> frozenset[str]:
    """The roles that a match of one of `names` can begin with."""
    roles = {name for name in names if name not in _ALTERNATIVES}
    for steps in (steps for name in names for steps in _ALTERNATIVES.get(name, ())):
        roles |= _first_roles_of(steps)
    return frozenset(roles)


def _first_roles_of(steps: list[_Step]) -> set[str]:
    roles: set[str] = set()
    for step in steps:
        roles |= _first_roles(step.name)
        if not step.optional:
            break
    return roles


@cache
def _reach(*names: str) -> int:
    """The most pieces that a match of one of `names` can read."""
    lines = [steps for name in names for steps in _ALTERNATIVES.get(name, ())]
    return max((sum(_reach(step.name) for step in steps) for steps in lines), default=1)


@lru_cache(maxsize=4096)
def _alternatives_from(name: str, roles: frozenset[str]) -> list[list[_Step]]:
    """The alternatives of `name` that can begin with a piece of these roles."""
    return [steps for steps in _ALTERNATIVES[name] if not roles.isdisjoint(_first_roles_of(steps))]


class _Match:
    """All the ways to read `symbols` from the first on."""

    def __init__(self, symbols: Sequence[_Symbol]) -> None:
        self._symbols = symbols
        self._known_ends: dict[tuple[str, int], set[int]] = {}

    def longest(self, label: str) -> int:
        """The length of the longest match that is made of whole tokens; 0 if there is none."""
        ends = self._ends(label, 0)
        ends = ends | {after for end in ends for after in self._take(_ENDING, end)}
        return max((end for end in ends if self._symbols[end - 1].ends_token), default=0)

    def _ends(self, name: str, at: int) -> set[int]:
        if name not in _ALTERNATIVES:
            return {at + 1} if self._plays(name, at) else set()
        if (name, at) in self._known_ends:
            return self._known_ends[name, at]
        ends = self._known_ends[name, at] = set()
        for steps in _alternatives_from(name, self._symbols[at].roles):
            indices = {at}
            for step in steps:
                indices = {end for index in indices for end in self._take(step, index)}
                if not indices:
                    break
            ends |= indices
        return ends

    def _take(self, step: _Step, at: int) -> set[int]:
        ends = self._ends(step.name, at) if self._reaches(at, glued=step.glued) else set()
        if step.forbidden:
            return set() if ends else {at}
        return ends | {at} if step.optional else ends

    def _reaches(self, at: int, *, glued: bool) -> bool:
        """An entity ends with its line, and with a case ending."""
        symbols = self._symbols
        if at == 0:
            return True
        if at == len(symbols) or symbols[at].starts_line or INFLECTED in symbols[at - 1].roles:
            return False
        return symbols[at].glued or not glued

    def _plays(self, role: str, at: int) -> bool:
        symbol = self._symbols[at]
        if role == "other_word":
            return "word" in symbol.roles and "endings" not in symbol.roles
        if role == "new_scale":
            return bool(symbol.scale) and all(symbol.scale != seen.scale for seen in self._symbols[:at])
        return role in symbol.roles
