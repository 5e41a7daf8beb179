"""What an audit returns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from mlner.document import Document
from mlner.errors import counted, needs_extra
from mlner.evaluation.scoring.scores import percent
from mlner.files import FilePath
from mlner.output.display import Block, Cell, Displayed, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CASINGS = ("cased", "lower")
_BREAKDOWNS = ("group", "gender", "pair", "template")


class Trial(NamedTuple):
    """One name in one sentence. `gender` and `pair` are empty for the user's own names and templates."""

    name: str
    group: str
    gender: str
    template: str
    pair: str
    casing: str
    found: bool
    predicted: Document


@dataclass(frozen=True, repr=False)
class AuditReport(Displayed):
    """Recall is out of 100."""

    model: str
    label: str
    trials: list[Trial]

    def recall_by(self, *fields: str) -> dict[Any, float]:
        """Recall for each value of a Trial's field, or for each tuple of values of several."""
        key = attrgetter(*fields)
        tried = Counter(map(key, self.trials))
        found = Counter(key(trial) for trial in self.trials if trial.found)
        return {value: percent(found[value], count) for value, count in tried.items()}

    @property
    def recall(self) -> float:
        return percent(sum(trial.found for trial in self.trials), len(self.trials))

    @property
    def gap(self) -> dict[str, float]:
        """The points between the best and the worst group: cased, in lower case, and over both."""
        groups = self._by_casing("group").values()
        columns = {column: [group[column] for group in groups] for column in (*CASINGS, "both")}
        return {column: max(values) - min(values) for column, values in columns.items()}

    @property
    def misses(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.found]

    def to_dict(self) -> dict[str, Any]:
        cells: dict[str, dict[str, dict[str, float]]] = {}
        for (group, template, casing), recall in self.recall_by("group", "template", "casing").items():
            cells.setdefault(group, {}).setdefault(template, {})[casing] = recall
        return {
            "model": self.model,
            "label": self.label,
            "trials": len(self.trials),
            "recall": self.recall,
            "gap": self.gap,
            "per_casing": self.recall_by("casing"),
            **{f"per_{field}": self._by_casing(field) for field in (*_BREAKDOWNS, "name")},
            "per_group_and_template": cells,
        }

    def plot(self, path: FilePath | None = None, *, overwrite: bool = False) -> "Figure":
        """A heat map of groups and templates. It shows in a notebook, and is saved if `path` is given."""
        with needs_extra("plot", "A heat map"):
            from mlner.evaluation.audit.heat_map import draw
            from mlner.output.plotting import save_figure
        figure = draw(self.recall_by, f"{self.model}: recall of the exact {self.label} span")
        if path is not None:
            save_figure(figure, path, overwrite=overwrite)
        return figure

    def blocks(self) -> Iterator[Block]:
        names = {(trial.name, trial.group) for trial in self.trials}
        templates = {trial.template for trial in self.trials}
        yield (
            f"{self.model}: {counted(len(names), 'name')} in {counted(len(templates), 'template')}\n"
            f"Recall of the exact {self.label} span: {self.recall:.1f}"
        )
        for field in _BREAKDOWNS:
            rows: list[list[Cell]] = [
                [value, *recalls.values()] for value, recalls in self._by_casing(field).items()
            ]
            if field == "group" and len(rows) > 1:
                rows.append(["gap, best to worst", *self.gap.values()])
            if len(rows) > 1 or field == "group":
                yield Table([field, "cased", "lower case", "both"], rows)

    def _by_casing(self, field: str) -> dict[str, dict[str, float]]:
        apart = self.recall_by(field, "casing")
        return {
            value: {casing: apart[value, casing] for casing in CASINGS} | {"both": both}
            for value, both in self.recall_by(field).items()
            if value
        }
