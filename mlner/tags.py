"""Tag schemes to spans of tokens, and back."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"
# The types of the shipped models.
SHIPPED_LABELS = ("PER", "ORG", "LOC", "WORK", "EVENT", "PRODUCT")


class Span(NamedTuple):
    """Tokens `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str


class ScoredSpan(NamedTuple):
    """A predicted Span, with the probability that it is right."""

    start: int
    end: int
    label: str
    score: float


def bio_tags(labels: Iterable[str]) -> list[str]:
    """A model's tags in the order of its outputs: O, then B and I for each label."""
    return [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def to_bio(spans: Iterable[Span | ScoredSpan], length: int) -> list[str]:
    tags = [OUTSIDE] * length
    for start, end, label, *_ in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def from_bio(tags: Sequence[str], *, strict: bool = True) -> list[Span]:
    """An `I-` that continues nothing is no entity when `strict`; otherwise it starts one, as in conlleval."""
    spans: list[Span] = []
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        prefix, label = tag[0], tag[2:]
        if prefix == "I" and spans and spans[-1].end == index and spans[-1].label == label:
            spans[-1] = spans[-1]._replace(end=index + 1)
        elif prefix == "B" or not strict:
            spans.append(Span(index, index + 1, label))
    return spans
