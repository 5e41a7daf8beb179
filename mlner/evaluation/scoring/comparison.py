"""A paired bootstrap: whether one system's lead over another is statistically significant."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlner.errors import InputError, counted
from mlner.evaluation.scoring.report import Report
from mlner.evaluation.scoring.scores import RESAMPLES, interval_95, resampled_f1
from mlner.output.display import Block, Displayed, Table

_SIGNIFICANCE_LEVEL = 0.05


@dataclass(frozen=True, repr=False)
class Comparison(Displayed):
    first: Report
    second: Report
    # The 95% interval of `difference`, and the two-sided probability of one as large between equal systems.
    interval: tuple[float, float]
    p_value: float

    @property
    def difference(self) -> float:
        """The first system's entity F1 less the second's."""
        return self.first.f1 - self.second.f1

    def to_dict(self) -> dict[str, Any]:
        return {
            "first": self.first.to_dict(),
            "second": self.second.to_dict(),
            "difference": self.difference,
            "interval": list(self.interval),
            "p_value": self.p_value,
        }

    def blocks(self) -> Iterator[Block]:
        reports = (self.first, self.second)
        yield f"Paired bootstrap over {counted(len(self.first.per_post), 'post')} ({self.first.mode} mode)"
        yield Table(
            ["system", "precision", "recall", "entity F1"],
            [(report.name, report.precision, report.recall, report.f1) for report in reports],
        )
        low, high = self.interval
        leader = max(reports, key=lambda report: report.f1)
        verdict = (
            f"{leader.name} is ahead."
            if self.p_value < _SIGNIFICANCE_LEVEL
            else "These posts do not tell the two apart."
        )
        yield (
            f"Entity F1, first less second: {self.difference:+.1f} "
            f"(95% interval {low:+.1f} to {high:+.1f}; p = {self.p_value:.2g})\n{verdict}"
        )


def compare(first: Report, second: Report, *, seed: int = 0) -> Comparison:
    """A paired bootstrap of two Reports, as a Comparison: `compare(ours, theirs).p_value`.

    `seed` fixes the samples. Raises InputError unless both scored the same posts, types and mode.
    """
    if not isinstance(first, Report) or not isinstance(second, Report):
        raise InputError("compare takes two reports. Make each with evaluate(data, model=...).")
    same_gold = [post.gold for post in first.per_post] == [post.gold for post in second.per_post]
    if not same_gold or first.mode != second.mode:
        raise InputError("The two reports cannot be paired. Score the same posts, types and mode in both.")
    first_f1, second_f1 = resampled_f1([first.per_post, second.per_post], seed)
    differences, observed = first_f1 - second_f1, first.f1 - second.f1
    # Centred on 0, the resampled differences show the null distribution.
    as_large = np.count_nonzero(np.abs(differences - observed) >= abs(observed) - 1e-9)
    # A bootstrap is too sure of a handful of posts: all of them can favour one system by chance.
    differing = sum(ours != theirs for ours, theirs in zip(first.per_post, second.per_post, strict=True))
    p_value = max((int(as_large) + 1) / (RESAMPLES + 1), min(1.0, 2 * 0.5**differing))
    return Comparison(first, second, interval_95(differences), p_value)
