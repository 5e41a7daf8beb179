"""The forms by which mentions are compared, from the strictest to the loosest."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlner.names.data import sound_normalizer
from mlner_preprocessing import NAME_NORMALIZER, romanize, unicode_form

SIGNS = "#＃@＠"
JOINERS = "\u200b\u200c\u200d\u00ad\ufeff\ufe0e\ufe0f"
# Malayalam writes these final consonants as one letter, or as a consonant and a virama.
CHILLUS = {"ൺ": "ണ്", "ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ൾ": "ള്"}

_LEFT_OUT = f"{SIGNS}{JOINERS} \t\r\n<>_.-–'’‘,:;!?\"“”()&/*|\u093c"
# The point of 2.0 stays, so that it is not 20.
_RESPELT = re.compile(rf"[{re.escape(_LEFT_OUT)}{''.join(CHILLUS)}](?P<point>(?<=\d[.:-])(?=\d))?")
_TAMIL = re.compile("[\u0b80-\u0bff]")
_INDIC = re.compile("[\u0900-\u0d7f]")
# No name is said with these runs of letters.
_UNSAYABLE = re.compile(
    r"\A[^aeiouy]*\Z|[^aeiouyhrln][^aeiouyh]{2}\Z|\A[^aeiouyhs][^aeiouyh][^aeiouyhr]|\Aii"
)
_NOT_IN_OUTLINE = re.compile(r"(?<!<)[aeiouy]+(?![aeiouy>])|(?<!<)h")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
# Doubled letters count in these words of a longer name, as in IIIT Delhi, World War II and UPPSC Bhavan.
_KEPT_DOUBLE = re.compile(r"\b(?:ii+[a-z]{0,2}|[aeiou]?[b-df-hj-np-tv-xz]{3,})\b", re.IGNORECASE)
_STRETCHED_END = re.compile(r"(?<=..)([a-z])\1\1+\Z|(?<=...)([ai])\2\Z")
_ABBREVIATION_IN_NAME = re.compile(r"\b[A-Z]{3,}\b.*[a-z]|[a-z].*\b[A-Z]{3,}\b")
_MAX_SHORT_WORD, _MAX_CAPITALS, _MAX_ABBREVIATION = 3, 4, 7


class Form(NamedTuple):
    """Of `Lakshmi Devi`: lakshmidevi, laksmidevi, laksmitevi and lksmtvi."""

    text: str
    spelling: str
    key: str
    sound: str
    outline: str


def spelling_of(text: str) -> str:
    """In lower case and its own script, without spaces or punctuation."""
    if text.isascii() and text.isalnum():
        return text.lower()
    text = unicode_form("NFKC", text).lower().replace(" and ", "")
    return _RESPELT.sub(_respelt, text)


def _respelt(match: re.Match[str]) -> str:
    return "·" if match["point"] is not None else CHILLUS.get(match[0], "")


def unstretched(spelling: str) -> str:
    """modiii is modi, but RRR stays."""
    return _STRETCHED_END.sub(r"\1\2", spelling)


def in_latin(texts: Sequence[str]) -> list[str]:
    """Each text romanised with its spaces in place, since a word's last vowel depends on them."""
    native = [" ".join(text.split()) for text in texts if not text.isascii()]
    romanized = iter(romanize("\n".join(native)).split("\n"))
    return [text if text.isascii() else next(romanized) for text in texts]


def squeezed(texts: Sequence[str]) -> str:
    """What a normaliser's rules work on."""
    kept = [_KEPT_DOUBLE.sub(_apart, text) if " " in text else text for text in texts]
    return NAME_NORMALIZER.squeeze(list(map(spelling_of, in_latin(kept))))


def _apart(word: re.Match[str]) -> str:
    return _DOUBLED.sub(r"\1·", word[0].lower())


def forms_of(texts: Sequence[str]) -> list[Form]:
    if not texts:
        return []
    joined = squeezed(texts)
    sounds = sound_normalizer().rewrite(joined)
    outlines = _DOUBLED.sub("", _NOT_IN_OUTLINE.sub("", f"<{'><'.join(sounds)}>"))[1:-1].split("><")
    return list(map(Form, texts, map(spelling_of, texts), NAME_NORMALIZER.rewrite(joined), sounds, outlines))


def is_abbreviation(form: Form) -> bool:
    """Whether it must match letter for letter: UPSC is not UPPSC, and NEET is not NIT."""
    length = len(form.spelling)
    if length > _MAX_ABBREVIATION or not form.spelling.isascii():
        return False
    if length <= _MAX_SHORT_WORD or (length <= _MAX_CAPITALS and form.text.isupper()):
        return True
    return bool(_UNSAYABLE.search(form.spelling[:2] + _DOUBLED.sub("", form.spelling[2:])))


def holds_abbreviation(text: str) -> bool:
    return bool(_ABBREVIATION_IN_NAME.search(text))


def is_tamil(text: str) -> bool:
    """Tamil script does not mark voicing, so it cannot tell Dhoni from Tony."""
    return not text.isascii() and bool(_TAMIL.search(text))


def is_indic(text: str) -> bool:
    return not text.isascii() and bool(_INDIC.search(text))
