"""What people add to a name: case endings, honorifics and titles."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mlner.names.data import ENDINGS, read_table, word_lists
from mlner.names.spelling import CHILLUS, JOINERS, SIGNS, spelling_of
from mlner_preprocessing import parts_of, unicode_form

MAX_ENDING = 14
MIN_STEM = 3
PEOPLE, THINGS = "people", "things"
# How many letters before an ending decide whether it is one, and the mark for any letters.
CONTEXT, ANY_NAME = 2, "*"
# What is left of an unknown name has nothing else to vouch for it.
_MIN_UNKNOWN_STEM = 4
# How many letters show that an ending starts.
_OPENING, _LATIN_OPENING = 3, 4
_SWITCH_OF_SCRIPT = re.compile("(.*[A-Za-z0-9])([\u0900-\u0d7f]+)")
_CAPITALS_THEN_ENDING = re.compile(r"[A-Z]{2}[a-z]+")
# A glide or a doubled consonant that only an ending brings: no name stops there.
_UNFINISHED = re.compile(r"(?:[யவയവ]|(.)்\1|ത്ത)[்്]\Z")
_YEAR = re.compile(r"[\s_'-]*(?<!\d)(?:19|20|2[kK])\d\d\Z")
_WITHOUT_JOINERS = str.maketrans("", "", JOINERS)
_CHILLU_OF = {letters: chillu for chillu, letters in CHILLUS.items()}


class Ending(NamedTuple):
    """A row of `endings.tsv`."""

    # What the name itself ends in: கேரளத்தில் gives back ம்.
    restored: str
    group: str
    # It is taken from an unknown name only after these letters.
    sure_after: frozenset[str]


class Stem(NamedTuple):
    text: str
    # Whether the ending is so clear that it is taken from an unknown name too.
    is_sure: bool = False


def inflected(text: str) -> str:
    """`text` as endings are matched on it: without its sign or joiners, and with a last chillu spelt out."""
    text = text.lstrip(SIGNS)
    if text.isascii():
        return text
    text = unicode_form("NFC", text).translate(_WITHOUT_JOINERS)
    return text[:-1] + CHILLUS.get(text[-1:], text[-1:])


def stems_of(text: str, label: str) -> list[Stem]:
    """Each name that `text` may be with an ending on it, the longest first. An empty label fits all."""
    text = inflected(text)
    stems = []
    endings = _endings()
    if (switch := _SWITCH_OF_SCRIPT.fullmatch(text)) and switch[2] in endings:
        return [Stem(switch[1], is_sure=True)]
    last_word = len(text) - text.rfind(" ") - 1
    shortest = 2 if last_word < len(text) or _CAPITALS_THEN_ENDING.fullmatch(text) else MIN_STEM
    tail = text[-MAX_ENDING:].lower()
    for length in range(1, min(MAX_ENDING, last_word - shortest) + 1):
        for restored, group, sure_after in endings.get(tail[-length:], ()):
            if not label or (label == "PER") == (group == PEOPLE):
                stem = _as_written(text[:-length] + restored)
                is_clear = ANY_NAME in sure_after or text[-length - CONTEXT : -length].lower() in sure_after
                is_long = len(stem) - (len(text) - last_word) >= (
                    _MIN_UNKNOWN_STEM if stem.isascii() else MIN_STEM
                )
                stems.append(Stem(stem, is_clear and is_long and not _UNFINISHED.search(stem)))
    return list(dict.fromkeys(stems))


def stems_before_endings(text: str) -> Iterator[str]:
    """What may stand before several endings, of which only the first must be known. Longest first."""
    text = inflected(text).lower()
    size = _LATIN_OPENING if text.isascii() else _OPENING
    openings = _openings()
    for at in range(len(text) - size, max(text.rfind(" ") + MIN_STEM, size), -1):
        for restored in openings.get(text[at : at + size], ()):
            yield text[:at] + restored


def _as_written(stem: str) -> str:
    return stem[:-2] + _CHILLU_OF.get(stem[-2:], stem[-2:])


def all_endings() -> list[str]:
    return list(_endings())


def words_in(text: str) -> list[str]:
    """The words of a name, or the parts of a hashtag."""
    return list(parts_of(text)) if text.startswith(tuple(SIGNS)) and " " not in text else text.split()


def without_titles(text: str, label: str) -> Iterator[str]:
    """`text` less one title after another, as in `PM Modi ji`, and less a year."""
    if text[-1:].isdigit() and (year := _YEAR.search(text)):
        text = text[: year.start()]
        yield text
    words = words_in(text)
    before, after = _titles(label)
    while len(words) > 1:
        if len(words) > 2 and spelling_of(words[0] + words[1]) in before:
            del words[:2]
        elif spelling_of(words[-1]) in after:
            del words[-1]
        elif spelling_of(words[0]) in before:
            del words[0]
        else:
            return
        yield " ".join(words)


@cache
def _titles(label: str) -> tuple[frozenset[str], ...]:
    lists = word_lists()["titles"].get(label, {})
    return tuple(frozenset(map(spelling_of, lists.get(side, "").split())) for side in ("before", "after"))


@cache
def _openings() -> dict[str, list[str]]:
    """The first letters of each long ending, and what it restores."""
    openings: dict[str, set[str]] = defaultdict(set)
    for ending, rows in _endings().items():
        size = _LATIN_OPENING if ending.isascii() else _OPENING
        if len(ending) >= size:
            openings[ending[:size]].update(row.restored for row in rows)
    return {opening: sorted(restored) for opening, restored in openings.items()}


@cache
def _endings() -> dict[str, list[Ending]]:
    endings = defaultdict(list)
    for ending, restored, group, sure_after in read_table(ENDINGS):
        endings[ending].append(Ending(restored, group, frozenset(sure_after.split())))
    return dict(endings)
