"""When a post was written, whatever its source."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any

from mlner.document import Document
from mlner.errors import InputError, excerpt, option
from mlner.files import look_up
from mlner.sources.post_fields import DATE_NAMES, TIME_FIELD

_COMPACT = re.compile(r"(19\d\d|20\d\d)(\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?(?:\.0)?")
# Seconds since 1970, or thousandths, millionths or billionths of them. None is from before 1998.
_EPOCH = re.compile(r"(9\d{8}|[1-9]\d{9})((?:\d{3}){0,3})(?:\.(\d+))?")
_YEAR_FIRST = re.compile(r"\A(\d{4})[/.](\d\d)[/.](\d\d)")
_X_API_V1 = "%a %b %d %H:%M:%S %z %Y"
# A month's name leaves no doubt about the order: 5 Mar 2024, 05-Mar-24, March 5, 2024 at 3:30 PM.
_NAMED_MONTH = re.compile(
    r"(?:(?P<day>\d\d?)[ -](?P<month>[a-z]{3,9})|(?P<month_first>[a-z]{3,9}) (?P<day_second>\d\d?)),?"
    r"[ -](?P<year>\d{4}|\d\d)(?:(?:,| at| ·)? (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"\s?(?P<period>[ap]m)?(?P<utc> UTC)?)?",
    re.IGNORECASE,
)
_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_CLOCK = re.compile(r",?(?<!\s)\s+\D{0,12}\d{1,2}[:.]\d\d.*")


def post_time(
    post: Document, *, field: str | None = None, pattern: str | None = None, zone: tzinfo | None = None
) -> datetime | None:
    """When the post was written, or None if its fields have no time: `post_time(post, zone=UTC)`.

    The time is in `field`, or else under one of `DATE_NAMES`. It is moved to `zone` if its own zone is known.
    Raises InputError if it is unclear: 01/02/2024 has two meanings, so it needs a strptime `pattern`.
    """
    for name in (field,) if field else DATE_NAMES:
        value = look_up(post.fields or {}, name)
        # NaN and NaT differ from themselves.
        if value is not None and value == value and str(value).strip():
            return parse_time(value, pattern, zone)
    return None


def parse_time(value: object, pattern: str | None = None, zone: tzinfo | None = None) -> datetime:
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        moment = (_by_pattern(text, pattern) if pattern else None) or _standard(text)
        return moment.astimezone(zone) if zone and moment.tzinfo else moment
    except (ValueError, OverflowError):
        remedy = f"Give its form, as in {option('date_format', '%d/%m/%Y')}"
        raise InputError(f"the date {excerpt(text)} is unclear. {remedy}") from None


def time_field(value: Any) -> dict[str, str]:
    """The field that gives an export's time, in ISO 8601 if it is clear."""
    if value is None:
        return {}
    try:
        return {TIME_FIELD: parse_time(value).isoformat(timespec="seconds")}
    except InputError:
        return {TIME_FIELD: str(value)}


def _by_pattern(text: str, pattern: str) -> datetime | None:
    """A pattern may leave out the time of day."""
    for part in (text, _CLOCK.sub("", text)):
        with suppress(ValueError, re.error):
            return datetime.strptime(part, pattern)
    return None


def _standard(text: str) -> datetime:
    if compact := _COMPACT.fullmatch(text):
        with suppress(ValueError):
            year, month, day, hour, minute, second = map(int, compact.groups("0"))
            return datetime(year, month, day, hour, minute, second)
    if epoch := _EPOCH.fullmatch(text):
        moment = datetime.fromtimestamp(float(f"{epoch[1]}.{epoch[2] or epoch[3] or 0}"), UTC)
        if moment > datetime.now(UTC) + timedelta(days=366):
            raise ValueError("a number that is no time of a post")
        return moment
    if text.isdigit():
        raise ValueError("a number that is no time of a post")
    if text[:4].isdigit():
        return datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-\3", text).replace(" UTC", "Z"))
    if named := _NAMED_MONTH.fullmatch(text):
        return _by_month_name(named)
    if text[3:4] == ",":
        from email.utils import parsedate_to_datetime

        return parsedate_to_datetime(text)
    return datetime.strptime(text, _X_API_V1)


def _by_month_name(parts: re.Match[str]) -> datetime:
    name = (parts["month"] or parts["month_first"]).lower()
    month = [full.startswith(name) for full in _MONTHS].index(True) + 1
    year, hour, minute, second = (int(parts[part] or 0) for part in ("year", "hour", "minute", "second"))
    if parts["period"]:
        hour = hour % 12 + 12 * (parts["period"].lower() == "pm")
    day, zone = int(parts["day"] or parts["day_second"]), UTC if parts["utc"] else None
    return datetime(year if year > 99 else 2000 + year, month, day, hour, minute, second, tzinfo=zone)
