import json

import pandas
import polars
import pytest

import mlner
from mlner.counting import count_entities

POSTS = [
    {"text": "Modi aur Goa", "created_at": "2024-03-01"},
    {"text": "Modiji phir Modi", "created_at": "2024-03-05"},
    {"text": "koi nahi", "created_at": "2024-03-20"},
]
WEEKS = [
    ("2024-02-26", "Goa", 1, 1, None),
    ("2024-02-26", "Narendra Modi", 1, 1, None),
    ("2024-03-04", "Narendra Modi", 2, 1, 1),
]


def rows(counts):
    return [(row.period, row.name, row.mentions, row.posts, row.change) for row in counts]


@pytest.mark.parametrize("kind", [list, iter, pandas.DataFrame, polars.DataFrame])
def test_raw_posts_are_tagged_and_counted(kind, tagger):
    assert rows(mlner.count(kind(POSTS), by="week", model=tagger)) == WEEKS


def test_tagged_posts_are_not_tagged_again(tagger, write, monkeypatch):
    documents = list(tagger.predict(POSTS))
    records = [{**post.to_dict(), **post.fields} for post in documents]
    file = write("tagged.jsonl", "\n".join(map(json.dumps, records)))
    frames = [mlner.with_entities(kind(POSTS), model=tagger) for kind in (pandas.DataFrame, polars.DataFrame)]
    monkeypatch.setattr("mlner.counting.api.load", lambda model: tagger)
    tagger.batch_sizes.clear()
    for posts in (documents, records, file, mlner.read_posts(file), *frames):
        assert rows(mlner.count(posts, by="week")) == WEEKS
    assert tagger.batch_sizes == []


def test_labelled_posts_are_counted_as_they_are_and_left_unchanged(posts):
    labelled = posts("[Rahul Gandhi PER] aaye, [Rahul PER] bole", "Mumbai mein Virat Kohli")
    assert [(row.name, row.mentions) for row in mlner.count(labelled)] == [("Rahul Gandhi", 2)]
    assert [(row.name, row.mentions) for row in count_entities(iter(labelled), top=1)] == [
        ("Rahul Gandhi", 2)
    ]
    assert mlner.count(labelled, names={"Rahul Gandhi": "MP"}).rows[0].label == "MP"
    assert labelled[0].entities[0].label == "PER"


def test_the_result_is_a_table_a_frame_and_a_chart(tagger, tmp_path):
    counts = mlner.count(POSTS[:2], by="week", model=tagger, names={"<b>Goa</b>": ("STATE", ["Goa"])})
    assert "Rising against the week before" in repr(counts)
    assert "&lt;b&gt;Goa" in counts._repr_html_()
    assert [row.name for row in counts.rising()] == ["Narendra Modi"]
    frame = counts.to_pandas()
    assert frame.loc[frame["name"] == "Narendra Modi", "change"].tolist() == [pandas.NA, 1]
    people = counts.plot(tmp_path / "trend.png").axes[0]
    assert [text.get_text() for text in people.get_legend().get_texts()] == ["Narendra Modi"]
    assert list(people.lines[0].get_ydata()) == [1, 2]
    assert (tmp_path / "trend.png").read_bytes().startswith(b"\x89PNG")


def test_no_posts_give_an_empty_result(tagger):
    counts = mlner.count([], by="month", model=tagger)
    assert (repr(counts), len(counts.to_pandas()), counts.rising()) == ("0 posts, 0 rows.", 0, [])


def test_problems_are_named(tagger):
    with pytest.warns(mlner.DataWarning, match="1 post counted as undated.*date_field="):
        mlner.count(["Goa"], by="day", model=tagger)
    with pytest.raises(mlner.InputError, match="day, week, month"):
        mlner.count(POSTS, by="year")
    with pytest.raises(mlner.InputError, match=r"missing\.jsonl"):
        mlner.count("missing.jsonl", model=tagger)
