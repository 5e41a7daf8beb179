import csv
import io
import json
from pathlib import Path

import pytest

TWEETS = [
    {"text": "Modi aur Rahul", "created_at": "2024-03-01T20:00:00.000Z"},
    {"text": "Modiii ki rally", "created_at": "Sat Mar 02 09:00:00 +0000 2024"},
    {"text": "phir Modi", "created_at": "2024-03-02"},
]


def test_table(cli):
    Path("in").write_text(json.dumps(TWEETS))
    assert cli("count", "in").out == "PER\n  3  Modi  (Modi 2, Modiii 1)\n  1  Rahul\n"
    assert cli("count", "in", "--top", "1", "--type", "per").out == "PER\n  3  Modi  (Modi 2, Modiii 1)\n"
    assert cli("count", "in", "--types", "person").out == cli("count", "in", "-o", "-").out
    assert "no entity has the type CITY" in cli("count", "in", "--type", "CITY").err


@pytest.mark.parametrize("name", ["tagged.jsonl", "tagged.csv"])
def test_predictions_are_counted_by_day_without_tagging_again(cli, tagger, name):
    Path("in").write_text(json.dumps(TWEETS))
    cli("predict", "in", "-o", name, "--keep", "created_at")
    tagger.batch_sizes.clear()
    result = cli("count", name, "--by-day", "--format", "csv")
    assert [row[:4] for row in csv.reader(io.StringIO(result.out))] == [
        ["day", "type", "name", "mentions"],
        ["2024-03-01", "PER", "Modi", "1"],
        ["2024-03-01", "PER", "Rahul", "1"],
        ["2024-03-02", "PER", "Modi", "2"],
    ]
    assert (result.status, tagger.batch_sizes) == (0, [])


def test_a_date_with_two_meanings_is_not_guessed(cli):
    Path("in.csv").write_text("Date,text\n01/02/2024,Goa\n")
    result = cli("count", "in.csv", "--by-day")
    assert (result.status, result.out) == (1, "undated  PER\n  1  Goa\n")
    assert "in.csv:2: the date '01/02/2024' is unclear" in result.err
    assert cli("count", "in.csv", "--date-format", "%d/%m/%Y").out == "2024-02-01  PER\n  1  Goa\n"


def test_ctrl_c_prints_the_counts_so_far(cli, tagger, small_batches):
    Path("in").write_text("Goa\n" * 10)
    tagger.fail_after_batches = 2
    result = cli("count", "in")
    assert (result.status, result.out) == (130, "PER\n  6  Goa\n")


def test_a_chart_is_written_once(cli):
    pytest.importorskip("matplotlib")
    Path("in").write_text(json.dumps(TWEETS))
    assert cli("count", "in", "--by-day", "--chart", "names.png").status == 0
    assert Path("names.png").read_bytes().startswith(b"\x89PNG")
    assert "--overwrite" in cli("count", "in", "--chart", "names.png").err
