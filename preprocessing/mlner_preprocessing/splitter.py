"""Where tokens begin and end. No token holds white space, so each chunk splits on its own."""

import re
from collections.abc import Iterable
from functools import lru_cache

import regex

# Variation selectors and the keycap are marks, but belong to emoji.
_LETTER = r"[[\p{L}\p{M}]--[\ufe0e\ufe0f\u20e3]]"
_IN_WORD = rf"[{_LETTER}\p{{Nd}}\u200c\u200d\u00ad\ufe0e\ufe0f]"
_IN_HASHTAG = rf"[{_IN_WORD}_\u00b7\u05be\u05f3\u05f4\u0f0b\u0f0c\u3003\u301c\u309b\u309c\u30a0\u30fb\uff5e]"

HASHTAG = regex.compile(
    rf"(?<![{_LETTER}\p{{Nd}}&])[#＃](?={_IN_HASHTAG}*?{_LETTER}){_IN_HASHTAG}++(?!://)", regex.V1
)
MENTION = regex.compile(
    r"(?:(?<![A-Za-z0-9_!#$%&*@＠])|(?<=(?<![\w+~.-])[Rr][Tt]))"
    r"[@＠][A-Za-z0-9_]++(?![@＠\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f]|://)"
)
NUMBER = regex.compile(r"\p{Nd}++(?:[.,:]\p{Nd}++)*")
# A bare domain such as Amazon.in stays words, because it may hold a name.
URL = regex.compile(
    r"(?:https?://|pic\.twitter\.com/|(?<![a-z0-9])www\.(?=[a-z0-9])"
    r"|(?<![a-z0-9.#@-])(?![a-z0-9.-]{1,99}pic\.twitter)(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|in|co|ly|be|me|gl)/)"
    r"(?:[!-~]*[a-z0-9/=_#])?",
    regex.IGNORECASE | regex.ASCII,
)
# An e-mail address or a UPI id. `Sale@50` and `thanks@RahulGandhi` are neither: a UPI id ends in lower case.
ADDRESS = regex.compile(
    r"(?<![\w.%+@#-])(?![Rr][Tt]@)[A-Za-z0-9]{1,64}+(?:[._%+-][A-Za-z0-9]{1,64}+){0,8}+@"
    r"(?:(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+|[a-z]{2,24}+)(?![\w@])",
    regex.ASCII,
)
_TOKEN = regex.compile(
    rf"{_LETTER}{_IN_WORD}*"
    r"|[#*0-9]\ufe0f?\u20e3"
    rf"|{HASHTAG.pattern}|{MENTION.pattern}"
    rf"|{NUMBER.pattern}{_IN_WORD}*"
    r"|\.+|!+|\?+|,+|-+|_+|\*+|=+"
    # At each flag, \X would count all the flags before it.
    r"|\p{GCB=RI}{1,2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*"
    r"|(?![\p{Cc}\p{Cf}\ufe0e\ufe0f])\X",
    regex.V1,
)
_LINK_OR_ADDRESS = regex.compile(f"{ADDRESS.pattern}|(?i:{URL.pattern})", regex.ASCII)
# Most chunks are one word. `str.isalpha` says so only of those with no vowel sign.
_INDIC = "".join(map(chr, range(0x0900, 0x0D80)))
_LETTERS, _SIGNS = ("".join(regex.findall(kind, _INDIC)) for kind in (r"\p{L}", r"\p{M}"))
is_plain_word = re.compile(f"[A-Za-z{_LETTERS}][A-Za-z{_LETTERS}{_SIGNS}\u200c\u200d]*").fullmatch
_LONGEST_CACHED = 32

# The token that `split_with_breaks` puts between two lines.
LINE_BREAK = "\n"


def split_words(text: str) -> list[str]:
    """The tokens of `text` as plain strings. Only white space and invisible characters are left out."""
    words = []
    for chunk in text.split():
        if chunk.isalpha() or is_plain_word(chunk):
            words.append(chunk)
        else:
            words += _split_again(chunk) if len(chunk) <= _LONGEST_CACHED else _split_chunk(chunk)
    return words


def split_with_breaks(text: str) -> list[str]:
    """`split_words`, with one `LINE_BREAK` wherever a new line starts between two tokens."""
    lines = text.splitlines()
    if len(lines) < 2:
        return split_words(text)
    return [word for words in map(split_words, lines) if words for word in (LINE_BREAK, *words)][1:]


def locate(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """The (start, end) of each of `words`, which stand in `text` in this order.

    A `LINE_BREAK` is empty, and stands at the end of its line's last word.
    """
    spans = []
    end = 0
    for word in words:
        if word == LINE_BREAK:
            spans.append((end, end))
            continue
        start = text.index(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans


def _split_chunk(chunk: str) -> tuple[str, ...]:
    words: list[str] = []
    position = 0
    if "/" in chunk or "www." in chunk or "@" in chunk[1:]:
        for whole in _LINK_OR_ADDRESS.finditer(chunk):
            words += _TOKEN.findall(chunk, position, whole.start())
            words.append(whole[0])
            position = whole.end()
    return (*words, *_TOKEN.findall(chunk, position))


_split_again = lru_cache(maxsize=8192)(_split_chunk)
