"""Labelled sentences as training reads them, and their split into train and dev."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mlner.document import Document
from mlner.errors import InputError, option
from mlner.evaluation.duplicates import duplicate_key
from mlner.model.seen_names import pack_names
from mlner.tags import Span
from mlner.training.privacy import is_personal_name, masked


@dataclass(frozen=True, slots=True)
class Example:
    words: Sequence[str]
    spans: Sequence[Span]
    language: str = ""
    # Above 0 for a corpus with labelling rules of its own.
    corpus: int = 0
    # Labels that the corpus does not give: a word outside its spans may still be one of these.
    unlabelled: tuple[str, ...] = ()
    # The indexes of words that may have any tag.
    unknown: Sequence[int] = field(default=(), repr=False)
    # Soft labels, [words, tags]: a teacher's probabilities, which are learnt in place of `spans`.
    marginals: np.ndarray | None = field(default=None, repr=False, compare=False)


def examples_from(documents: Iterable[Document], language: str = "") -> list[Example]:
    examples = (Example(document.words(), document.spans(), language) for document in documents)
    return [example for example in examples if example.words]


def without_personal_data(examples: Iterable[Example]) -> list[Example]:
    return [replace(example, words=masked(example.words, seed)) for seed, example in enumerate(examples)]


def pack_seen_names(examples: Iterable[Example]) -> bytes:
    names = ("".join(example.words[start:end]) for example in examples for start, end, _ in example.spans)
    return pack_names(name for name in names if not is_personal_name(name))


def split_off(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """(train, dev), with all copies of a sentence on one side and, where possible, names on both."""
    groups = defaultdict(list)
    for example in examples:
        groups[duplicate_key(example.words)].append(example)
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    named = [group for group in order if any(example.spans for example in group)]
    plain = [group for group in order if not any(example.spans for example in group)]
    if len(named) < 2:
        raise InputError(
            f"Too few different sentences have entities for a dev split. Label more, or pass {option('dev')}."
        )
    cut_named, cut_plain = max(1, round(len(named) * share)), round(len(plain) * share)
    train, dev = named[cut_named:] + plain[cut_plain:], named[:cut_named] + plain[:cut_plain]
    return [example for group in train for example in group], [example for group in dev for example in group]
