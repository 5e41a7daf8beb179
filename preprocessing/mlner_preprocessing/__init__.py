"""Text to tokens, with offsets into the untouched text and normal forms."""

from mlner_preprocessing.normalizer import NAME_NORMALIZER, SOUND_NORMALIZER, Normalizer
from mlner_preprocessing.romanizer import romanize
from mlner_preprocessing.splitter import LINE_BREAK, is_plain_word, locate, split_with_breaks, split_words
from mlner_preprocessing.tokens import Kind, Token, kind_of, parts_of, script_of, shapes_of, tokenize
from mlner_preprocessing.unicode_forms import unicode_form

__all__ = [
    "LINE_BREAK",
    "NAME_NORMALIZER",
    "SOUND_NORMALIZER",
    "Kind",
    "Normalizer",
    "Token",
    "is_plain_word",
    "kind_of",
    "locate",
    "parts_of",
    "romanize",
    "script_of",
    "shapes_of",
    "split_with_breaks",
    "split_words",
    "tokenize",
    "unicode_form",
]
