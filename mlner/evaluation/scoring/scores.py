"""Counts to precision, recall and F1, and how sure those are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_CALIBRATION_BINS = 10


@dataclass(frozen=True, slots=True)
class Score:
    """Precision, recall and F1 are out of 100, and 0 where there is nothing to divide by."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return percent(self.correct, self.predicted)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.predicted + self.gold)

    def __add__(self, other: "Score") -> "Score":
        return Score(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    def to_dict(self) -> dict[str, Any]:
        names = ("precision", "recall", "f1", "correct", "predicted", "gold")
        return {name: getattr(self, name) for name in names}


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def total(scores: Iterable[Score]) -> Score:
    return sum(scores, Score())


def resampled_f1(systems: Sequence[Sequence[Score]], seed: int) -> NDArray[np.float64]:
    """[systems, resamples], from each system's score on each post. All systems get the same draws."""
    posts = np.array(
        [
            [count for score in scores for count in (2 * score.correct, score.predicted + score.gold)]
            for scores in zip(*systems, strict=True)
        ]
    )
    # Posts with equal counts are interchangeable, so the cost does not grow with the corpus.
    kinds, sizes = np.unique(posts, axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(posts), sizes / len(posts), RESAMPLES)
    sums = (draws @ kinds).T
    return 100 * sums[0::2] / np.maximum(sums[1::2], 1)


def interval_95(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).tolist()
    return low, high


def calibration_error(scores: Sequence[float], right: Sequence[bool]) -> float | None:
    """The expected calibration error, from 0 to 1. None when the entities carry no scores."""
    if all(score == 1 for score in scores):
        return None
    probabilities = np.array(scores, dtype=float)
    bins = (probabilities * _CALIBRATION_BINS).astype(int).clip(0, _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, probabilities - np.array(right))).sum() / len(probabilities))
