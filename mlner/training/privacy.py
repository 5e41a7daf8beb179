"""What in training text could identify a private person, and so is stored in no model file."""

import re

# Three digits, because a phone number is often typed in groups.
_PERSONAL_WORD = re.compile(r"[@＠]|\d{3}|://|www\.")
_PERSONAL_NAME = re.compile(r"[@＠]|(?:\d\D?){7}|://|www\.")


def is_personal_word(word: str) -> bool:
    """Whether a token may be a handle, an address, a link or a part of a phone number."""
    return bool(_PERSONAL_WORD.search(word))


def is_personal_name(text: str) -> bool:
    """Whether an entity holds a handle, an address, a link or a whole phone number."""
    return bool(_PERSONAL_NAME.search(text))
