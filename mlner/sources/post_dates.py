"""The day on which a post was written."""

import re
from datetime import UTC, datetime, tzinfo
from email.utils import parsedate_to_datetime

from mlner.errors import InputError, excerpt, option

_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|(?P<milliseconds>\d{12,13})")
_YEAR_FIRST = re.compile(r"\A(\d{4})[/.](\d\d)[/.](\d\d)")
_X_API_V1 = "%a %b %d %H:%M:%S %z %Y"


def day_of(value: object, zone: tzinfo | None = None, pattern: str | None = None) -> str:
    """YYYY-MM-DD, in `zone` or else as written. 01/02/2024 has two meanings, so it needs a `pattern`."""
    text = str(value).strip()
    try:
        moment = datetime.strptime(text, pattern) if pattern else _parse(text)
        return (moment.astimezone(zone) if zone and moment.tzinfo else moment).date().isoformat()
    except (ValueError, OverflowError):
        remedy = f"Give its form, as in {option('date_format', '%d/%m/%Y')}"
        raise InputError(f"the date {excerpt(text)} is unclear. {remedy}") from None


def _parse(text: str) -> datetime:
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if epoch["milliseconds"] else 1), UTC)
    if text[:4].isdigit():
        return datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-\3", text).replace(" UTC", "Z"))
    return parsedate_to_datetime(text) if text[3:4] == "," else datetime.strptime(text, _X_API_V1)
