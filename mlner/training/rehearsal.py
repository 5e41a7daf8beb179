"""Rehearsal: the package's own posts, tagged by the starting model, are learnt beside the user's.

A few posts about dishes do not show what is no dish, so alone they teach that every name is one.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from mlner.pairs import languages_folder
from mlner.pipeline.tagger import Tagger
from mlner.tags import Span
from mlner.training.augmentation import Augmenter
from mlner.training.examples import Example
from mlner.training.label_matching import LabelMatch
from mlner_preprocessing import NAME_NORMALIZER, split_words

_CORPORA = "*/corpus/train.jsonl"
# How many epochs' worth of posts are tagged, and the share of them that is in other languages.
_POOL_EPOCHS = 4
_FOREIGN_SHARE = 0.25
# The share of an epoch's posts that are respelt and recased, as real posts are.
_CHANGED_SHARE = 0.3


@dataclass
class Rehearsal:
    tagger: Tagger
    match: LabelMatch
    train: Sequence[Example]
    keep_types: bool
    # A general tag set has its own rules, and may cover common words, as DATE and OCCUPATION do.
    has_own_rules: bool
    per_epoch: int

    def __post_init__(self) -> None:
        language = self.train[0].language
        sentences = _own_posts(language, self.per_epoch * _POOL_EPOCHS)
        self._name_keys = _name_keys(self.train, self.match.new)
        self.examples = [
            Example(words, [Span(*span[:3]) for span in spans], language)
            for words, spans in zip(sentences, self.tagger.find_spans(sentences).spans, strict=True)
        ]
        self._augmenter = Augmenter(self.examples, chat=True)

    def draw(self, random: Random) -> list[Example]:
        """One epoch's posts, in the user's labels."""
        drawn = random.sample(self.examples, min(self.per_epoch, len(self.examples)))
        changed = round(len(drawn) * _CHANGED_SHARE)
        drawn[:changed] = self._augmenter.copies(self.examples, changed, random)
        return [self._relabelled(example) for example in drawn]

    def _relabelled(self, example: Example) -> Example:
        """Wherever the user might label otherwise, the tag is left unknown."""
        shared = self.match.shared
        keys = NAME_NORMALIZER.many(example.words)
        own = {index for index, key in enumerate(keys) if key in self._name_keys}
        spans = [span for span in example.spans if not _words_in([span]) <= own]
        left_out = [span for span in spans if span.label not in shared]
        if self.has_own_rules and self.keep_types:
            return replace(example, spans=left_out, unlabelled=(*shared.values(), *self.match.new))
        if self.has_own_rules:
            return replace(example, spans=[], unknown=sorted(set(range(len(keys))) - _words_in(left_out)))
        unknown = own - _words_in(spans)
        if not self.keep_types:
            spans = [span for span in spans if span.label in shared]
        if self.keep_types or self.match.new:
            spans = [span._replace(label=shared.get(span.label, span.label)) for span in spans]
            return replace(example, spans=spans, unknown=sorted(unknown))
        return replace(example, spans=[], unknown=sorted(_words_in(spans)))


def _words_in(spans: Sequence[Span]) -> set[int]:
    return {index for start, end, _ in spans for index in range(start, end)}


def _own_posts(language: str, count: int) -> list[list[str]]:
    """The words of some model-written posts: mostly in `language`, if the package has any."""
    own: list[bytes] = []
    foreign: list[bytes] = []
    for file in sorted(languages_folder().glob(_CORPORA)):
        lines = own if file.parent.parent.name == language else foreign
        lines += file.read_bytes().splitlines()
    random = Random(0)
    chosen = random.sample(own, min(len(own), round(count * (1 - _FOREIGN_SHARE))))
    chosen += random.sample(foreign, min(len(foreign), count - len(chosen)))
    return [words for line in chosen if (words := split_words(json.loads(line)["text"]))]


def _name_keys(train: Sequence[Example], labels: Sequence[str]) -> set[str]:
    """The keys of the words that stand mostly inside names of `labels`."""
    as_name: Counter[str] = Counter()
    outside: Counter[str] = Counter()
    for example in train:
        keys = NAME_NORMALIZER.many(example.words)
        outside.update(keys)
        for start, end, label in example.spans:
            if label in labels:
                as_name.update(keys[start:end])
                outside.subtract(keys[start:end])
    return {key for key, count in as_name.items() if count > outside[key]}
