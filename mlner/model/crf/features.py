"""What the `crf` preset knows about a word. Training and prediction both read it from here."""

import unicodedata
from collections.abc import Mapping

from mlner_preprocessing import Kind, kind_of, unicode_form

# Raise it when a word would get other attributes or forest inputs: stored weights are tied to them.
FEATURES_VERSION = 1
WINDOW = (-2, -1, 0, 1, 2)
AFFIX_LENGTHS = (1, 2, 3, 4)
BIAS = "bias"
# Stands for the words before a sentence's first and after its last.
EDGE = "edge"
# Indexed by the forest's verdict.
VERDICTS = ("forest=no", "forest=yes")
# Longer words share a length, and the shape of this many of their characters.
_LONGEST_SHAPE = 20
_SHAPE_OF_CATEGORY = {"Lu": "U", "Ll": "u", "Nd": "d", "Lo": "n", "Mn": "n", "Mc": "n"}
_WORD_TYPES = {
    "upper": str.isupper,
    "digits": str.isdigit,
    "alphanumeric": str.isalnum,
    "letters": str.isalpha,
    "capital": lambda word: word[:1].isupper(),
    "symbols": lambda word: not any(map(str.isalnum, word)),
}


def plain_form(word: str) -> str:
    """One spelling for equal Unicode. Empty for links and emoji, whose characters are set aside."""
    return "" if kind_of(word) in (Kind.URL, Kind.EMOJI) else unicode_form("NFC", word)


def affixes(form: str) -> list[str]:
    """Four prefixes, then four suffixes, each marked with its place."""
    return [f"prefix{size}={form[:size]}" for size in AFFIX_LENGTHS] + [
        f"suffix{size}={form[-size:]}" for size in AFFIX_LENGTHS
    ]


def word_attributes(word: str, clusters: Mapping[str, int]) -> list[str]:
    """All that does not depend on the word's place in its sentence."""
    form = plain_form(word)
    if not form:
        return ["set aside"]
    shape = "".join(_SHAPE_OF_CATEGORY.get(unicodedata.category(c), c) for c in form[:_LONGEST_SHAPE])
    lowered = form.lower()
    # Python does not count a vowel sign as a letter.
    unmarked = "".join(c for c in form if unicodedata.category(c)[0] != "M")
    return [
        *(name for name, holds in _WORD_TYPES.items() if holds(unmarked)),
        *affixes(lowered),
        f"shape={shape}",
        f"length={len(shape)}",
        f"cluster={clusters.get(lowered, 'none')}",
    ]
