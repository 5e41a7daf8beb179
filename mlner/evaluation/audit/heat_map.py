"""An audit as a picture."""

from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure

from mlner.output.plotting import new_figure

# In inches.
_CELL_WIDTH, _CELL_HEIGHT, _LETTER_WIDTH = 0.36, 0.24, 0.07
_MAX_LABEL_LENGTH = 56
_CELL_STYLE: dict[str, Any] = {"ha": "center", "va": "center", "size": 8, "in_layout": False}
_SLANTED: dict[str, Any] = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}


def draw(recall_by: Callable[..., Mapping[Any, float]], title: str) -> Figure:
    """Groups across and templates down, for each casing. `recall_by` is an AuditReport's."""
    groups, templates = list(recall_by("group")), list(recall_by("template"))
    cells, totals = recall_by("casing", "template", "group"), recall_by("casing", "group")
    across, down = _labels(groups, "group"), ["all templates", *_labels(templates, "template")]
    figure = new_figure(
        2 * max(_CELL_WIDTH * len(across), 1.5) + _LETTER_WIDTH * max(map(len, down)) + 1.6,
        _CELL_HEIGHT * len(down) + _LETTER_WIDTH * max(map(len, across)) + 1.2,
    )
    panels = figure.subplots(1, 2, sharey=True)
    for axes, casing, heading in zip(panels, recall_by("casing"), ("cased", "lower case"), strict=True):
        rows = [[totals[casing, group] for group in groups]]
        rows += [[cells[casing, template, group] for group in groups] for template in templates]
        image = axes.imshow(rows, vmin=0, vmax=100, cmap="RdYlBu", aspect="auto")
        for y, row in enumerate(rows):
            for x, recall in enumerate(row):
                color = "black" if 18 < recall < 82 else "white"
                axes.text(x, y, f"{recall:.0f}", color=color, weight="normal" if y else "bold", **_CELL_STYLE)
        axes.axhline(0.5, color="white", linewidth=3)
        axes.set_xticks(range(len(across)), across, size=9, parse_math=False, **_SLANTED)
        axes.set_yticks(range(len(down)), down, size=9, parse_math=False)
        axes.tick_params(length=0)
        axes.set_title(heading, size=10)
    figure.colorbar(image, ax=panels, label="recall", shrink=min(1, 16 / len(down)))
    figure.suptitle(title, parse_math=False)
    return figure


def _labels(texts: list[str], kind: str) -> list[str]:
    # Matplotlib's own font has no Indic letters, and would draw boxes.
    drawable = (
        text if max(text, default="") < "\u0530" else f"{kind} {n}" for n, text in enumerate(texts, 1)
    )
    return [text if len(text) <= _MAX_LABEL_LENGTH else f"{text[:_MAX_LABEL_LENGTH]}…" for text in drawable]
