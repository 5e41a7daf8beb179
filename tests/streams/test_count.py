import csv
import io
import json
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import Entity
from mlner.counting.counts import EntityCounter
from mlner.sources.post_dates import day_of

TWEETS = [
    {"text": "Modi aur Rahul", "created_at": "2024-03-01T20:00:00.000Z"},
    {"text": "Modiii ki rally", "created_at": "Sat Mar 02 09:00:00 +0000 2024"},
    {"text": "phir Modi", "created_at": "2024-03-02"},
]


def counter_of(*texts, **options):
    counter = EntityCounter(**options)
    for text in texts:
        counter.add([Entity(text, "PER", 0, len(text))])
    return counter


def spellings(counter):
    return [dict(name.spellings) for name in counter.most_common()]


def test_spellings_scripts_and_hashtags_are_joined():
    counter = counter_of("#Modi", "Modi", "modiii", "मोदी", "Modi", "Moti", "Virat  Kohli", "#ViratKohli")
    assert [(name.name, name.mentions) for name in counter.most_common()] == [
        ("Modi", 5),
        ("Virat Kohli", 2),
        ("Moti", 1),
    ]


def test_numbers_keep_their_points():
    assert spellings(counter_of("2.5", "25")) == [{"2.5": 1}, {"25": 1}]


def test_tamil_script_joins_the_commonest_name_that_sounds_like_it():
    assert spellings(counter_of("Dhoni", "Dhoni", "Tony", *["தோனி"] * 3)) == [
        {"Dhoni": 2, "தோனி": 3},
        {"Tony": 1},
    ]
    assert spellings(counter_of("Dhoni", "Tony", "Tony", "தோனி")) == [{"Tony": 2, "தோனி": 1}, {"Dhoni": 1}]
    assert spellings(counter_of("தோனி")) == [{"தோனி": 1}]


@given(st.lists(st.integers(0, 30).map(str) | st.just("Goa"), max_size=200))
def test_a_full_counter_stays_within_its_stated_error(texts):
    counter = counter_of(*texts, most_counts=8)
    counts = {text: count for name in counter.most_common() for text, count in name.spellings.items()}
    assert len(counts) <= 8
    assert all(0 <= texts.count(text) - counts.get(text, 0) <= counter.undercount for text in texts)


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


def test_table(cli):
    Path("in").write_text(json.dumps(TWEETS))
    assert cli("count", "in").out == "PER\n  3  Modi  (Modi 2, Modiii 1)\n  1  Rahul\n"
    assert cli("count", "in", "--top", "1", "--type", "per").out == "PER\n  3  Modi  (Modi 2, Modiii 1)\n"
    assert "no entity has the type PERSON" in cli("count", "in", "--type", "person").err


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


def test_a_chart_writes_names_in_letters_that_its_font_has():
    pytest.importorskip("matplotlib")
    from mlner.counting.chart import draw_counts

    (axes,) = draw_counts(counter_of("मोदी", "मोदी", "Modi", "ரஜினி").most_common()).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Modi", "Rajini"]
    assert [bar.get_width() for bar in axes.patches] == [3, 1]
