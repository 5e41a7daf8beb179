"""A user's own names, found by normal form at predict time."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from mlner.errors import InputError
from mlner.names.name_file import read_names
from mlner.tags import ScoredSpan
from mlner_preprocessing import NAME_NORMALIZER, SOUND_NORMALIZER, Kind, kind_of, script_of, split_words

# The indices of a word's three forms, from the strictest to the loosest.
_SPELLING, _NAME_KEY, _SOUND_KEY = range(3)
_MAX_CACHED_LENGTH = 64
# Shorter keys join too much: TTD would match "td", and Ooty "uti".
_MIN_LOOSE_KEY_LENGTH = 4


class NameList:
    """Names and their labels, indexed once for many calls: `predict(text, names=NameList({"Amul": "ORG"}))`.

    A name with no letters or no label raises InputError.
    """

    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = dict(names)
        self._labels: dict[tuple[int, str], str] = {}
        self._beginnings: set[tuple[int, str]] = set()
        for name, label in names.items():
            forms = [form for word in split_words(name) if (form := _forms(word)) and form[_SPELLING]]
            if not forms or not isinstance(label, str) or not label.strip():
                raise InputError(
                    f"The name list has {name!r}: {label!r}. Give each name letters and a label."
                )
            hashtag = _forms("".join(form[_SPELLING] for form in forms)) or forms[0]
            for level in (_SPELLING, _NAME_KEY, _SOUND_KEY):
                keys = [form[level] for form in forms]
                self._beginnings.update((level, " ".join(keys[:count])) for count in range(1, len(keys)))
                for key in (" ".join(keys), hashtag[level]):
                    if level == _SPELLING or len(hashtag[level]) >= _MIN_LOOSE_KEY_LENGTH:
                        self._labels.setdefault((level, key), label)

    @classmethod
    def of(cls, names: "Names | None", labels: Collection[str] = ()) -> "NameList | None":
        """Whatever `names=` takes, as a NameList. A file's labels are spelt as in `labels`."""
        if names is None or isinstance(names, NameList):
            return names
        if isinstance(names, str | os.PathLike):
            return cls(read_names(names, labels))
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
        forms = [_cached_forms(word) if len(word) <= _MAX_CACHED_LENGTH else _forms(word) for word in words]
        matches = []
        start = 0
        while start < len(words):
            # Tamil script cannot tell Dhoni from Tony, so only there is the coarse key used.
            is_tamil = not words[start].isascii() and script_of(words[start]) == "tamil"
            levels = (_SPELLING, _NAME_KEY, _SOUND_KEY) if is_tamil else (_SPELLING, _NAME_KEY)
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
            if form is None or not (form[_SPELLING] or key):
                break
            if not form[_SPELLING]:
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
