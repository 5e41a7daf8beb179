import tomllib
import zoneinfo
from pathlib import Path


def test_a_time_zone_needs_no_database_from_the_system(cli, write):
    """Windows has none."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert any(name.startswith("tzdata") for name in project["dependencies"])
    write("in.csv", "text,created_at\nPune,2024-03-05T20:00:00Z\n")
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache()
    try:
        result = cli("count", "in.csv", "--by-day", "--timezone", "Asia/Kolkata")
    finally:
        zoneinfo.reset_tzpath()
    assert result.status == 0 and "2024-03-06" in result.out
