"""Counts of names as a chart: bars for each label, or a line for each name when they are by day."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter, DayLocator, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mlner.counting.counts import NameCount
from mlner.output.plotting import new_figure
from mlner_preprocessing import romanize

MAX_BARS, MAX_LINES = 25, 6
_MAX_LABEL_LENGTH = 28


def draw_counts(names: Sequence[NameCount], top: int | None = None) -> Figure:
    """A panel for each label, with its `top` names: at most `MAX_BARS`, or `MAX_LINES` by day."""
    by_label = defaultdict(list)
    for name in names:
        by_label[name.label].append(name)
    days = sorted({date.fromisoformat(name.day) for name in names if name.day and name.day[0].isdigit()})
    top = min(top or MAX_BARS, MAX_LINES if days else MAX_BARS)
    bars = min(top, max(map(len, by_label.values()), default=1))
    columns = 2 if len(by_label) > 1 else 1
    rows = max(1, -(-len(by_label) // columns))
    figure = new_figure(6.5 * columns, rows * (3 if days else 1 + 0.27 * bars))
    figure.suptitle("Most mentioned names" if names else "No entities")
    for index, (label, counts) in enumerate(by_label.items()):
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.set_title(label, loc="left", fontweight="bold", parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        if days:
            _draw_lines(axes, counts, days, top)
        else:
            _draw_bars(axes, counts[:top], bars, f"C{index % 10}")
    return figure


def _draw_bars(axes: Axes, names: Sequence[NameCount], rows: int, color: str) -> None:
    bars = axes.barh(range(len(names)), [name.mentions for name in names], color=color)
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set_yticks(range(len(names)), map(chart_name, names), parse_math=False)
    axes.set(ylim=(rows - 0.5, -0.5), xlabel="mentions", xmargin=0.1)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _draw_lines(axes: Axes, counts: Sequence[NameCount], days: Sequence[date], top: int) -> None:
    totals: dict[str, NameCount] = {}
    by_day: Counter[tuple[str, str | None]] = Counter()
    for count in counts:
        totals.setdefault(count.key, NameCount(count.label, count.key)).spellings.update(count.spellings)
        by_day[count.key, count.day] = count.mentions
    names = sorted(totals.values(), key=lambda name: -name.mentions)[:top]
    lines = [
        axes.plot(date2num(days), [by_day[name.key, day.isoformat()] for day in days], marker=".")[0]
        for name in names
    ]
    legend = axes.legend(
        lines, map(chart_name, names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    dates = DayLocator() if days[-1] - days[0] < timedelta(days=8) else AutoDateLocator(maxticks=8)
    axes.xaxis.set_major_locator(dates)
    axes.xaxis.set_major_formatter(DateFormatter("%d %b\n%Y"))
    axes.set(xlim=(date2num(days[0]) - 0.5, date2num(days[-1]) + 0.5), ylim=(0, None), ylabel="mentions")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def chart_name(name: NameCount) -> str:
    """The commonest spelling in Latin letters, since Matplotlib's own font has no Indic ones."""
    latin = (text for text, _ in name.commonest_spellings() if _is_latin(text))
    text = next(latin, None) or romanize(name.name).title()
    text = "".join(character if _is_latin(character) else "?" for character in text)
    return text if len(text) <= _MAX_LABEL_LENGTH else f"{text[: _MAX_LABEL_LENGTH - 1]}…"


def _is_latin(text: str) -> bool:
    return all(" " <= character <= "\u024f" or character in "‘’“”–—" for character in text)
