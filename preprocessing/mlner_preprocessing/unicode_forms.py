"""Unicode normalisation in time proportional to the text's length."""

import unicodedata
from typing import Literal

import regex

# Python sorts a run of marks in quadratic time. Unicode's stream-safe format (UAX #15) ends a run after 30.
_MAX_MARKS = 30
_GRAPHEME_JOINER = "\u034f"
# Two half-width letters decompose into marks.
_LONG_RUN = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_MAX_MARKS}}}(?=[\p{{M}}\uff9e\uff9f])")


def unicode_form(form: Literal["NFC", "NFKC"], text: str) -> str:
    """As `unicodedata.normalize`, but a joiner is put after each 30 marks of a longer run of them."""
    if len(text) > _MAX_MARKS and not text.isascii():
        text = _LONG_RUN.sub(rf"\g<0>{_GRAPHEME_JOINER}", text)
    return unicodedata.normalize(form, text)
