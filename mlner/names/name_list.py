"""A user's own names, which are found in posts and win over the catalogue."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from mlner.errors import InputError
from mlner.names.alias_index import BARE, MIN_SOUND, AliasIndex, Match, shipped_label
from mlner.names.batch_cache import BatchCache
from mlner.names.catalogue import catalogue
from mlner.names.data import is_ordinary
from mlner.names.identities import MAX_NAME_LENGTH, Identity, catalogue_label, identify
from mlner.names.name_file import ListedName, listed_names, read_names
from mlner.names.prefilter import Prefilter
from mlner.names.spelling import spelling_of
from mlner.tags import ScoredSpan

_CACHED_PHRASES = 50_000
_SAME_LETTERS = (("th", "t"), ("dh", "d"), ("w", "v"), ("y", "i"))


class NameList:
    """Your own names, indexed once for many calls: `predict(text, names=NameList({"Amul": "ORG"}))`.

    `names` maps each name to its label, or to its label and aliases: `{"Swiggy": ("ORG", ["@SwiggyCares"])}`.
    It may also be a file, a frame or a list of dicts with `name`, `label` and `aliases`.
    Raises InputError for a name with no letters or no label, and for an alias that two names share.
    """

    def __init__(self, names: "Names") -> None:
        self.rows = read_names(names) if isinstance(names, str | os.PathLike) else listed_names(names)
        self.names = {row.name: row.label for row in self.rows}
        self._index = AliasIndex.of(self.rows)
        self._check()
        texts = [(entry, text) for entry, row in enumerate(self.rows) for text in (row.name, *row.aliases)]
        self._prefilter = Prefilter([text for _, text in texts])
        self._longest = MAX_NAME_LENGTH + max((len(text) for _, text in texts), default=0)
        self._letters = {_letters(spelling_of(text)) for _, text in texts}
        self._keys = [key for _, key in identify([(row.name, row.label) for row in self.rows])]
        # A tagged mention with a listed name's key is that name: BJP finds भाजपा.
        self._by_key: dict[str, int] = {}
        for entry, (row, key) in enumerate(zip(self.rows, self._keys, strict=True)):
            if _is_same_entity(row, key):
                self._by_key.setdefault(key, entry)
        self._entries = BatchCache(self._match, _CACHED_PHRASES)

    def __reduce__(self) -> tuple[Any, ...]:
        return NameList, (self.rows,)

    @classmethod
    def of(cls, names: "Names | None", labels: Collection[str] = ()) -> "NameList | None":
        """Whatever `names=` takes, as a NameList. A file's labels are spelt as in `labels`."""
        if names is None or isinstance(names, NameList):
            return names
        return cls(read_names(names, labels) if isinstance(names, str | os.PathLike) else names)

    def find(self, sentences: Sequence[Sequence[str]]) -> dict[int, list[ScoredSpan]]:
        """The listed names in each sentence that has any. Of two that overlap, the first and longest wins."""
        candidates = self._prefilter.candidates(sentences)
        phrases = [" ".join(sentences[at][start:end]) for at, start, end in candidates]
        found: dict[int, list[ScoredSpan]] = {}
        for (at, start, end), entry in zip(candidates, self._entries_of(phrases), strict=True):
            if entry is not None:
                spans = found.setdefault(at, [])
                if spans and spans[-1].start == start:
                    spans.pop()
                if not spans or spans[-1].end <= start:
                    spans.append(ScoredSpan(start, end, self.rows[entry].label, 1.0))
        return found

    def identify(self, entities: Sequence[tuple[str, str, float]]) -> list[tuple[str, Identity] | None]:
        """For each (text, key, score) that is one of the listed names, the user's label and identity."""
        # What `find` gave has score 1.
        found = [text for text, _, score in entities if score == 1]
        entries = dict(zip(found, self._entries_of(found), strict=True))
        listed: list[tuple[str, Identity] | None] = []
        for text, key, score in entities:
            entry = entries[text] if score == 1 else None
            if entry is None and key in self._by_key and not _may_be_word(text):
                entry = self._by_key[key]
            listed.append(None if entry is None else (self.rows[entry].label, self._identity(entry)))
        return listed

    def _entries_of(self, phrases: Sequence[str]) -> list[int | None]:
        """What is longer than any name stays out of the cache."""
        return self._entries([phrase if len(phrase) <= self._longest else "" for phrase in phrases])

    def _identity(self, entry: int) -> Identity:
        name, key = self.rows[entry].name, self._keys[entry]
        is_known = self._by_key.get(key) == entry and catalogue_label(key) is not None
        return Identity(name, key if is_known else name)

    def _match(self, phrases: list[str]) -> list[int | None]:
        entries = dict(zip(phrases, map(self._index.exact, phrases), strict=True))
        # Most candidates are ordinary words, which only their own spelling matches.
        others = [
            phrase
            for phrase, entry in entries.items()
            if entry is None and not is_ordinary(spelling_of(phrase))
        ]
        matches = self._index.find([(phrase, "") for phrase in others], is_tagged=False)
        entries.update(zip(others, map(self._accepted, others, matches), strict=True))
        return list(entries.values())

    def _accepted(self, text: str, match: Match) -> int | None:
        """The match's entry, unless the text may well be another word or name."""
        entry, form = match
        # @swigy is somebody else, and `barat` is not Bharat.
        if entry is None or text.startswith(("@", "＠")):
            return None
        if _is_short_latin(form.text) and _letters(form.spelling) not in self._letters:
            return None
        # Amulya is not Amul with an ending, and தோனி is not Tony.
        shipped = catalogue()
        other = shipped.exact(text)
        if other is None or shipped.names[other] == self._keys[entry]:
            return entry
        return entry if shipped.labels[other] == BARE and form.text == text else None

    def _check(self) -> None:
        owners: dict[str, str] = {}
        for name, _, aliases in self.rows:
            for text in (name, *aliases):
                if not any(map(str.isalnum, text)):
                    raise InputError(f"The name list has {text!r}. Give each name letters and a label.")
            for alias in aliases:
                if (owner := owners.setdefault(spelling_of(alias), name)) != name:
                    raise InputError(
                        f"{alias!r} is an alias of both {owner!r} and {name!r}. Keep it for one."
                    )


Names = NameList | Mapping[str, Any] | Iterable[Any] | str | os.PathLike[str]


def merge_spans(listed: Sequence[ScoredSpan], spans: Sequence[ScoredSpan]) -> list[ScoredSpan]:
    """A listed name replaces the model's spans that it touches, unless it is part of a longer one."""
    span_at = {index: span for span in spans for index in range(span.start, span.end)}

    def in_longer_span(match: ScoredSpan) -> bool:
        span = span_at.get(match.start, match)
        return match.end <= span.end and span.end - span.start > match.end - match.start

    kept = [match for match in listed if not in_longer_span(match)]
    taken = {index for start, end, *_ in kept for index in range(start, end)}
    return sorted(chain(kept, (span for span in spans if taken.isdisjoint(range(span.start, span.end)))))


def _is_short_latin(text: str) -> bool:
    return text.isascii() and len(text) <= MIN_SOUND and " " not in text


def _may_be_word(text: str) -> bool:
    """Whether a mention that only resembles a name may be another word, as `poori` and `barat` are."""
    return catalogue().exact(text) is None and (_is_short_latin(text) or is_ordinary(spelling_of(text)))


def _letters(spelling: str) -> str:
    """What two spellings of one short name must share."""
    for old, new in _SAME_LETTERS:
        spelling = spelling.replace(old, new)
    return "".join(letter for letter, _ in groupby(spelling))


def _is_same_entity(row: ListedName, key: str) -> bool:
    """Whether the name means what the catalogue takes it for. A brand called Bharat is not India."""
    label = catalogue_label(key)
    if label is None:
        return True
    return spelling_of(row.name) == spelling_of(key) or shipped_label(row.label) == label
