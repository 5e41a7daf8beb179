"""Names that are labelled in one place and not, or otherwise, in another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mlner.document import Document, Entity
from mlner.evaluation.scoring.mistakes import words_around
from mlner.tags import OUTSIDE
from mlner_preprocessing import NAME_NORMALIZER

# How much another mention says about this one, when they differ in letter case or in spelling.
_OTHER_CASE, _OTHER_SPELLING = 0.4, 0.1
# Titles and brands are often common words, so a label on one is less suspect than a missing label.
_COMMON_WORD = 0.6
_MIN_SUSPICION = 0.1


class Mention(NamedTuple):
    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


# A name's mentions by their text and label.
_Readings = dict[tuple[str, str], list[Mention]]


@dataclass(frozen=True)
class Inconsistency:
    """`text` has `label` at `mentions`, but `usual` elsewhere. Either is O for no label."""

    text: str
    label: str
    usual: str
    # How often the name has the usual label, in any spelling.
    usual_count: int
    # From 0 to 1. It ranks, and is not a probability.
    suspicion: float
    mentions: list[Mention]

    def context(self) -> str:
        document, start, end = self.mentions[0]
        return str(
            words_around(document.text, start, end, [Entity(self.text, self.label, start, end)], reach=25)
        )

    def to_dict(self) -> dict[str, Any]:
        mentions = [
            {"origin": post.location(), "start": start, "end": end} for post, start, end in self.mentions
        ]
        return vars(self) | {"mentions": mentions}


def find_inconsistencies(documents: Sequence[Document]) -> list[Inconsistency]:
    """The likeliest mistakes first."""
    by_name: dict[tuple[str, ...], _Readings] = defaultdict(lambda: defaultdict(list))
    for name, label, mention in _mentions(documents):
        by_name[name][mention.text, label].append(mention)
    found = [item for readings in by_name.values() for item in _suspects(readings)]
    return sorted(found, key=lambda item: -item.suspicion)


def _suspects(readings: _Readings) -> Iterator[Inconsistency]:
    counts: Counter[str] = Counter()
    in_any_case: Counter[tuple[str, str]] = Counter()
    for (text, label), mentions in readings.items():
        counts[label] += len(mentions)
        in_any_case[text.lower(), label] += len(mentions)
    if len(counts) == 1:
        return

    def support(text: str, label: str) -> float:
        exact, alike = len(readings.get((text, label), ())), in_any_case[text.lower(), label]
        return exact + _OTHER_CASE * (alike - exact) + _OTHER_SPELLING * min(counts[label] - alike, 10)

    for (text, label), mentions in readings.items():
        own = support(text, label)
        rival, usual = max((support(text, other), other) for other in counts if other != label)
        suspicion = rival / (rival + own + 1) * (_COMMON_WORD if usual == OUTSIDE else 1)
        # A mention's lack of a label is what is in doubt, so it does not vouch for itself.
        if rival >= own - (label == OUTSIDE) and suspicion >= _MIN_SUSPICION:
            yield Inconsistency(text, label, usual, counts[usual], round(suspicion, 3), mentions)


def _mentions(documents: Sequence[Document]) -> Iterator[tuple[tuple[str, ...], str, Mention]]:
    """Every entity, and then every run of words outside entities that spells one of their names."""
    distinct = list({word for document in documents for word in document.words()})
    # Corpora have rules of their own for hashtags and mentions, so #Modi is not compared with Modi.
    keys = {
        word: (word[0] if word.startswith(("#", "@")) else "") + key
        for word, key in zip(distinct, NAME_NORMALIZER.many(distinct), strict=True)
    }
    names: set[tuple[str, ...]] = set()
    outside = []
    for document in documents:
        tokens, keyed = document.token_offsets(), [keys[word] for word in document.words()]
        taken = set()
        for entity in document.entities:
            covered = [
                i for i, (start, end) in enumerate(tokens) if start < entity.end and entity.start < end
            ]
            taken.update(covered)
            if name := tuple(keyed[index] for index in covered):
                names.add(name)
                yield name, entity.label, Mention(document, entity.start, entity.end)
        outside.append((document, tokens, keyed, taken))
    lengths = sorted(set(map(len, names)), reverse=True)
    first_words = {name[0] for name in names}
    for document, tokens, keyed, taken in outside:
        for first in (index for index, key in enumerate(keyed) if key in first_words):
            for name in (tuple(keyed[first : first + length]) for length in lengths):
                if name in names and taken.isdisjoint(run := range(first, first + len(name))):
                    taken.update(run)
                    yield name, OUTSIDE, Mention(document, tokens[first][0], tokens[run[-1]][1])
