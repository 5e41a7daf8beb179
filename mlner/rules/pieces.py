"""A post as the rules read it: tokens cut into digits, words and signs, each with the roles it can play."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from mlner.rules.words import PIECE, RuleWords, fold
from mlner_preprocessing import Kind, is_plain_word, kind_of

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
# Only a token with one of these can be of such a kind.
_LINK_OR_TAG_SIGN = re.compile(r"[#＃@＠/.]")
_CACHED_TOKENS, _MAX_CACHED_LENGTH = 65_536, 48
# Stands for every run of digits in a set of forms.
ANY_DIGITS = "0"
_NO_ROLES: frozenset[str] = frozenset()
_PLAIN_WORD = frozenset({"word"})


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

    @property
    def has_role(self) -> bool:
        return not self.roles <= _PLAIN_WORD


def tokens_with(forms: frozenset[str], tokens: Sequence[str]) -> list[int]:
    """The indices of the tokens that have a piece among `forms`. Far quicker than reading the pieces."""
    forms_by_token = list(map(_FORMS.__getitem__, tokens))
    if forms.isdisjoint(chain.from_iterable(forms_by_token)):
        return []
    return [index for index, own in enumerate(forms_by_token) if not forms.isdisjoint(own)]


def read_pieces(
    text: str, offsets: Sequence[tuple[int, int]], around: list[int], taken: Container[int], words: RuleWords
) -> Iterator[list[Piece]]:
    """Runs of pieces that hold the tokens `around`, each from the token before to one that has no role.

    Tokens that are `taken`, and links, mentions and hashtags, become one piece with no role.
    """
    pieces: list[Piece] = []
    token = phrase_end = 0
    for wanted, following in pairwise([*around, len(offsets)]):
        if wanted - 1 > token:
            yield _join_phrases(pieces, words)
            pieces, token = [], wanted - 1
        while token < following and (token <= max(wanted, phrase_end) or pieces[-1].has_role):
            for piece in _pieces_of(text, offsets, token, taken, words):
                pieces.append(piece)
                if piece.text in words.phrase_starts:
                    phrase_end = max(phrase_end, token + words.phrase_starts[piece.text] + 1)
            token += 1
    yield _join_phrases(pieces, words)


def _pieces_of(
    text: str, offsets: Sequence[tuple[int, int]], token: int, taken: Container[int], words: RuleWords
) -> Iterator[Piece]:
    start, end = offsets[token]
    gap = text[offsets[token - 1][1] if token else 0 : start]
    cut = _cut_short if end - start <= _MAX_CACHED_LENGTH else _cut
    parts = (("", _NO_ROLES),) if token in taken else cut(text[start:end], words)
    for index, (part, roles) in enumerate(parts):
        first, last = index == 0, index == len(parts) - 1
        glued, starts_line = not (first and gap), first and "\n" in gap
        yield Piece(part, roles, token, token, first, last, glued, starts_line)


def _parts(token: str) -> list[str]:
    if is_plain_word(token):
        return [fold(token)]
    if _LINK_OR_TAG_SIGN.search(token) and kind_of(token) in _NEVER_READ:
        return []
    return PIECE.findall(fold(token))


class _Forms(dict[str, tuple[str, ...]]):
    """Each token's pieces. A quarter of tokens are new, and `lru_cache` is slow to take one in."""

    def __missing__(self, token: str) -> tuple[str, ...]:
        if is_plain_word(token):
            forms: tuple[str, ...] = (fold(token),)
        else:
            forms = tuple([ANY_DIGITS if part[0].isdigit() else part for part in _parts(token)])
        if len(token) <= _MAX_CACHED_LENGTH:
            if len(self) >= _CACHED_TOKENS:
                self.clear()
            self[token] = forms
        return forms


def _cut(token: str, words: RuleWords) -> tuple[tuple[str, frozenset[str]], ...]:
    return tuple([(part, _roles(part, token, words)) for part in _parts(token)]) or (("", _NO_ROLES),)


_FORMS = _Forms()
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
    if not part[0].isalpha():
        return roles
    return roles | _PLAIN_WORD if roles else _PLAIN_WORD


def _join_phrases(pieces: list[Piece], words: RuleWords) -> list[Piece]:
    """Make one piece of a listed form that has several, such as `p.m.`."""
    joined = []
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
        joined.append(piece)
        start += length
    return joined
