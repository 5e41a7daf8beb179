"""An audit as a picture."""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from mlner.errors import InputError
from mlner.evaluation.audit.report import CASINGS, AuditReport
from mlner.files.corpus_file import FilePath, check_output, write_file
from mlner.output.plotting import new_figure

_CELL_WIDTH, _CELL_HEIGHT, _LETTER_WIDTH = 0.36, 0.24, 0.07
_LONGEST_LABEL = 56


def draw(report: AuditReport) -> Figure:
    groups, templates = list(report.recall_by("group")), list(report.recall_by("template"))
    cells, totals = report.recall_by("casing", "template", "group"), report.recall_by("casing", "group")
    across, down = _labels(groups, "group"), ["all templates", *_labels(templates, "template")]
    figure = new_figure(
        2 * max(_CELL_WIDTH * len(across), 1.5) + _LETTER_WIDTH * max(map(len, down)) + 1.6,
        _CELL_HEIGHT * len(down) + _LETTER_WIDTH * max(map(len, across)) + 1.2,
    )
    panels = figure.subplots(1, 2, sharey=True)
    for axes, casing, title in zip(panels, CASINGS, ("cased", "lower case"), strict=True):
        rows = [[totals[casing, group] for group in groups]]
        rows += [[cells[casing, template, group] for group in groups] for template in templates]
        image = axes.imshow(rows, vmin=0, vmax=100, cmap="RdYlBu", aspect="auto")
        for y, row in enumerate(rows):
            for x, recall in enumerate(row):
                color, weight = "black" if 18 < recall < 82 else "white", "normal" if y else "bold"
                axes.text(
                    x,
                    y,
                    f"{recall:.0f}",
                    ha="center",
                    va="center",
                    size=8,
                    color=color,
                    weight=weight,
                    in_layout=False,
                )
        axes.axhline(0.5, color="white", linewidth=3)
        axes.set_xticks(
            range(len(across)),
            across,
            size=9,
            rotation=50,
            ha="right",
            rotation_mode="anchor",
            parse_math=False,
        )
        axes.set_yticks(range(len(down)), down, size=9, parse_math=False)
        axes.tick_params(length=0)
        axes.set_title(title, size=10)
    figure.colorbar(image, ax=panels, label="recall", shrink=min(1, 16 / len(down)))
    figure.suptitle(f"{report.model}: recall of the exact {report.label} span", parse_math=False)
    return figure


def check_path(path: Path, *, inputs: Iterable[FilePath] = (), overwrite: bool) -> None:
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise InputError(
            f"The name {path.name} does not say which image to write. End it in .png, .svg or .pdf."
        )
    check_output(path, inputs=inputs, overwrite=overwrite)


def save(figure: Figure, path: FilePath, *, overwrite: bool) -> None:
    path = Path(path).expanduser()
    check_path(path, overwrite=overwrite)
    image = BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=120)
    write_file(path, image.getvalue())


def _labels(texts: list[str], kind: str) -> list[str]:
    # Matplotlib's own font has no Indic letters, and would draw boxes.
    drawable = (
        text if max(text, default="") < "\u0530" else f"{kind} {number}"
        for number, text in enumerate(texts, 1)
    )
    return [text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}…" for text in drawable]
