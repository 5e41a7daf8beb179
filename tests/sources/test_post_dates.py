from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from mlner import Document, InputError
from mlner.sources.post_dates import post_time


def day(value, **options):
    return post_time(Document("", fields={"Date": value}), **options).date().isoformat()


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-01T20:00:00Z",
        "2024/03/01 20:00:00 UTC",
        "Fri Mar 01 20:00:00 +0000 2024",
        "Fri, 01 Mar 2024 20:00:00 +0000",
        "Mar 1, 2024 · 8:00 PM UTC",
        1709323200,
        1709323200.5,
        "1709323200000",
        1709323200000000000,
    ],
)
def test_days(value):
    assert (day(value), day(value, zone=ZoneInfo("Asia/Kolkata"))) == ("2024-03-01", "2024-03-02")


@pytest.mark.parametrize(
    "value", [20240305, "2024030510", "202403051000", "20240305100059", datetime(2024, 3, 5)]
)
def test_compact_dates_are_not_unix_time(value):
    assert day(value) == "2024-03-05"


@pytest.mark.parametrize(
    "value", ["01/02/2024", "240305100", "050320241000", "2503202410", 45356, "2 days ago", "5 Mai 2024"]
)
def test_an_unclear_date_is_not_guessed(value):
    with pytest.raises(InputError, match="date_format"):
        day(value)


def test_a_pattern_may_leave_out_the_clock():
    assert day("01/02/24, 7:02 pm", pattern="%d/%m/%y") == "2024-02-01"
    assert post_time(Document("", fields={"date": float("nan")})) is None


def test_a_long_run_of_spaces_is_an_unclear_date():
    with pytest.raises(InputError, match="unclear"):
        post_time(Document("", fields={"date": f"1{' ' * 250_000}x"}), pattern="%d/%m/%Y")


@pytest.mark.parametrize(
    ("value", "hour"), [("5 Mar 2024", 0), ("05-MAR-24 15:00", 15), ("March 5, 2024 at 12:00\u202fpm", 12)]
)
def test_a_month_s_name_leaves_no_doubt(value, hour):
    assert post_time(Document("", fields={"date": value})) == datetime(2024, 3, 5, hour)
