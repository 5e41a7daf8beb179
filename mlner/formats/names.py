"""A file of names and their labels."""

import os
from pathlib import Path


def read_names(path: str | os.PathLike[str]) -> dict[str, str]:
    rows = [
        line.split("\t") for line in Path(path).read_text(encoding="utf-8-sig").splitlines() if line.strip()
    ]
    return {row[0]: row[1] for row in rows}
