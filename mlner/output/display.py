"""Results as paragraphs and tables, laid out once for both a terminal and a web page."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlner.highlight import printable
from mlner.output.templating import render

Cell = str | int | float


class Table(NamedTuple):
    """Text goes left and numbers right; a float shows one decimal."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def render(self, style: str = "plain") -> str:
        """The table in one of tabulate's styles. "html" escapes the cells."""
        from tabulate import tabulate

        header, *rows = ([_shown(cell) for cell in row] for row in (self.header, *self.rows))
        is_text = [all(isinstance(cell, str) for cell in column) for column in zip(*self.rows, strict=True)]
        sides = ["left" if text else "right" for text in is_text]
        return tabulate(rows, header, style, colalign=sides, disable_numparse=True)


Block = str | Table


class Displayed(ABC):
    """A result that prints well, at a prompt and in a notebook too."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]: ...

    def __repr__(self) -> str:
        return "\n\n".join(printable(b) if isinstance(b, str) else b.render() for b in self.blocks())

    def _repr_html_(self) -> str:
        return render("blocks.html", result=self)


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(printable(cell).split())
    return f"{cell:.1f}" if isinstance(cell, float) else f"{cell:,}"
