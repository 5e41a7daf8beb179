"""Names that are labelled in one place and not, or otherwise, in another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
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
    by_name: dict[tuple[str, ...], dict[tuple[str, str], list[Mention]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for name, label, mention in _mentions(documents):
        by_name[name][mention.text, label].append(mention)
    found = [item for readings in by_name.values() for item in _suspects(readings)]
    return sorted(found, key=lambda item: -item.suspicion)


def _suspects(readings: dict[tuple[str, str], list[Mention]]) -> Iterator[Inconsistency]:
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
    offsets = [document.token_offsets() for document in documents]
    words = [document.words() for document in documents]
    distinct = list({word for sentence in words for word in sentence})
    # Corpora have rules of their own for hashtags and mentions, so #Modi is not compared with Modi.
    keys = {
        word: (word[0] if word.startswith(("#", "@")) else "") + key
        for word, key in zip(distinct, NAME_NORMALIZER.many(distinct), strict=True)
    }
    names: set[tuple[str, ...]] = set()
    outside: list[list[str | None]] = []
    for document, tokens, sentence in zip(documents, offsets, words, strict=True):
        free: list[str | None] = [keys[word] for word in sentence]
        for entity in document.entities:
            covered = [
                i for i, (start, end) in enumerate(tokens) if start < entity.end and entity.start < end
            ]
            for index in covered:
                free[index] = None
            if name := tuple(keys[sentence[index]] for index in covered):
                names.add(name)
                yield name, entity.label, Mention(document, entity.start, entity.end)
        outside.append(free)

    beginnings = {part for name in names for part in accumulate((key,) for key in name)}
    for document, tokens, free in zip(documents, offsets, outside, strict=True):
        first = 0
        while first < len(free):
            longest: tuple[Any, ...] = ()
            last = first + 1
            while last <= len(free) and (run := tuple(free[first:last])) in beginnings:
                longest = run if run in names else longest
                last += 1
            if longest:
                end = tokens[first + len(longest) - 1][1]
                yield longest, OUTSIDE, Mention(document, tokens[first][0], end)
            first += len(longest) or 1
