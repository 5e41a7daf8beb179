"""What an evaluation returns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from mlner.errors import counted, option
from mlner.evaluation.scoring.mistakes import KINDS, NOTHING, OTHER_SPAN, Mistake
from mlner.evaluation.scoring.scores import Score, total
from mlner.evaluation.scoring.token_scores import TokenScores
from mlner.files import FilePath, check_output, write_file
from mlner.output.display import Block, Cell, Displayed, Table
from mlner.output.templating import render


@dataclass(frozen=True, repr=False)
class Report(Displayed):
    """What `evaluate` and `score` return: `report.f1`, `report.per_type["PER"].recall`, `print(report)`.

    Scores are out of 100. An entity is right when its span and its type both are.
    """

    # The model or submission that was scored.
    name: str
    mode: str
    task: str | None
    per_post: list[Score]
    per_type: dict[str, Score]
    per_file: dict[str, Score]
    # The 95% bootstrap interval of F1, over posts.
    interval: tuple[float, float]
    # The gold entities that are not training names. None when those are not known.
    unseen: Score | None
    calibration_error: float | None
    mistakes: list[Mistake]
    # For the task iecsil only.
    tokens: TokenScores | None
    tokens_per_file: dict[str, TokenScores]
    renamed: dict[str, str]
    left_out: list[str]
    # What was also raised as a DataWarning.
    notes: list[str]

    @property
    def overall(self) -> Score:
        return total(self.per_type.values())

    @property
    def f1(self) -> float:
        return self.overall.f1

    @property
    def precision(self) -> float:
        return self.overall.precision

    @property
    def recall(self) -> float:
        return self.overall.recall

    @property
    def unseen_recall(self) -> float | None:
        return self.unseen.recall if self.unseen and self.unseen.gold else None

    @property
    def errors(self) -> dict[str, int]:
        """How many mistakes there are of each kind: missed, spurious, boundary and type."""
        counts = Counter(mistake.kind for mistake in self.mistakes)
        return {kind: counts[kind] for kind in KINDS}

    @property
    def confusion(self) -> Counter[tuple[str, str]]:
        """Entities by (gold type, predicted type)."""
        right = Counter({(label, label): score.correct for label, score in self.per_type.items()})
        return right + Counter(cell for mistake in self.mistakes for cell in mistake.confusions())

    def to_dict(self) -> dict[str, Any]:
        confusion: dict[str, dict[str, int]] = {}
        for (gold, predicted), count in self.confusion.items():
            confusion.setdefault(gold, {})[predicted] = count
        result = {
            "name": self.name,
            "measure": "entity",
            "mode": self.mode,
            "task": self.task,
            "posts": len(self.per_post),
            **self.overall.to_dict(),
            "interval": list(self.interval),
            "per_type": {label: score.to_dict() for label, score in self.per_type.items()},
            "per_file": {file: score.to_dict() for file, score in self.per_file.items()},
            "unseen_recall": self.unseen_recall,
            "unseen_gold": self.unseen.gold if self.unseen else None,
            "calibration_error": self.calibration_error,
            "errors": self.errors,
            "confusion": confusion,
            "renamed": self.renamed,
            "left_out": self.left_out,
            "notes": self.notes,
        }
        if self.tokens:
            per_file = {file: scores.to_dict() for file, scores in self.tokens_per_file.items()}
            result["tokens"] = self.tokens.to_dict() | {"per_file": per_file}
        return result

    def save_html(self, path: FilePath, *, overwrite: bool = False) -> None:
        """One page that needs no network: scores, a confusion matrix and every mistake, searchable."""
        check_output(path, inputs=self.per_file, overwrite=overwrite)
        labels = [*self.per_type, OTHER_SPAN, NOTHING]
        wrong = [count for (gold, predicted), count in self.confusion.items() if gold != predicted]
        write_file(path, render("report.html", result=self, labels=labels, max_wrong=max(wrong, default=1)))

    def blocks(self) -> Iterator[Block]:
        low, high = self.interval
        task = f", task {self.task}" if self.task else ""
        lines = [
            f"{self.name} on {counted(len(self.per_post), 'post')}{task}",
            f"Entity F1 {self.f1:.1f} ({self.mode} mode; 95% interval {low:.1f} to {high:.1f})",
        ]
        if self.renamed:
            lines.append(f"Labels read: {', '.join(f'{old} as {new}' for old, new in self.renamed.items())}")
        if self.left_out:
            lines.append(f"Not scored: {', '.join(self.left_out)}")
        yield "\n".join(lines)
        rows = [_row(label, score) for label, score in [*self.per_type.items(), ("all", self.overall)]]
        yield Table(["type", "precision", "recall", "entity F1", "gold", "predicted"], rows)
        if len(self.per_file) > 1:
            rows = [_row(file, score) for file, score in self.per_file.items()]
            rows.append(["mean of the files", "", "", fmean(s.f1 for s in self.per_file.values()), "", ""])
            yield Table(["file", "precision", "recall", "entity F1", "gold", "predicted"], rows)
        yield "\n".join(self._details())
        if self.tokens:
            yield from self._token_blocks(self.tokens)

    def _details(self) -> Iterator[str]:
        yield f"Errors: {', '.join(f'{count:,} {kind}' for kind, count in self.errors.items())}"
        if self.unseen is None:
            unseen = f"not known without the training files ({option('train')})"
        elif self.unseen.gold:
            unseen = f"{self.unseen.recall:.1f} ({self.unseen.correct:,} of {self.unseen.gold:,})"
        else:
            unseen = "there are none"
        yield f"Recall on names unseen in training: {unseen}"
        if self.calibration_error is not None:
            yield f"Calibration error of the scores (10 bins): {self.calibration_error:.3f}"

    def _token_blocks(self, tokens: TokenScores) -> Iterator[Block]:
        yield (
            "IECSIL's own measure counts tokens. It is not comparable with entity F1.\n"
            f"Token accuracy {tokens.accuracy:.2f} (tagging nothing gives {tokens.baseline:.2f})"
        )
        rows = [_row(tag, score) for tag, score in tokens.per_tag.items()]
        yield Table(["tag", "token precision", "token recall", "token F1", "gold", "predicted"], rows)
        if len(self.tokens_per_file) > 1:
            accuracies = {file: scores.accuracy for file, scores in self.tokens_per_file.items()}
            mean = ("mean of the files", fmean(accuracies.values()))
            yield Table(["file", "token accuracy"], [*accuracies.items(), mean])


def _row(name: str, score: Score) -> list[Cell]:
    return [name, score.precision, score.recall, score.f1, score.gold, score.predicted]
