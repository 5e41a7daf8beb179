"""When two sentences count as the same."""

from collections.abc import Sequence

import regex

from mlner_preprocessing import unicode_form

_NOT_COMPARED = regex.compile(
    r"(?:https?://|pic\.twitter\.com/)\S*|^rt (?=@)|@ ?\w+|[^\p{L}\p{M}\p{Nd}]|\ufe0f"
)


def duplicate_key(words: Sequence[str]) -> str:
    """Equal for sentences that differ only in case, spacing, punctuation, emoji, links and mentions."""
    text = unicode_form("NFKC", " ".join(words)).lower()
    return _NOT_COMPARED.sub("", text) or text
