"""The result of a count, as rows, tables, a frame or a chart."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from mlner.counting.counts import EntityCounter, NameCount
from mlner.counting.periods import UNDATED
from mlner.errors import InputError, counted, needs_extra, option
from mlner.files import FilePath
from mlner.output.display import Block, Displayed, Table
from mlner.tags import match_label

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure

# What a prompt or notebook shows when `top` does not say.
_SHOWN_NAMES, _SHOWN_PERIODS = 10, 6


class Counts(Displayed):
    """What `mlner.count` gives. It shows as a table, and iterates over its `rows`.

    Attributes:
        rows: A NameCount for each entity in each period, with `name`, `label`, `key`, `period`, `mentions`,
            `posts`, `previous`, `change` and `spellings`.
        by: "day", "week", "month" or None.
        posts: The number of posts in each period, in order.
    """

    NUMBER_COLUMNS = ("mentions", "posts", "previous", "change")

    def __init__(self, counter: EntityCounter, top: int | None = None, types: Sequence[str] = ()) -> None:
        self.by, self._top = counter.by, top
        self.posts = dict(sorted(counter.posts_by_period.items(), key=lambda item: item[0] or ""))
        every = counter.rows()
        labels = sorted({row.label for row in every})
        wanted = {label for label in labels if not types or match_label(label, types)}
        self._every = [row for row in every if row.label in wanted]
        self.rows = _top_of_each(self._every, top)
        self.notes = []
        if unknown := [name for name in types if not match_label(name, labels)]:
            self.notes.append(f"no entity has the type {', '.join(unknown)}. Found: {', '.join(labels)}.")
        if counter.undercount:
            forgotten = f"Each may be {counter.undercount:,} too low."
            self.notes.append(f"Rare spellings were forgotten to save memory. {forgotten}")

    def __iter__(self) -> Iterator[NameCount]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def rising(self, top: int | None = _SHOWN_NAMES, period: str | None = None) -> list[NameCount]:
        """The entities that gained the most mentions on the period before: `counts.rising(5)[0].change`.

        `period` is the last one unless given. Raises InputError for a count that has no periods.
        """
        if self.by is None:
            raise InputError(f"Rising names need periods. Count with {option('by', 'week')}.")
        period = period or next(reversed(self._dated()), None)
        gains = [row for row in self._every if row.period == period and (row.change or 0) > 0]
        return sorted(gains, key=lambda row: (-(row.change or 0), row.mentions, row.key))[:top]

    def table(self) -> list[list[Any]]:
        """The header, then each row, as CSV has them."""
        table: list[list[Any]] = [
            [self.by, "type", "name", "mentions", "key", "spellings", "posts", "previous", "change"]
        ]
        for row in self.rows:
            spellings = "; ".join(f"{text} ({count})" for text, count in row.commonest_spellings())
            table.append(
                [
                    row.period,
                    row.label,
                    row.name,
                    row.mentions,
                    row.key,
                    spellings,
                    row.posts,
                    row.previous,
                    row.change,
                ]
            )
        return table if self.by else [cells[1:-2] for cells in table]

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a frame, with the columns of `mlner count --format csv`."""
        with needs_extra("frames", "to_pandas"):
            import pandas

        header, *rows = self.table()
        frame = pandas.DataFrame(rows, columns=header)
        return frame.astype({"previous": "Int64", "change": "Int64"}) if self.by else frame

    def plot(
        self, path: FilePath | None = None, *, top: int | None = None, overwrite: bool = False
    ) -> "Figure":
        """A Matplotlib figure with a panel for each type: bars, or a line for each name over the periods.

        `top` is the names in each panel. With a `path` it is saved too, as .png, .svg or .pdf.
        """
        from mlner.counting.chart import draw_counts
        from mlner.output.plotting import save_figure

        figure = draw_counts(self._every, self._dated(), self.by, top or self._top)
        if path is not None:
            save_figure(figure, path, overwrite=overwrite)
        return figure

    def blocks(self) -> Iterable[Block]:
        rows = self.rows if self._top else _top_of_each(self.rows, _SHOWN_NAMES)
        last_periods = list(self.posts)[-_SHOWN_PERIODS:]
        rows = [row for row in rows if row.period in last_periods]
        summary = f"{counted(sum(self.posts.values()), 'post')}, {counted(len(self.rows), 'row')}."
        yield (
            summary if len(rows) == len(self.rows) else f"{summary} to_pandas() has those that are not shown."
        )
        if rows:
            yield self._shown(rows)
        if self.by and (rising := self.rising()):
            yield f"Rising against the {self.by} before:"
            yield self._shown(rising)

    def _shown(self, rows: Sequence[NameCount]) -> Table:
        header = [str(self.by), "type", "name", "mentions", "posts", "change"]
        cells: list[list[Any]] = [
            [row.period, row.label, row.name, row.mentions, row.posts, signed(row.change)] for row in rows
        ]
        return Table(header, cells) if self.by else Table(header[1:-1], [row[1:-1] for row in cells])

    def _dated(self) -> list[str]:
        return [period for period in self.posts if period and period != UNDATED]


def signed(change: int | None) -> str:
    return "" if change is None else f"{change:+,}"


def _top_of_each(rows: Iterable[NameCount], top: int | None) -> list[NameCount]:
    groups = groupby(rows, key=lambda row: (row.period, row.label))
    return [row for _, group in groups for row in list(group)[:top]]
