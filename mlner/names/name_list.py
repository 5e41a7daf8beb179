"""A user's own names, found by normal form at predict time."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache

from mlner.errors import InputError
from mlner.names.name_file import read_names
from mlner.tags import ScoredSpan
from mlner_preprocessing import NAME_NORMALIZER, SOUND_NORMALIZER, Kind, kind_of, script_of, split_words

_LONGEST_CACHED = 64
# Shorter keys join too much: TTD would match "td", and Ooty "uti".
_SHORTEST_LOOSE_KEY = 4


class NameList:
    """Names and their labels. Make one and pass it as `names` to every call that needs it."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._labels: dict[tuple[int, str], str] = {}
        self._beginnings: set[tuple[int, str]] = set()
        for name, label in names.items():
            forms = [form for word in split_words(name) if (form := _forms(word)) and form[0]]
            if not forms or not isinstance(label, str) or not label.strip():
                raise InputError(
                    f"The name list has {name!r}: {label!r}. Give each name letters and a label."
                )
            hashtag = _forms("".join(form[0] for form in forms)) or forms[0]
            for level in range(3):
                keys = [form[level] for form in forms]
                self._beginnings.update((level, " ".join(keys[:count])) for count in range(1, len(keys)))
                for key in (" ".join(keys), hashtag[level]):
                    if level == 0 or len(hashtag[level]) >= _SHORTEST_LOOSE_KEY:
                        self._labels.setdefault((level, key), label)

    @classmethod
    def of(cls, names: "Names") -> "NameList":
        if isinstance(names, NameList):
            return names
        if isinstance(names, str | os.PathLike):
            return cls(read_names(names))
        if not isinstance(names, Mapping):
            raise InputError('names needs a label for each name, such as {"Amul": "ORG"}, or a file of them.')
        return cls(names)

    def merge_into(self, spans: list[ScoredSpan], words: Sequence[str]) -> list[ScoredSpan]:
        """A listed name replaces the model's spans that it touches, unless it is part of a longer one."""
        listed = [
            match
            for match in self._matches(words)
            if not any(
                start <= match.start and match.end <= end and end - start > match.end - match.start
                for start, end, *_ in spans
            )
        ]
        taken = {index for start, end, *_ in listed for index in range(start, end)}
        return sorted(listed + [span for span in spans if taken.isdisjoint(range(span.start, span.end))])

    def _matches(self, words: Sequence[str]) -> list[ScoredSpan]:
        forms = [_cached_forms(word) if len(word) <= _LONGEST_CACHED else _forms(word) for word in words]
        matches = []
        start = 0
        while start < len(words):
            # Tamil script cannot tell Dhoni from Tony, so only there is the coarse key used.
            levels = (
                (0, 1, 2) if not words[start].isascii() and script_of(words[start]) == "tamil" else (0, 1)
            )
            end, label = max(
                (self._longest(forms, start, level) for level in levels), key=lambda match: match[0]
            )
            if label:
                matches.append(ScoredSpan(start, end, label, 1.0))
            start = max(end, start + 1)
        return matches

    def _longest(
        self, forms: Sequence[tuple[str, str, str] | None], start: int, level: int
    ) -> tuple[int, str]:
        longest = (start, "")
        key = ""
        for end in range(start, len(forms)):
            form = forms[end]
            if form is None or not (form[0] or key):
                break
            if not form[0]:
                continue
            key = f"{key} {form[level]}" if key else form[level]
            if (level, key) in self._labels:
                longest = (end + 1, self._labels[level, key])
            if (level, key) not in self._beginnings:
                break
        return longest


Names = NameList | Mapping[str, str] | str | os.PathLike[str]


def _forms(word: str) -> tuple[str, str, str] | None:
    """Lower case, name key and sound key. Empty for punctuation inside a name; None for what ends one."""
    if word in (".", "-", "&", "'", "’", "+", ":", "/"):
        return ("", "", "")
    if kind_of(word) not in (Kind.WORD, Kind.NUMBER, Kind.HASHTAG):
        return None
    return (word.lstrip("#＃").replace("_", "").lower(), NAME_NORMALIZER(word), SOUND_NORMALIZER(word))


_cached_forms = lru_cache(maxsize=65_536)(_forms)
