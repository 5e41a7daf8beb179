import pandas
import polars
import pytest

import mlner

MODI = {"text": "Modiji", "label": "PER", "start": 0, "end": 6, "score": 0.9}
MODI |= {"name": "Narendra Modi", "key": "Narendra Modi"}


@pytest.mark.parametrize("kind", [pandas.DataFrame, polars.DataFrame])
def test_a_frame_gets_a_column_and_is_left_as_it_was(kind, tagger):
    frame = kind({"Body": ["koi nahi", None, "Modiji bole"]})
    tagged = mlner.with_entities(frame, text="body", model=tagger)
    assert type(tagged) is kind
    assert tagged["entities"].to_list() == [[], None, [MODI]]
    assert list(frame.columns) == ["Body"]
    assert len(mlner.with_entities(frame.head(0), "Body", model=tagger)) == 0


def test_rows_stay_in_line_under_any_index(tagger):
    frame = pandas.DataFrame({"text": ["Modiji", 100]}, index=[7, 7])
    assert mlner.with_entities(frame, model=tagger)["entities"].tolist() == [[MODI], []]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pandas.DataFrame({"body": ["a"]}), "no single column 'text'"),
        (pandas.DataFrame({"text": ["a"], "entities": [1]}), "output="),
        (polars.LazyFrame({"text": ["a"]}), "Collect"),
        (["a"], "not list"),
    ],
)
def test_what_cannot_be_tagged_is_refused(frame, message):
    with pytest.raises(mlner.InputError, match=message):
        mlner.with_entities(frame)
