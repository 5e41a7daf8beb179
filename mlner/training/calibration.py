"""How well a model's spans match held-out gold: its F1, and the scaling that calibrates its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.linear_model import LogisticRegression

from mlner.model.decoding import FoundSpans, log_odds
from mlner.training.examples import Example

UNCALIBRATED = (1.0, 0.0)
_MIN_SPANS_PER_CLASS = 5


@dataclass
class Outcomes:
    labels: Sequence[str]
    gold: int = 0
    right: list[bool] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)

    def add(self, examples: Sequence[Example], found: FoundSpans) -> None:
        self.gold += sum(len(example.spans) for example in examples)
        columns = (found.sentences, found.starts, found.ends, found.labels, found.probabilities)
        for sentence, start, end, label, probability in zip(
            *(item.tolist() for item in columns), strict=True
        ):
            # A type that the gold does not label is neither right nor wrong.
            if self.labels[label] not in examples[sentence].unlabelled:
                self.right.append((start, end, self.labels[label]) in examples[sentence].spans)
                self.probabilities.append(probability)

    @property
    def f1(self) -> float:
        return 200 * sum(self.right) / max(self.gold + len(self.right), 1)

    def calibration(self) -> tuple[float, float]:
        """Platt's slope and intercept; none where too few spans are right, or too few wrong, to fit them."""
        if min(sum(self.right), len(self.right) - sum(self.right)) < _MIN_SPANS_PER_CLASS:
            return UNCALIBRATED
        fit = LogisticRegression().fit(log_odds(np.array(self.probabilities))[:, None], self.right)
        slope, intercept = float(fit.coef_[0, 0]), float(fit.intercept_[0])
        return (round(slope, 4), round(intercept, 4)) if round(slope, 4) > 0 else UNCALIBRATED
