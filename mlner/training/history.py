"""What a training run returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mlner.pipeline.tagger import Tagger

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class History:
    """One value an epoch. Losses are for each word; F1 is strict entity F1 out of 100."""

    loss: list[float] = field(default_factory=list)
    dev_loss: list[float] = field(default_factory=list)
    dev_f1: list[float] = field(default_factory=list)
    # Counted from 1: the epoch whose weights were kept.
    best_epoch: int = 0

    @property
    def best_f1(self) -> float:
        return self.dev_f1[self.best_epoch - 1]

    def plot(self, path: str | Path | None = None) -> "Figure":
        """The learning curve. It shows in a notebook, and is saved if `path` is given."""
        from mlner.output.plotting import new_figure, save_figure

        figure = new_figure(8, 3)
        losses, scores = figure.subplots(1, 2)
        for axes, values, label in ((losses, self.loss, "train"), (losses, self.dev_loss, "dev")):
            axes.plot(range(1, len(values) + 1), values, marker=".", label=label)
        scores.plot(range(1, len(self.dev_f1) + 1), self.dev_f1, marker=".", color="C1", label="dev")
        scores.axvline(self.best_epoch, color="grey", linestyle=":", label="kept")
        for axes, label in ((losses, "loss"), (scores, "entity F1")):
            axes.set(xlabel="epoch", ylabel=label)
            axes.locator_params(axis="x", integer=True)
            axes.legend()
        if path:
            save_figure(figure, path, overwrite=True)
        return figure

    def __str__(self) -> str:
        rows = [
            f"{epoch:5}  {loss:6.4f}  {f1:6.1f}{'  kept' if epoch == self.best_epoch else ''}"
            for epoch, (loss, f1) in enumerate(zip(self.loss, self.dev_f1, strict=True), 1)
        ]
        return "\n".join(["epoch    loss  dev F1", *rows])


@dataclass(frozen=True)
class Run:
    tagger: Tagger
    history: History
    output: Path

    def __repr__(self) -> str:
        history = self.history
        return f"<mlner run: dev F1 {history.best_f1:.1f} at epoch {history.best_epoch}, in {self.output}>"
