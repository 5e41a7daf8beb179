"""A text with its entities marked, for a terminal or a web page."""

import html
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Protocol

from mlner.tags import SHIPPED_LABELS

_ANSI_COLORS = (36, 33, 32, 35, 31, 34)
_CSS_COLORS = ("#b8e6f0", "#ffe3a3", "#c4ebc0", "#e8ccf4", "#ffc9c2", "#ccd4ff")
# A post must not be able to move the cursor or recolour the terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Marked(Protocol):
    start: int
    end: int
    label: str

    @property
    def name(self) -> str: ...


def for_terminal(text: str, entities: Iterable[Marked], *, color: bool) -> str:
    shown = []
    for piece, label, _ in _pieces(text, entities):
        if label is None:
            shown.append(piece)
        elif color:
            shown.append(f"\x1b[1;{_ANSI_COLORS[_color(label)]}m{piece}\x1b[0;2m {label}\x1b[0m")
        else:
            shown.append(f"[{piece} {label}]")
    return "".join(shown)


def as_html(text: str, entities: Iterable[Marked]) -> str:
    shown = []
    for piece, label, entity in _pieces(text, entities):
        if label is None or entity is None:
            shown.append(html.escape(piece))
        else:
            shown.append(
                f'<mark style="background:{_CSS_COLORS[_color(label)]};color:#111;padding:.15em .3em;'
                f'border-radius:.3em" title="{html.escape(printable(entity.name))}">{html.escape(piece)} '
                f'<b style="font-size:.7em">{html.escape(label)}</b></mark>'
            )
    return f'<div style="line-height:2;white-space:pre-wrap">{"".join(shown)}</div>'


def printable(text: str) -> str:
    """`text` with control characters and halves of surrogate pairs replaced, one for one."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r", " "))


def _pieces(text: str, entities: Iterable[Marked]) -> Iterator[tuple[str, str | None, Marked | None]]:
    text = printable(text)
    position = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        yield text[position : entity.start], None, None
        yield text[max(position, entity.start) : entity.end], printable(entity.label), entity
        position = max(position, entity.end)
    yield text[position:], None, None


def _color(label: str) -> int:
    if label in SHIPPED_LABELS:
        return SHIPPED_LABELS.index(label)
    return zlib.crc32(label.encode()) % len(_ANSI_COLORS)
