import csv
import io
import json
from pathlib import Path

import pytest

TWEETS = [
    {"text": "Modi aur Suresh", "created_at": "2024-03-01T20:00:00.000Z"},
    {"text": "Modiii ki rally", "created_at": "Sat Mar 02 09:00:00 +0000 2024"},
    {"text": "phir Modi", "created_at": "2024-03-02"},
]


def lines(result):
    return [" ".join(line.split()) for line in result.out.splitlines()]


def counted(result):
    return [
        (row["type"], row["name"], int(row["mentions"])) for row in csv.DictReader(io.StringIO(result.out))
    ]


def test_table(cli):
    Path("in").write_text(json.dumps(TWEETS))
    table = ["PER", "mentions posts name", "3 3 Narendra Modi (Modi 2, Modiii 1)", "1 1 Suresh"]
    assert lines(cli("count", "in")) == table
    assert lines(cli("count", "in", "--top", "1", "--type", "per")) == table[:3]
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
        ["2024-03-01", "PER", "Narendra Modi", "1"],
        ["2024-03-01", "PER", "Suresh", "1"],
        ["2024-03-02", "PER", "Narendra Modi", "2"],
    ]
    assert (result.status, tagger.batch_sizes) == (0, [])


def test_a_date_with_two_meanings_is_not_guessed(cli):
    Path("in.csv").write_text("Date,text\n01/02/2024,Goa\n")
    result = cli("count", "in.csv", "--by-day")
    assert (result.status, lines(result)[::2]) == (1, ["undated PER", "1 1 Goa"])
    assert "in.csv:2: the date '01/02/2024' is unclear" in result.err
    assert lines(cli("count", "in.csv", "--date-format", "%d/%m/%Y"))[::2] == ["2024-02-01 PER", "1 1 Goa"]


def test_ctrl_c_prints_the_counts_so_far(cli, tagger, small_batches):
    Path("in").write_text("Goa\n" * 10)
    tagger.fail_after_batches = 2
    result = cli("count", "in")
    assert (result.status, lines(result)[-1]) == (130, "6 6 Goa")


def test_a_chart_is_written_once(cli):
    pytest.importorskip("matplotlib")
    Path("in").write_text(json.dumps(TWEETS))
    assert cli("count", "in", "--by-day", "--chart", "names.png").status == 0
    assert Path("names.png").read_bytes().startswith(b"\x89PNG")
    assert "--overwrite" in cli("count", "in", "--chart", "names.png").err


@pytest.mark.parametrize(
    ("options", "message"), [("--chart a.pgf", "which image"), ("--chart ./a.png -o a.png", "one file")]
)
def test_a_chart_that_cannot_be_drawn_or_kept_is_refused(cli, options, message):
    pytest.importorskip("matplotlib")
    result = cli("count", "--text", "Goa", *options.split())
    assert (result.status, list(Path().iterdir())) == (2, [])
    assert message in result.err


def test_any_top_is_allowed(cli):
    assert lines(cli("count", "--text", "Goa", "--top", str(10**30)))[-1] == "1 1 Goa"


def test_weeks_and_months_show_what_is_rising(cli, write):
    write(
        "in.csv",
        "date,text\n2024-02-29,Goa\n2024-03-03,Pune\n2024-03-04,Pune aur Pune\n2024-03-10,Pune Goa\n",
    )
    assert lines(cli("count", "in.csv", "--by-week"))[-8:] == [
        "2024-03-04 PER",
        "mentions posts change name",
        "3 2 +2 Pune",
        "1 1 +0 Goa",
        "",
        "2024-03-04 rising against the week before, in 2 posts",
        "mentions posts change name",
        "3 2 +2 Pune",
    ]
    assert lines(cli("count", "in.csv", "--by-month", "--format", "csv"))[:3] == [
        "month,type,name,mentions,key,spellings,posts,previous,change",
        "2024-02,PER,Goa,1,Goa,Goa (1),1,,",
        "2024-03,PER,Pune,4,Pune,Pune (4),3,0,4",
    ]


def test_an_empty_first_change_is_a_number_in_parquet(cli, write):
    parquet = pytest.importorskip("pyarrow.parquet")
    cli(
        "count",
        write("in.csv", "date,text\n2024-03-01,Goa\n2024-03-02,Goa Goa\n"),
        "--by-day",
        "-o",
        "out.parquet",
    )
    assert parquet.read_table("out.parquet")["change"].to_pylist() == [None, 1]


def test_abbreviations_are_counted_apart(cli, write):
    names = "AAP UPSC UPPSC MPSC MPPSC RSS SSC SC NC NCC NEET NIT CAA CA RRR RR IIT IIIT".split()  # noqa: SIM905
    result = cli(
        "count", write("in", "".join(f"{name} ne bola\n" for name in names)), "--top=0", "--format=csv"
    )
    assert [mentions for _, _, mentions in counted(result)] == [1] * len(names)


@pytest.mark.parametrize("name", ["tagged.jsonl", "tagged.csv"])
def test_options_apply_to_tagged_posts(cli, tagger, write, name):
    cli("predict", write("in", "Modi ne zorvola 500 rupaye diye\n"), "-o", name)
    tagger.batch_sizes.clear()
    options = ["--names", write("names.csv", "Zorvo,BRAND\n"), "--rules", "--format", "csv"]
    others = {("BRAND", "Zorvo", 1), ("MONEY", "500 rupaye", 1)}
    assert set(counted(cli("count", name, *options))) == {("PER", "Narendra Modi", 1), *others}
    assert set(counted(cli("count", name, *options, "--min-score", "0.95"))) == others
    assert tagger.batch_sizes == []
    cli("count", name, "--model", "hi-en")
    assert tagger.batch_sizes == [1]


def test_stored_outputs_keep_the_users_names_and_old_ones_are_resolved(cli, write):
    names = write("names.csv", "name,label,aliases\nZorvo,BRAND,@ZCares\n")
    cli("predict", "--text", "zorvo aur @ZCares", "--names", names, "-o", "new.jsonl")
    entity = {"text": "मोदीजी", "label": "PER", "start": 0, "end": 6, "score": 0.9}
    write("old.jsonl", json.dumps({"id": None, "text": "मोदीजी", "language": "hi-en", "entities": [entity]}))
    result = cli("count", "new.jsonl", "old.jsonl", "--format", "csv")
    assert counted(result) == [("BRAND", "Zorvo", 2), ("PER", "Narendra Modi", 1)]


def test_a_conll_file_is_counted_from_its_tags(cli, write):
    write("tagged.conll", "Kal\tO\nchennaila\tB-LOC\n\nNahi\tO\n")
    assert counted(cli("count", "tagged.conll", "--format", "csv")) == [("LOC", "Chennai", 1)]
    assert "Leave out --text-field" in cli("count", "tagged.conll", "--text-field", "body").err
