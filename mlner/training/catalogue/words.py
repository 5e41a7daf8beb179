"""How names are spelt across scripts, and which words are not names."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlner.names.data import HASH_TYPE, word_hash
from mlner.names.spelling import spelling_of
from mlner.training.examples import Example
from mlner.training.privacy import is_personal_word
from mlner.training.shipped.spelling_rules import learn_rules
from mlner_preprocessing import SOUND_NORMALIZER, Normalizer
from mlner_preprocessing.normalizer import Rule

# गांव is spelt gaon. It ends so many villages that the learner would bend every name to it.
_START = Normalizer([*SOUND_NORMALIZER.rules, ("kaon", "kav"), ("kanv", "kav")])
_WORDS_PER_LANGUAGE = 1_500
_MIN_WORD_LENGTH = 6
# Joining two names costs this many times what splitting one does.
_COLLISION_COST = 6
# An ordinary word is seen this often outside names, and this many times as often as inside them.
_MIN_USES, _MIN_RATIO = 2, 3


class Alias(NamedTuple):
    entity: str
    label: str
    language: str
    text: str


def read_aliases(data: Path) -> list[Alias]:
    lines = (
        line
        for file in sorted(data.glob("names/aliases/*.tsv"))
        for line in file.read_text("utf-8").splitlines()
    )
    return [Alias(*line.split("\t")) for line in lines]


def plain_names(data: Path, aliases: Iterable[Alias]) -> list[tuple[str, str]]:
    """The label and text of every listed name."""
    files = sorted([*data.glob("names/*.tsv"), *data.glob("names/lists/*.tsv")])
    rows = (line.split("\t") for file in files for line in file.read_text("utf-8").splitlines())
    return [(label, name) for name, label, *_ in rows] + [(alias.label, alias.text) for alias in aliases]


def learn_sounds(aliases: Sequence[Alias]) -> list[Rule]:
    """Rules that join the words of a native name with those of its English one."""
    english = {alias.entity: alias.text.split() for alias in reversed(aliases) if alias.language == "en"}
    by_language = defaultdict(set)
    for entity, _, language, text in aliases:
        if not text.isascii() and len(text.split()) == len(english.get(entity, ())):
            for native, latin in zip(text.split(), english[entity], strict=True):
                if latin.isalpha() and len(latin) >= _MIN_WORD_LENGTH and not native.isascii():
                    by_language[language].add((native, latin.lower()))
    draw = random.Random(0).sample
    pairs = [
        pair
        for _, words in sorted(by_language.items())
        for pair in draw(sorted(words), min(len(words), _WORDS_PER_LANGUAGE))
    ]
    # Many Hindi names differ only in a last vowel or a voiced stop, and must stay apart.
    distinct = sorted({native for native, _ in by_language["hi"]})
    return learn_rules(pairs, (), distinct, _START, collision_cost=_COLLISION_COST)


def ordinary_words(examples: Iterable[Example], lexicon: Iterable[tuple[str, str]]) -> bytes:
    """The sorted hashes of the words that stand mostly outside names, and of their romanisations."""
    outside: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for example in examples:
        words = list(example.words)
        for start, end, _ in reversed(example.spans):
            # A word in a longer name, such as the Point of Chai Point, is no name on its own.
            if end - start == 1:
                inside[spelling_of(words[start])] += 1
            del words[start:end]
        outside.update(words)
    uses: Counter[str] = Counter()
    for word, count in outside.items():
        if word[0].isalpha() and not is_personal_word(word):
            uses[spelling_of(word)] += count
    ordinary = {word for word, count in uses.items() if count >= max(_MIN_USES, _MIN_RATIO * inside[word])}
    ordinary |= {latin for native, latin in lexicon if spelling_of(native) in ordinary and not inside[latin]}
    return np.array(sorted(set(map(word_hash, ordinary))), dtype=HASH_TYPE).tobytes()
