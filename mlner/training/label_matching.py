"""How the user's labels relate to the starting model's: which are its types, and which are new."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mlner.pipeline.tagger import Tagger
from mlner.tags import match_label
from mlner.training.examples import Example

_CLASSIC_TYPES = ("PER", "LOC", "ORG")
_SAMPLE_SIZE = 2000
# An earlier label is near a new one if it is given to this share of its names.
_MIN_SHARE = 1 / 5


def nearest_labels(tagger: Tagger, train: Sequence[Example], labels: Sequence[str]) -> dict[str, str | None]:
    """For each label, the one of `tagger`'s that is most often given to its names: PERSON is near PER."""
    sample = train[:: max(1, len(train) // _SAMPLE_SIZE)]
    votes: dict[str, Counter[str]] = {label: Counter() for label in labels}
    for example, tags in zip(sample, tagger.tag_tokens([example.words for example in sample]), strict=True):
        for start, _, label in example.spans:
            votes[label][tags[start][2:]] += 1
    nearest: dict[str, str | None] = {}
    for label, counts in votes.items():
        named = [
            (count, old) for old, count in counts.items() if old and count >= counts.total() * _MIN_SHARE
        ]
        nearest[label] = label if label in tagger.labels else max(named, default=(0, None))[1]
    return nearest


@dataclass(frozen=True)
class LabelMatch:
    # The user's label for each of the starting model's types that they label too.
    shared: dict[str, str]
    new: list[str]
    left_out: list[str]

    @classmethod
    def of(cls, tagger: Tagger, train: Sequence[Example], labels: Sequence[str]) -> "LabelMatch":
        by_name = {label: match_label(label, tagger.labels) for label in labels}
        shared = {old: label for label, old in by_name.items() if old}
        # A label's names alone cannot tell another word for a type (WHO) from a part of it (CRICKETER).
        # So they count only in a general tag set, which has several of the classic types.
        others = [label for label, old in by_name.items() if not old]
        nearest = nearest_labels(tagger, train, labels) if others else {}
        by_names = {old: label for label in others if (old := nearest[label]) and _is_classic(old)}
        if sum(map(_is_classic, by_names | shared)) > 1:
            shared = by_names | shared
        new = [label for label in others if label not in shared.values()]
        return cls(shared, new, [old for old in tagger.labels if old not in shared])

    @property
    def has_classic_types(self) -> bool:
        """Whether the user labels people, places and organisations, as most corpora do."""
        return sum(map(_is_classic, self.shared)) >= len(_CLASSIC_TYPES)


def _is_classic(label: str) -> bool:
    return match_label(label, _CLASSIC_TYPES) is not None
