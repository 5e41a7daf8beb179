"""Counts of names as a chart: bars for each label, or a line for each name over the periods."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil

from matplotlib.axes import Axes
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from mlner.counting.counts import NameCount
from mlner.counting.periods import first_day
from mlner.output.plotting import new_figure
from mlner_preprocessing import romanize

MAX_BARS, MAX_LINES = 25, 6
_DEFAULT_BARS, _MAX_TICKS = 10, 6
_MAX_LABEL_LENGTH = 42


def draw_counts(
    names: Sequence[NameCount], periods: Sequence[str], by: str | None, top: int | None
) -> Figure:
    """A panel for each label, with its `top` names: at most `MAX_BARS`, or `MAX_LINES` over `periods`."""
    by_label = defaultdict(list)
    for name in names:
        by_label[name.label].append(name)
    top = min(top or _DEFAULT_BARS, MAX_LINES if periods else MAX_BARS)
    bars = min(top, max(map(len, by_label.values()), default=1))
    columns = 2 if len(by_label) > 1 else 1
    rows = max(1, ceil(len(by_label) / columns))
    figure = new_figure(7 * columns, rows * (3 if periods else 1 + 0.27 * bars))
    title = f"Most mentioned names, by {by}" if periods else "Most mentioned names"
    figure.suptitle(title if names else "No entities")
    for index, (label, counts) in enumerate(by_label.items()):
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.set_title(label, loc="left", fontweight="bold", parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        if periods:
            _draw_lines(axes, counts, periods, top)
        else:
            _draw_bars(axes, counts[:top], bars, f"C{index % 10}")
    return figure


def _draw_bars(axes: Axes, names: Sequence[NameCount], rows: int, color: str) -> None:
    bars = axes.barh(range(len(names)), [name.mentions for name in names], color=color)
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set_yticks(range(len(names)), map(chart_name, names), parse_math=False)
    axes.set(ylim=(rows - 0.5, -0.5), xlabel="mentions", xmargin=0.1)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _draw_lines(axes: Axes, counts: Sequence[NameCount], periods: Sequence[str], top: int) -> None:
    totals: Counter[str] = Counter()
    for count in counts:
        totals[count.key] += count.mentions
    names = {count.key: count for count in counts}
    mentions = Counter({(count.key, count.period): count.mentions for count in counts})
    keys = [key for key, _ in totals.most_common(top)]
    starts = date2num(list(map(first_day, periods)))
    lines = [axes.plot(starts, [mentions[key, period] for period in periods], marker=".")[0] for key in keys]
    labels = [chart_name(names[key]) for key in keys]
    legend = axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    ticks = _spaced(list(starts))
    axes.set_xticks(starts[ticks], [_period_label(periods[index]) for index in ticks])
    axes.set(ylim=(0, None), ylabel="mentions")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _spaced(positions: Sequence[float]) -> list[int]:
    """The indices of those that are far enough apart to be labelled."""
    gap = (positions[-1] - positions[0]) / _MAX_TICKS
    chosen = [0]
    for index, position in enumerate(positions):
        if position - positions[chosen[-1]] > gap:
            chosen.append(index)
    return chosen


def _period_label(period: str) -> str:
    start = first_day(period)
    return start.strftime("%d %b\n%Y" if period == start.isoformat() else "%b\n%Y")


def chart_name(name: NameCount) -> str:
    """The name in Latin letters, since Matplotlib's own font has no Indic ones."""
    text = name.name if _is_latin(name.name) else romanize(name.name).title()
    text = "".join(character if _is_latin(character) else "?" for character in text)
    return text if len(text) <= _MAX_LABEL_LENGTH else f"{text[: _MAX_LABEL_LENGTH - 1]}…"


def _is_latin(text: str) -> bool:
    return all(" " <= character <= "\u024f" or character in "‘’“”–—" for character in text)
