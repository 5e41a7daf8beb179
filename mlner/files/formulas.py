"""Text that a spreadsheet would run as a formula, unless an apostrophe comes first."""

import re

_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")


def as_plain_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def from_plain_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
