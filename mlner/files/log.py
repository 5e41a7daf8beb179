"""The account of what a reader or writer repaired, skipped or rejected."""

import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from mlner.errors import DataWarning, InputError, Origin, counted

OnError = Callable[[InputError], object]
EMPTY_ROW, HEADING = "empty row", "heading line"


class Repair(NamedTuple):
    """`kind` says what was found and what was done; `value` is what stood at `origin`."""

    kind: str
    origin: Origin | None
    value: str = ""


@dataclass
class DataLog:
    """A bad record is raised, unless there is an `on_error` to call. Skipped records are only counted."""

    on_error: OnError | None = None
    bad: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    repairs: list[Repair] = field(default_factory=list)

    def reject(self, error: InputError) -> None:
        if self.on_error is None:
            raise error from None
        self.bad += 1
        self.on_error(error)

    def note(self, kind: str, origin: Origin | None, value: str = "") -> None:
        self.repairs.append(Repair(kind, origin, value))

    def skips(self) -> str:
        return ", ".join(counted(count, kind) for kind, count in sorted(self.skipped.items()))

    def warn(self) -> None:
        """Raise one DataWarning that counts the repairs of each kind and shows the first."""
        parts = []
        for kind, count in Counter(repair.kind for repair in self.repairs).items():
            _, origin, value = next(repair for repair in self.repairs if repair.kind == kind)
            first = ": ".join(str(part) for part in (origin, value) if part)
            parts.append(f"{count} × {kind} ({'first at ' if count > 1 else ''}{first})")
        if parts:
            warnings.warn(f"{'; '.join(parts)}.", DataWarning, stacklevel=3)
