"""IECSIL's measure: the type of each token, with no regard to where entities start and end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlner.document import Document
from mlner.evaluation.scoring.scores import Score, percent, total
from mlner.tags import OUTSIDE


@dataclass(frozen=True)
class TokenScores:
    """Not comparable with entity F1: most tokens are outside entities, and easy."""

    per_tag: dict[str, Score]

    @property
    def accuracy(self) -> float:
        return total(self.per_tag.values()).recall

    @property
    def baseline(self) -> float:
        """The accuracy of tagging nothing."""
        return percent(self.per_tag.get(OUTSIDE, Score()).gold, total(self.per_tag.values()).gold)

    def to_dict(self) -> dict[str, Any]:
        return {
            "token_accuracy": self.accuracy,
            "token_accuracy_of_tagging_nothing": self.baseline,
            "token_f1_per_tag": {tag: score.f1 for tag, score in self.per_tag.items()},
        }


def score_tokens(gold: Sequence[Document], predicted: Sequence[Document]) -> TokenScores:
    correct: Counter[str] = Counter()
    in_gold: Counter[str] = Counter()
    in_predicted: Counter[str] = Counter()
    for gold_post, predicted_post in zip(gold, predicted, strict=True):
        tokens = gold_post.token_offsets()
        wanted, given = _types(gold_post, tokens), _types(predicted_post, tokens)
        in_gold.update(wanted)
        in_predicted.update(given)
        correct.update(tag for tag, other in zip(wanted, given, strict=True) if tag == other)
    tags = sorted(in_gold | in_predicted, key=lambda tag: (tag == OUTSIDE, tag))
    return TokenScores({tag: Score(correct[tag], in_predicted[tag], in_gold[tag]) for tag in tags})


def _types(document: Document, tokens: Sequence[tuple[int, int]]) -> list[str]:
    labels = {place: e.label for e in document.entities for place in range(e.start, e.end)}
    return [labels.get(start, labels.get(end - 1, OUTSIDE)) for start, end in tokens]
