"""IECSIL's measure: the type of each token, with no regard to where entities start and end."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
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


def score_tokens(pairs: Iterable[tuple[Document, Document]]) -> TokenScores:
    """From each post's gold and predicted Document."""
    scores: dict[str, Score] = defaultdict(Score)
    for gold, predicted in pairs:
        tokens = gold.token_offsets()
        for (wanted, given), count in Counter(
            zip(_types(gold, tokens), _types(predicted, tokens), strict=True)
        ).items():
            scores[wanted] += Score(correct=count if wanted == given else 0, gold=count)
            scores[given] += Score(predicted=count)
    return TokenScores({tag: scores[tag] for tag in sorted(scores, key=lambda tag: (tag == OUTSIDE, tag))})


def _types(document: Document, tokens: Sequence[tuple[int, int]]) -> list[str]:
    labels = {index: e.label for e in document.entities for index in range(e.start, e.end)}
    return [labels.get(start, labels.get(end - 1, OUTSIDE)) for start, end in tokens]
