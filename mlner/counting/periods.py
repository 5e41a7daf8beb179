"""The day, week or month in which a post counts. Each is named by its start, in ISO 8601."""

from datetime import date, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mlner.document import Document
from mlner.errors import InputError, choose, counted, option
from mlner.sources.post_dates import post_time
from mlner.sources.post_fields import DATE_NAMES

PERIODS = ("day", "week", "month")
UNDATED = "undated"


class Calendar:
    """A post with no clear date counts as `UNDATED`, and `problem` says why."""

    def __init__(
        self,
        by: str = "day",
        date_field: str | None = None,
        date_format: str | None = None,
        timezone: str | None = None,
    ) -> None:
        self.by = choose("period", str(by), PERIODS)
        self.fields = (date_field,) if date_field else DATE_NAMES
        self._field, self._pattern = date_field, date_format
        self._undated, self._first_problem = 0, ""
        try:
            self._zone = ZoneInfo(timezone) if timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(f"Unknown time zone {timezone!r}. Try Asia/Kolkata or UTC.") from None

    def period_of(self, post: Document) -> str:
        try:
            if time := post_time(post, field=self._field, pattern=self._pattern, zone=self._zone):
                return _period(time.date(), self.by)
            problem = (
                f"no date. Name it with {option('date_field')}, and give `mlner predict` --keep created_at"
            )
        except InputError as error:
            problem = str(error)
        self._undated += 1
        self._first_problem = self._first_problem or f"{post.location()}: {problem}"
        return UNDATED

    @property
    def problem(self) -> str | None:
        if not self._undated:
            return None
        return f"{counted(self._undated, 'post')} counted as undated. {self._first_problem}."


def first_day(period: str) -> date:
    return date.fromisoformat(period if period.count("-") == 2 else f"{period}-01")


def period_before(period: str | None, by: str | None) -> str | None:
    if period is None or by is None or period == UNDATED or first_day(period) == date.min:
        return None
    return _period(first_day(period) - timedelta(days=1), by)


@lru_cache(maxsize=4096)
def _period(day: date, by: str) -> str:
    if by == "month":
        return f"{day.year:04}-{day.month:02}"
    return (day - timedelta(days=day.weekday()) if by == "week" else day).isoformat()
