"""What in training text could identify a private person, and so is stored in no model file."""

import string
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from random import Random

import regex

# Three digits, because a phone number is often typed in groups.
_PERSONAL_WORD = regex.compile(r"[@＠]|\d{3}|://|www\.")
_PERSONAL_NAME = regex.compile(r"[@＠]|(?:\d\D?){7}|://|www\.")

# These match a sentence's words joined by spaces, since a corpus may have split any of them at its signs.
_DIGIT = r"[\p{Nd}\p{No}]"
# A further part of a name. It may be the next sentence's first word, which costs less than a leak.
_PART = r"(?:(?: _++| [.+-]){1,3}+ \w++)"
_AT = r" ?(?:[@＠]|[(\[] ?at ?[)\]]) ?"
_DOT = r" ?(?:\.|[(\[]? ?dot ?[)\]]?) ?"
_DOMAIN = rf"[\w-]++(?: ?[.-] ?\w++){{0,4}}{_DOT}(?:com|in|org|net|edu|gov|co|io|me|info)"
_PROVIDER = r"(?:gmail|yahoo|hotmail|outlook|rediffmail|ok(?:axis|hdfcbank|icici|sbi)|ybl|ibl|axl|paytm|upi)"
_PERSONAL_PARTS = [
    regex.compile(pattern)
    for pattern in (
        # A local number; and a full one, which may have the signs of dates and amounts too.
        rf"{_DIGIT}(?:[^\p{{L}}\p{{N}},/:]{{0,5}}{_DIGIT}){{6,}}",
        rf"{_DIGIT}(?:[^\p{{L}}\p{{N}}]{{0,5}}{_DIGIT}){{9,}}",
        # A handle, an e-mail address or a UPI id; and a handle on Reddit.
        rf"(?<!\S)[^\s@＠]*+(?:[@＠] ?)++\S*+{_PART}*+",
        rf"\bu ?/ ?\K[\w-]{{3,}}+{_PART}*+",
        # The name in an address that was split before its sign, or has "at" for it. `@Paytm` is a handle.
        rf"(?<!\S)[^\s(\[]++{_PART}{{0,8}}(?: _++)?"
        rf"(?=(?i:{_AT}{_DOMAIN}| [@＠] {_PROVIDER}| at {_PROVIDER}{_DOT}com?)\b)",
        # A link, but for its beginning, which makes it one: whole, and split.
        r"(?i:://|www\.|\.[a-z]{2,3}/)\K\S+",
        r"(?i:: / /|\bwww \.| \. (?:com|org|net|in|co|ly|be|me|ee|app) /) \K\S++"
        rf"(?: [/=] \w++|{_PART})*+",
    )
]


def is_personal_word(word: str) -> bool:
    """Whether a token may be a handle, an address, a link or a part of a phone number."""
    return bool(_PERSONAL_WORD.search(word))


def is_personal_name(text: str) -> bool:
    """Whether an entity holds a handle, an address, a link or a whole phone number."""
    return bool(_PERSONAL_NAME.search(text))


def masked(words: Sequence[str], seed: int) -> Sequence[str]:
    """`words`, with random letters and digits in each phone number, handle, address and link.

    A model still learns their shapes and contexts. Filtering its vocabulary would not be enough, because
    affixes, n-gram weights and hashes give a word away too.
    """
    text = " ".join(words)
    personal = {
        at for part in _PERSONAL_PARTS for found in part.finditer(text) for at in range(*found.span())
    }
    if not personal:
        return words
    random = Random(seed)
    text = "".join(_random_like(old, random) if at in personal else old for at, old in enumerate(text))
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return [text[start : start + len(word)] for start, word in zip(starts, words, strict=False)]


def _random_like(character: str, random: Random) -> str:
    if character.isdecimal():
        zero = ord(character) - unicodedata.decimal(character)
        return chr(zero + random.randrange(10))
    if character.isnumeric():
        return random.choice(string.digits)
    if character.isupper():
        return random.choice(string.ascii_uppercase)
    # Vowel signs are letters here, but the marks of a keycap are not.
    if character.isalpha() or (unicodedata.category(character)[0] == "M" and character not in "\ufe0f\u20e3"):
        return random.choice(string.ascii_lowercase)
    return character
