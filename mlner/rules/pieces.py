"""A post as the rules read it: tokens cut into digits, words and signs, each with the roles it can play."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mlner.rules.words import PIECE, RuleWords, fold
from mlner_preprocessing import Kind, kind_of

_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:1[5-9]|20)\d\d"
_HOUR = r"(?:[01]?\d|2[0-4])"
_DIGIT_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
        "digits": r"[\d,]+(?:\.\d+)?",
        "many_digits": r"\d[\d,]{2,}(?:\.\d+)?",
        "two_digits": r"\d\d",
        "day": _DAY,
        "month_number": _MONTH,
        "year": _YEAR,
        # 1500 and 2000 are far more often amounts.
        "likely_year": r"(?!\d\d00)(?:19\d\d|20[0-4]\d)",
        "dotted_date": rf"{_DAY}\.{_MONTH}\.{_YEAR}|(?=.{{8}}$){_DAY}\.{_MONTH}\.\d\d",
        "hour_digits": rf"{_HOUR}(?:[.:][0-5]\d)?",
        "clock_digits": rf"{_HOUR}(?::[0-5]\d){{1,2}}",
    }.items()
}
_SIGNS = {"/": "slash", "-": "dash", ".": "dot", ",": "comma", "'": "apostrophe"}
# A number that touches one of these is part of an address or a tag.
_ADDRESS_SIGNS = "#@_"
_NEVER_READ = (Kind.URL, Kind.ADDRESS, Kind.MENTION, Kind.HASHTAG)
_MAX_CACHED_LENGTH = 48
_NO_ROLES: frozenset[str] = frozenset()


@dataclass(slots=True)
class Piece:
    text: str
    roles: frozenset[str]
    first_token: int
    last_token: int
    starts_token: bool
    ends_token: bool
    # No space lies between it and the piece before.
    glued: bool
    starts_line: bool


def read_pieces(
    text: str, offsets: Sequence[tuple[int, int]], taken: Container[int], words: RuleWords
) -> list[Piece]:
    """Tokens that are `taken`, and links, mentions and hashtags, become one piece with no role."""
    pieces = []
    previous_end = 0
    for token, (start, end) in enumerate(offsets):
        gap, previous_end = text[previous_end:start], end
        cut = _cut_short if end - start <= _MAX_CACHED_LENGTH else _cut
        parts = (("", _NO_ROLES),) if token in taken else cut(text[start:end], words)
        for index, (part, roles) in enumerate(parts):
            first, last = index == 0, index == len(parts) - 1
            glued, starts_line = not (first and gap), first and "\n" in gap
            pieces.append(Piece(part, roles, token, token, first, last, glued, starts_line))
    return list(_join_phrases(pieces, words))


def _cut(token: str, words: RuleWords) -> tuple[tuple[str, frozenset[str]], ...]:
    parts = [] if kind_of(token) in _NEVER_READ else PIECE.findall(fold(token))
    return tuple((part, _roles(part, token, words)) for part in parts) or (("", _NO_ROLES),)


_cut_short = lru_cache(maxsize=32_768)(_cut)


def _roles(part: str, token: str, words: RuleWords) -> frozenset[str]:
    if part[0].isdigit():
        return frozenset(role for role, pattern in _DIGIT_ROLES.items() if pattern.fullmatch(part))
    roles = words.roles.get(part, _NO_ROLES)
    if part in _SIGNS:
        return roles | {_SIGNS[part]}
    if part in _ADDRESS_SIGNS:
        return roles | {"address_sign"}
    if "unsure_months" in roles and not token.islower():
        roles |= {"capital_month"}
    return roles | {"word"} if part[0].isalpha() else roles


def _join_phrases(pieces: list[Piece], words: RuleWords) -> Iterator[Piece]:
    """Make one piece of a listed form that has several, such as `p.m.`."""
    start = 0
    while start < len(pieces):
        piece, length = pieces[start], 1
        for count in range(words.phrase_starts.get(piece.text, 0) + 1, 1, -1):
            run = pieces[start : start + count]
            form = "".join(part.text for part in run)
            if form in words.roles and all(part.text for part in run):
                piece.text, piece.roles, length = form, words.roles[form], len(run)
                piece.last_token, piece.ends_token = run[-1].last_token, run[-1].ends_token
                break
        yield piece
        start += length
