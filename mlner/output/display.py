"""Results as paragraphs and tables, laid out once for both a terminal and a web page."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlner.highlight import printable

Cell = str | int | float


class Table(NamedTuple):
    """Text goes left and numbers right; a float shows one decimal."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


Block = str | Table


class Displayed(ABC):
    """A result that prints well, at a prompt and in a notebook too."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]: ...

    def __repr__(self) -> str:
        return as_text(self.blocks())

    def _repr_html_(self) -> str:
        return as_html(self.blocks())


def as_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(printable(block) if isinstance(block, str) else _text_table(block) for block in blocks)


def as_html(blocks: Iterable[Block]) -> str:
    return "\n".join(
        "<p>{}</p>".format(escaped(block).replace("\n", "<br>"))
        if isinstance(block, str)
        else _html_table(block)
        for block in blocks
    )


def escaped(text: str) -> str:
    return html.escape(printable(text))


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(printable(cell).split())
    return f"{cell:.1f}" if isinstance(cell, float) else f"{cell:,}"


def _numeric_columns(table: Table) -> list[bool]:
    columns = zip(table.header, *table.rows, strict=True)
    return [not all(isinstance(cell, str) for cell in column) for column in columns]


def _text_table(table: Table) -> str:
    rows = [[_shown(cell) for cell in row] for row in (table.header, *table.rows)]
    layout = [
        (str.rjust if numeric else str.ljust, max(map(len, column)))
        for numeric, column in zip(_numeric_columns(table), zip(*rows, strict=True), strict=True)
    ]
    return "\n".join(
        "  ".join(pad(cell, width) for cell, (pad, width) in zip(row, layout, strict=True)).rstrip()
        for row in rows
    )


def _html_table(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in _numeric_columns(table)]

    def line(row: Sequence[Cell], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{escaped(_shown(cell))}</{tag}>'
            for cell, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line(row, "td") for row in table.rows)
    return f"<table><thead>{line(table.header, 'th')}</thead><tbody>{body}</tbody></table>"
