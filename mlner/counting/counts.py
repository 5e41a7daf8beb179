"""Mentions and posts of each entity, in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from mlner.counting.periods import period_before
from mlner.document import Entity
from mlner.names.identities import Identity, catalogue_label
from mlner.tags import SHIPPED_LABELS

# Distinct (period, label, spelling) counts held at once, in about 100 MB.
MAX_COUNTS = 300_000
# The catalogue's type for an entity wins unless the tagger gave another this many times as often.
_CATALOGUE_WEIGHT = 5


@dataclass
class NameCount:
    """One entity in one period. `previous` is its mentions in the period before, if that had any posts."""

    name: str
    label: str
    key: str
    period: str | None = None
    posts: int = 0
    previous: int | None = None
    spellings: Counter[str] = field(default_factory=Counter, repr=False)

    @property
    def mentions(self) -> int:
        return self.spellings.total()

    @property
    def change(self) -> int | None:
        return None if self.previous is None else self.mentions - self.previous

    def commonest_spellings(self) -> list[tuple[str, int]]:
        """Among equals, a hashtag comes after a plain name."""
        return sorted(self.spellings.items(), key=lambda item: (-item[1], item[0].startswith("#"), item[0]))


class EntityCounter:
    """Exact up to `max_counts` distinct spellings. Past that the rarest are forgotten: see `undercount`."""

    def __init__(self, by: str | None = None, max_counts: int = MAX_COUNTS) -> None:
        self.by, self._max_counts = by, max_counts
        self._mentions: Counter[tuple[str | None, str, str, Identity]] = Counter()
        self._posts: Counter[tuple[str | None, str]] = Counter()
        self.posts_by_period: Counter[str | None] = Counter()
        # No spelling's count is too low by more than this.
        self.undercount = 0

    def add(self, entities: Iterable[Entity], period: str | None = None) -> None:
        """Count one post."""
        self.posts_by_period[period] += 1
        keys = set()
        for entity in entities:
            identity = entity.identity or Identity(entity.name, entity.key)
            self._mentions[period, entity.label, entity.text, identity] += 1
            keys.add(identity.key)
        for key in keys:
            self._posts[period, key] += 1
        if len(self._mentions) > self._max_counts:
            self._forget_the_rarest()

    def _forget_the_rarest(self) -> None:
        floor = sorted(self._mentions.values(), reverse=True)[self._max_counts // 2]
        self._mentions = Counter(
            {mention: count for mention, count in self._mentions.items() if count > floor}
        )
        kept = {(period, identity.key) for period, _, _, identity in self._mentions}
        self._posts = Counter({entity: self._posts[entity] for entity in kept})
        self.undercount += floor

    def rows(self) -> list[NameCount]:
        """By period, then by label and entity, the most mentioned first. An entity has one name and label."""
        shown = self._names_and_labels()
        rows: dict[tuple[str | None, str], NameCount] = {}
        by_label: Counter[str] = Counter()
        for (period, _, text, (_, key)), count in self._mentions.items():
            if (period, key) not in rows:
                rows[period, key] = NameCount(*shown[key], key, period)
            rows[period, key].spellings[" ".join(text.split())] += count
            by_label[rows[period, key].label] += count
        before = {period: period_before(period, self.by) for period in self.posts_by_period}
        for (period, key), row in rows.items():
            row.posts = min(self._posts[period, key], row.mentions)
            if before[period] is not None and before[period] in self.posts_by_period:
                earlier = rows.get((before[period], key))
                row.previous = earlier.mentions if earlier else 0
        return sorted(
            rows.values(),
            key=lambda row: (row.period or "", -by_label[row.label], row.label, -row.mentions, row.key),
        )

    def _names_and_labels(self) -> dict[str, tuple[str, str]]:
        names: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        labels: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for (_, label, _, (name, key)), count in self._mentions.items():
            names[key][name] += count
            labels[key][label] += count
        return {key: (_best_name(names[key]), _best_label(key, labels[key])) for key in names}


def _best_name(counts: dict[str, int]) -> str:
    """In Latin letters if there is one, as the catalogue's names are, and with a capital if there is one."""
    return min(counts, key=lambda name: (not name.isascii(), name.islower(), -counts[name], name))


def _best_label(key: str, counts: dict[str, int]) -> str:
    """A label of the user's own comes first."""
    if len(counts) > 1 and (listed := catalogue_label(key)) in counts:
        counts[listed] *= _CATALOGUE_WEIGHT
    return min(counts, key=lambda label: (label in SHIPPED_LABELS, -counts[label], label))
