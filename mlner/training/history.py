"""What a training run returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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


class Fitted(NamedTuple):
    """A trained model that is not saved yet."""

    settings: dict[str, Any]
    files: dict[str, bytes]
    dev_f1: float
    histories: list[History]


@dataclass(frozen=True)
class Run:
    """What `mlner.train` returns. `notes` say why `dev_f1` may not hold on new posts."""

    tagger: Tagger
    # One for each network of an ensemble.
    histories: list[History]
    output: Path
    dev_f1: float
    notes: list[str]

    @property
    def history(self) -> History:
        """The learning curve; of an ensemble, its first network's."""
        return self.histories[0]

    def __repr__(self) -> str:
        count = len(self.histories)
        kept = f"at epoch {self.history.best_epoch}" if count == 1 else f"from {count} networks"
        return "\n".join([f"<mlner run: dev F1 {self.dev_f1:.1f} {kept}, in {self.output}>", *self.notes])
