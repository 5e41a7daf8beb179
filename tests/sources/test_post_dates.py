from zoneinfo import ZoneInfo

import pytest

from mlner.sources.post_dates import day_of


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-01T20:00:00Z",
        "2024/03/01 20:00:00 UTC",
        "Fri Mar 01 20:00:00 +0000 2024",
        1709323200,
        "1709323200000",
    ],
)
def test_days(value):
    assert (day_of(value), day_of(value, ZoneInfo("Asia/Kolkata"))) == ("2024-03-01", "2024-03-02")
