"""Everything that the shipped models learn from, with its credit and licence."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field

from mlner.pairs import BASE, languages_folder
from mlner.tags import SHIPPED_LABELS


@dataclass(frozen=True)
class Corpus:
    """A corpus with its authors' labels. Types that `labels` does not map are read as no entity."""

    language: str
    files: tuple[str, ...]
    labels: Mapping[str, str] = field(default_factory=lambda: {label: label for label in SHIPPED_LABELS[:3]})
    # Our types that it marks seldom or never, and which must not be learnt as no entity.
    unlabelled: tuple[str, ...] = ("WORK", "EVENT", "PRODUCT")


_ILNER = {"NEP": "PER", "NEO": "ORG", "NEL": "LOC"}
CORPORA = {
    "hiner-hi": Corpus(
        "hi-en", ("train.conll",), {"PERSON": "PER", "ORGANIZATION": "ORG", "LOCATION": "LOC"}
    ),
    "ilner-hi": Corpus("hi-en", ("train.conll",), _ILNER),
    "ilner-te": Corpus("te-en", ("train.conll",), _ILNER),
    "multiner-ta": Corpus("ta-en", ("train.conll",)),
    "naamapadam-kn": Corpus("kn-en", ("kn_val.json",)),
    # Its authors keep sections F and H for test and dev.
    "btc-en": Corpus("en", ("a.conll", "b.conll", "e.conll", "g.conll")),
    "wnut17-en": Corpus(
        "en",
        ("train.conll",),
        {"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC"}
        | {"creative-work": "WORK", "product": "PRODUCT"},
        ("EVENT",),
    ),
    "rifat-bn": Corpus("bn-en", ("train.conll",)),
    "banglakit-bn": Corpus("bn-en", ("train.jsonl",), {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC"}),
}


def read_sources() -> list[dict[str, str]]:
    """Each source's name, use, authors, licence and home."""
    with (languages_folder() / BASE / "sources.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))
