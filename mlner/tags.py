"""Tag schemes to spans of tokens and back, and the matching of labels that mean the same."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from mlner.errors import InputError

OUTSIDE = "O"
# The types of the shipped models.
SHIPPED_LABELS = ("PER", "ORG", "LOC", "WORK", "EVENT", "PRODUCT")
# The prefix of a lone token, then of the first, a middle and the last token of a longer entity.
SCHEMES = {
    "IO": ("I-", "I-", "I-", "I-"),
    "BIO": ("B-", "B-", "I-", "I-"),
    "BIOE": ("B-", "B-", "I-", "E-"),
    "BIOES": ("S-", "B-", "I-", "E-"),
    "flat": ("", "", "", ""),
}
_PREFIXED = re.compile(r"([BIESLU])[-_](\w.*)", re.IGNORECASE)
_BILOU_TO_BIOES = {"L": "E", "U": "S"}
_SYNONYMS = (
    ("per", "person", "name", "nep"),
    ("loc", "location", "place", "nel"),
    ("org", "organization", "organisation", "neo"),
    ("product", "things"),
    ("work", "creative-work", "entertainment"),
    ("number", "numex", "nen"),
    ("datenum", "timex", "neti"),
)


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


def to_tags(
    spans: Iterable[Span | ScoredSpan], length: int, scheme: str = "BIO", outside: str = OUTSIDE
) -> list[str]:
    """A tag for each of `length` tokens, in one of `SCHEMES`."""
    lone, first, middle, last = SCHEMES[scheme]
    tags = [outside] * length
    for start, end, label, *_ in spans:
        prefixes = [lone] if end - start == 1 else [first, *[middle] * (end - start - 2), last]
        tags[start:end] = [prefix + label for prefix in prefixes]
    return tags


to_bio = partial(to_tags, scheme="BIO")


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


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """The prefix (B, I, E or S) and the label. Both are empty for a tag with no prefix."""
    match = _PREFIXED.fullmatch(tag)
    if not match:
        return "", ""
    prefix = match[1].upper()
    return _BILOU_TO_BIOES.get(prefix, prefix), match[2]


def is_outside(tag: str) -> bool:
    return tag.lower() in ("o", "other")


def is_prefixed(tag: str) -> bool:
    return bool(split_tag(tag)[0])


def is_tag(cell: str) -> bool:
    """Whether `cell` is a tag by its look alone. A flat tag such as `location` is not."""
    return is_outside(cell) or is_prefixed(cell)


def match_label(label: str, labels: Iterable[str]) -> str | None:
    """The one of `labels` that means `label`: itself in any letter case, or else a synonym, as PERSON is."""
    by_key = {spelling.casefold(): spelling for spelling in labels}
    key = label.casefold()
    synonyms = next((group for group in _SYNONYMS if key in group), ())
    return next((by_key[name] for name in (key, *synonyms) if name in by_key), None)


def known_label(label: str, labels: Collection[str], owner: str = "The data") -> str:
    """As `match_label`, where no match is an InputError."""
    if match := match_label(label, labels):
        return match
    raise InputError(f"{owner} has no type {label!r}. Use one of: {', '.join(labels)}.")
