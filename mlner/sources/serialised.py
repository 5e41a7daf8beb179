"""Values that a script or pandas wrote out as text: JSON in a string, `str(tweet)` and `b'...'`."""

import ast
import re
from contextlib import suppress
from typing import Any

from mlner.errors import InputError
from mlner.files import as_json, leading_value

BYTES_STARTS = ("b'", 'b"')
# Python's parser takes a hundred times a text's size in memory.
_MAX_LITERAL_LENGTH = 1_000_000
_ESCAPE = re.compile(r"""\\[\\'"nrtxuU]""")


def parsed(text: str) -> Any:
    """The value that `text` spells in JSON or as a Python literal, or None. No code is run."""
    with suppress(InputError):
        value, rest = leading_value(text.strip())
        if not rest:
            return value
    # `repr` writes no other escapes, and the parser would warn of them.
    if len(text) > _MAX_LITERAL_LENGTH or "\\" in _ESCAPE.sub("", text):
        return None
    with suppress(ValueError, TypeError, SyntaxError, OverflowError, RecursionError, MemoryError):
        value = ast.literal_eval(text)
        # A record's fields are written out again, so they must be ones that JSON can hold.
        return value if isinstance(value, bytes) else leading_value(as_json(value))[0]
    return None


def objects_or_text(cell: Any) -> Any:
    """The object, or the list with objects in it, that a cell spells. Any other cell stays."""
    value = parsed(cell) if isinstance(cell, str) and cell.startswith(("{", "[")) else None
    items = value if isinstance(value, list) else [value]
    return value if any(isinstance(item, dict) for item in items) else cell


def decoded(text: str) -> str:
    """The text inside `b'...'`, which is what `csv` and `print` make of `text.encode()`."""
    if text.startswith(BYTES_STARTS) and text.endswith(text[1]) and isinstance(value := parsed(text), bytes):
        with suppress(UnicodeError):
            return value.decode()
    return text
