"""A Report as one web page."""

from importlib.resources import files
from string import Template

from mlner import highlight
from mlner.evaluation.scoring.mistakes import NOTHING, OTHER_SPAN, Mistake
from mlner.evaluation.scoring.report import Report
from mlner.output.display import as_html, escaped


def report_page(report: Report) -> str:
    page = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    places = {label: place for place, label in enumerate([*report.per_type, OTHER_SPAN, NOTHING])}
    return page.substitute(
        name=escaped(report.name),
        notes="".join(f'<p class="note">{escaped(note)}</p>' for note in report.notes),
        scores=as_html(report.blocks()),
        confusion=_confusion(report, places),
        kinds="".join(f'<option value="{kind}">{kind} ({n:,})</option>' for kind, n in report.errors.items()),
        labels=_options(places),
        mistakes="\n".join(_mistake(mistake, places) for mistake in report.mistakes),
    )


def _options(places: dict[str, int]) -> str:
    return "".join(f'<option value="{place}">{escaped(label)}</option>' for label, place in places.items())


def _confusion(report: Report, places: dict[str, int]) -> str:
    counts = report.confusion
    most_wrong = max((count for (gold, predicted), count in counts.items() if gold != predicted), default=1)

    def cell(gold: str, predicted: str) -> str:
        count = counts[gold, predicted]
        if not count:
            return '<td class="empty">·</td>'
        if gold == predicted:
            return f'<td class="right">{count:,}</td>'
        return (
            f'<td style="background:rgba(226,88,62,{0.1 + 0.55 * count / most_wrong:.2f})">'
            f'<button data-gold="{places[gold]}" data-predicted="{places[predicted]}">{count:,}</button></td>'
        )

    header = "".join(f"<th>{escaped(label)}</th>" for label in places)
    rows = "".join(
        f"<tr><th>{escaped(gold)}</th>{''.join(cell(gold, predicted) for predicted in places)}</tr>"
        for gold in places
    )
    return f"<thead><tr><th>gold ↓ predicted →</th>{header}</tr></thead><tbody>{rows}</tbody>"


def _mistake(mistake: Mistake, places: dict[str, int]) -> str:
    document = mistake.document
    gold, predicted = mistake.in_context()
    cells = " ".join(f"{places[row]}:{places[column]}" for row, column in mistake.confusions())
    where = [document.origin, document.id and f"id {document.id}"]
    scores = [f"score {entity.score:.2f}" for entity in mistake.predicted if entity.score != 1]
    searched = f"{gold.text} {document.origin or ''} {document.id or ''}"
    return (
        f'<li data-kind="{mistake.kind}" data-cells="{cells}" data-text="{escaped(searched)}">'
        f"<header><b>{mistake.kind}</b> {escaped(' · '.join(filter(None, where + scores)))}</header>"
        f"<span>gold</span>{highlight.as_html(gold.text, gold.entities)}"
        f"<span>predicted</span>{highlight.as_html(predicted.text, predicted.entities)}</li>"
    )
