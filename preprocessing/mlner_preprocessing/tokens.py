"""What a token is: its kind, script, shape and parts."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import regex

from mlner_preprocessing.normalizer import NAME_NORMALIZER, Normalizer
from mlner_preprocessing.splitter import (
    ADDRESS,
    HASHTAG,
    MENTION,
    NUMBER,
    URL,
    is_plain_word,
    locate,
    split_words,
)
from mlner_preprocessing.unicode_forms import unicode_form


class Kind(StrEnum):
    WORD = "word"
    NUMBER = "number"
    HASHTAG = "hashtag"
    MENTION = "mention"
    URL = "url"
    EMOJI = "emoji"
    PUNCTUATION = "punctuation"
    # Stored models number the kinds in this order, so a new one goes last.
    ADDRESS = "address"


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int
    kind: Kind
    script: str
    shape: str
    normal: str
    parts: tuple[str, ...]


# The emoji package takes quadratic time on a long chain of joined emoji.
_LONGEST_EMOJI = 32
_HAS_LETTER = regex.compile(r"[\p{L}\p{Nd}]")
_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{L}\p{M}\u200c\u200d]+|\p{Nd}+")
_PAST_TWO_IN_A_ROW = re.compile("|".join(f"{shape}(?<={shape * 3}){shape}*" for shape in "xnXd"))
_SHAPE_OF_CATEGORY = {"Lu": "X", "Ll": "x", "Nd": "d", "Lo": "n", "Mn": "n", "Mc": "n"}
# Latin and the Indic blocks, as a list because str.translate indexes one faster than a dict.
_SHAPES = [_SHAPE_OF_CATEGORY.get(unicodedata.category(chr(code)), chr(code)) for code in range(0x0E00)]


def tokenize(text: str, normalizer: Normalizer = NAME_NORMALIZER) -> list[Token]:
    """The tokens of `text`, with `text[token.start:token.end] == token.text`."""
    words = split_words(text)
    return [
        Token(word, start, end, kind_of(word), script_of(word), shape, normal, parts_of(word))
        for word, (start, end), shape, normal in zip(
            words, locate(text, words), shapes_of(words), normalizer.many(words), strict=True
        )
    ]


def kind_of(word: str) -> Kind:
    if word.isalpha() or is_plain_word(word):
        return Kind.WORD
    if word.startswith(("#", "＃")) and HASHTAG.match(word):
        return Kind.HASHTAG
    if word.startswith(("@", "＠")) and MENTION.match(word):
        return Kind.MENTION
    if "@" in word and ADDRESS.fullmatch(word):
        return Kind.ADDRESS
    if ("/" in word or "www." in word) and URL.match(word):
        return Kind.URL
    if _HAS_LETTER.search(word) and not word.endswith("\u20e3"):
        return Kind.NUMBER if NUMBER.fullmatch(word) else Kind.WORD
    if word.isascii():
        return Kind.PUNCTUATION
    import emoji  # Its tables take a while to load, and many posts never need them.

    return (
        Kind.EMOJI if emoji.is_emoji(word) or emoji.emoji_count(word[:_LONGEST_EMOJI]) else Kind.PUNCTUATION
    )


def script_of(word: str) -> str:
    """The script of the first letter, such as "latin" or "tamil"; "common" when there is none."""
    for character in unicode_form("NFKC", word):
        if character.isalpha():
            return unicodedata.name(character, "unknown").split()[0].lower()
    return "common"


def shapes_of(words: Sequence[str]) -> list[str]:
    """X upper, x lower, n caseless, d digit, at most two in a row: `#IPL2018` is `#XXdd`."""
    if not words:
        return []
    joined = "\n".join([word.replace("\n", " ") for word in words])
    return _PAST_TWO_IN_A_ROW.sub("", joined.translate(_SHAPES)).split("\n")


def parts_of(word: str) -> tuple[str, ...]:
    """A hashtag or mention split at case changes, digits and underscores; any other token whole."""
    if word.startswith(("#", "@", "＃", "＠")):
        return tuple(_PART.findall(word)) or (word,)
    return (word,)
