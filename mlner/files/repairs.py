"""What a reader or writer mended or set aside, gathered so that it is reported once."""

import warnings
from typing import NamedTuple

from mlner.errors import DataWarning


class Repair(NamedTuple):
    """`kind` says what was found and what was done, `origin` is "file:line", `value` is what stood there."""

    kind: str
    origin: str
    value: str = ""


class Repairs(list[Repair]):
    def add(self, kind: str, origin: str, value: str = "") -> None:
        self.append(Repair(kind, origin, value))

    def warn(self) -> None:
        by_kind: dict[str, list[Repair]] = {}
        for repair in self:
            by_kind.setdefault(repair.kind, []).append(repair)
        if by_kind:
            counts = "; ".join(_counted(repairs) for repairs in by_kind.values())
            warnings.warn(f"{counts}.", DataWarning, stacklevel=3)


def _counted(repairs: list[Repair]) -> str:
    kind, origin, value = repairs[0]
    place = f"{origin}: {value}" if value else origin
    return f"{len(repairs)} × {kind} ({'first at ' if len(repairs) > 1 else ''}{place})"
