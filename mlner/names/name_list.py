"""A user's own names, which are found in posts and win over the catalogue."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from mlner.errors import InputError
from mlner.names.alias_index import BARE, MIN_SOUND, AliasIndex, Match, Mention, shipped_label
from mlner.names.batch_cache import BatchCache
from mlner.names.catalogue import catalogue
from mlner.names.identities import MAX_NAME_LENGTH, Identity, catalogue_label, identify
from mlner.names.name_file import ListedName, listed_names, read_names
from mlner.names.prefilter import Prefilter
from mlner.names.spelling import Form, spelling_of
from mlner.tags import ScoredSpan

_CACHED_PHRASES = 50_000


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
        self._prefilter = Prefilter([text for row in self.rows for text in (row.name, *row.aliases)])
        own = identify([(row.name, row.label) for row in self.rows])
        self._keys = [identity.key for identity in own]
        # A listed name that the catalogue has too takes on its aliases: BJP finds भाजपा.
        self._by_catalogue_key = {
            key: entry
            for entry, (row, key) in reversed(list(enumerate(zip(self.rows, self._keys, strict=True))))
            if _is_catalogue_entity(row, key)
        }
        self._in_words = BatchCache(self._match_words, _CACHED_PHRASES)
        self._in_entities = BatchCache(self._match_entities, _CACHED_PHRASES)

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
        for (at, start, end), entry in zip(candidates, self._in_words(phrases), strict=True):
            if entry is not None:
                spans = found.setdefault(at, [])
                if spans and spans[-1].start == start:
                    spans.pop()
                if not spans or spans[-1].end <= start:
                    spans.append(ScoredSpan(start, end, self.rows[entry].label, 1.0))
        return found

    def identify(self, mentions: Sequence[Mention]) -> list[tuple[str, Identity] | None]:
        """The user's label and identity for each entity that is one of the listed names."""
        short = [(text if len(text) <= MAX_NAME_LENGTH else "", label) for text, label in mentions]
        return self._in_entities(short)

    def _match_words(self, phrases: list[str]) -> list[int | None]:
        matches = self._index.find([(phrase, "") for phrase in phrases], is_tagged=False)
        return list(map(self._accepted, phrases, matches))

    def _match_entities(self, mentions: list[Mention]) -> list[tuple[str, Identity] | None]:
        matches = self._index.find(mentions)
        found: list[tuple[str, Identity] | None] = []
        for (text, _), match, identity in zip(mentions, matches, identify(mentions), strict=True):
            entry = self._accepted(text, match)
            if entry is None and (catalogue().exact(text) is not None or not _is_short_latin(match.form)):
                entry = self._by_catalogue_key.get(identity.key)
            found.append(None if entry is None else (self.rows[entry].label, self._identity(entry)))
        return found

    def _identity(self, entry: int) -> Identity:
        name, key = self.rows[entry].name, self._keys[entry]
        return Identity(name, key if self._by_catalogue_key.get(key) == entry else name)

    def _accepted(self, text: str, match: Match) -> int | None:
        """The match's entry, unless the text may well be another word or name."""
        entry, form = match
        if entry is None or self._index.exact(text) is not None:
            return entry
        # @swigy is somebody else, and `barat` is not Bharat.
        if text.startswith(("@", "＠")) or (
            _is_short_latin(form) and not self._prefilter.has_letters_of(form.spelling)
        ):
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


def _is_short_latin(form: Form) -> bool:
    return form.spelling.isascii() and len(form.key) < MIN_SOUND and " " not in form.text


def _is_catalogue_entity(row: ListedName, key: str) -> bool:
    """A brand called Bharat is not India."""
    label = catalogue_label(key)
    return label is not None and (
        spelling_of(row.name) == spelling_of(key) or shipped_label(row.label) == label
    )
