"""The most mentioned entities, with the spellings and scripts of each name joined."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, islice

from mlner.document import Document, Entity
from mlner.errors import DataWarning
from mlner_preprocessing import SOUND_NORMALIZER, script_of

# Distinct (day, label, spelling) counts held at once, in about 70 MB.
MAX_COUNTS = 300_000
_PUNCTUATED_NUMBER = re.compile(r"\d[.:-]\d")


@dataclass
class NameCount:
    label: str
    key: str
    day: str | None = None
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def mentions(self) -> int:
        return self.spellings.total()

    @property
    def name(self) -> str:
        return self.commonest_spellings()[0][0]

    def commonest_spellings(self) -> list[tuple[str, int]]:
        """Among equals, a hashtag comes after a plain name."""
        return sorted(self.spellings.items(), key=lambda item: (-item[1], item[0].startswith("#"), item[0]))


class EntityCounter:
    """Exact up to `max_counts` distinct spellings. Past that the rarest are forgotten: see `undercount`."""

    def __init__(self, max_counts: int = MAX_COUNTS) -> None:
        self._max_counts = max_counts
        self._counts: Counter[tuple[str | None, str, str]] = Counter()
        # No spelling's count is too low by more than this.
        self.undercount = 0

    def add(self, entities: Iterable[Entity], day: str | None = None) -> None:
        for entity in entities:
            self._counts[day, entity.label, " ".join(entity.text.split())] += 1
        if len(self._counts) > self._max_counts:
            floor = sorted(self._counts.values(), reverse=True)[self._max_counts // 2]
            self._counts = Counter({spelling: n for spelling, n in self._counts.items() if n > floor})
            self.undercount += floor

    def warn_of_undercount(self) -> None:
        if self.undercount:
            note = f"Rare spellings were forgotten to save memory. Each may be {self.undercount:,} too low."
            warnings.warn(note, DataWarning, stacklevel=3)

    def most_common(self, top: int | None = None) -> list[NameCount]:
        """The `top` names of each label on each day, the most mentioned first."""
        keys = self._joining_keys()
        names: dict[tuple[str | None, str, str], NameCount] = {}
        for (day, label, spelling), count in self._counts.items():
            key = keys[label, spelling]
            if (day, label, key) not in names:
                names[day, label, key] = NameCount(label, key, day)
            names[day, label, key].spellings[spelling] = count
        by_label: Counter[str] = Counter()
        for name in names.values():
            by_label[name.label] += name.mentions
        ranked = sorted(
            names.values(), key=lambda n: (n.day or "", -by_label[n.label], n.label, -n.mentions, n.key)
        )
        groups = groupby(ranked, key=lambda name: (name.day, name.label))
        return [name for _, group in groups for name in islice(group, top)]

    def _joining_keys(self) -> dict[tuple[str, str], str]:
        """`Entity.key`, except in Tamil script, which cannot tell Dhoni from Tony.

        A Tamil spelling joins the most mentioned name that sounds like it, in another script if there is one.
        """
        mentions: Counter[tuple[str, str]] = Counter()
        for (_, label, spelling), count in self._counts.items():
            mentions[label, spelling] += count
        keys = {(label, text): _key(text, label) for label, text in mentions}
        tamil = {entry for entry in keys if not entry[1].isascii() and script_of(entry[1]) == "tamil"}
        if not tamil:
            return keys
        sounds = SOUND_NORMALIZER.many([text for _, text in keys])
        weights: Counter[tuple[str, str, bool]] = Counter()
        alike = defaultdict(set)
        for (entry, key), sound in zip(keys.items(), sounds, strict=True):
            weights[entry[0], key, entry in tamil] += mentions[entry]
            alike[entry[0], sound].add(key)
        for (label, text), sound in zip(list(keys), sounds, strict=True):
            if (label, text) in tamil:
                ranks = [(weights[label, k, False], weights[label, k, True], k) for k in alike[label, sound]]
                keys[label, text] = max(ranks)[2]
        return keys


def _key(text: str, label: str) -> str:
    # The key drops punctuation, which would make one name of 2.5 and 25.
    if _PUNCTUATED_NUMBER.search(text):
        return text.lower()
    return Entity(text, label, 0, len(text)).key or text


def count_entities(posts: Iterable[Document], *, top: int | None = None) -> list[NameCount]:
    """The `top` names of each label, as NameCounts: `count_entities(mlner.predict(texts), top=10)`.

    `posts` are tagged Documents. A DataWarning says if rare spellings were forgotten to save memory.
    """
    counter = EntityCounter()
    for post in posts:
        counter.add(post.entities)
    counter.warn_of_undercount()
    return counter.most_common(top)
