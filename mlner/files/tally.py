"""An account of every record that did not become a post."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from mlner.errors import InputError

EMPTY_ROW, NOTICE, HEADING = "empty row", "API notice", "heading line"


@dataclass
class Tally:
    on_error: Callable[[InputError], object]
    bad: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def reject(self, origin: str, problem: object) -> None:
        self.bad += 1
        self.on_error(InputError(f"{origin}: {problem}."))

    def skips(self) -> str:
        return ", ".join(counted(count, kind) for kind, count in sorted(self.skipped.items()) if count)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
