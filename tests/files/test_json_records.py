import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner.files import DataLog, LoadedFile, TextFile, json_values

RECORDS = [{"text": "Goa", "tags": [1, {"a": None}]}, {"text": "Diu"}, {"text": "Leh"}]


def values_of(text):
    errors = []
    return list(json_values(LoadedFile("in", text, DataLog(errors.append)).stream())), errors


@pytest.mark.parametrize("whole", [RECORDS, {"data": RECORDS}])
@given(data=st.data())
def test_valid_json_may_break_its_lines_anywhere(whole, data):
    gaps = st.sampled_from(["", "", "", "\n", "\n\n", "\n "])
    text = "".join(data.draw(gaps) + token for token in json.JSONEncoder(indent=None).iterencode(whole))
    values, errors = values_of(text)
    assert ([value for _, value in values], errors) == (RECORDS if whole is RECORDS else [whole], [])


@pytest.mark.parametrize("following", [1, 2, 3])
def test_a_line_that_is_cut_anywhere_takes_no_other_with_it(following):
    first, rest = json.dumps(RECORDS[0]), '{"text": "Diu"}\n' * following
    for end in range(1, len(first)):
        values, errors = values_of(f"{first}\n{first[:end]}\n{rest}")
        assert [line for line, _ in values] == [1, *range(3, 3 + following)]
        assert [str(error)[:5] for error in errors] == ["in:2:"]


def test_a_record_of_several_lines_leaves_the_next_ones_a_line_each():
    values, errors = values_of('{"a": 1}\n{"b": [\n1,\n2]} {"c": 3}\n{"d": {"e\n{"f": 6}\n')
    assert values == [(1, {"a": 1}), (2, {"b": [1, 2]}), (4, {"c": 3}), (6, {"f": 6})]
    assert [str(error)[:5] for error in errors] == ["in:5:"]


def test_on_a_pipe_the_post_after_a_cut_line_waits_for_no_other():
    stream = io.StringIO('{"user":\n{"text": "Goa"}\nlater')
    file = TextFile("in", stream, DataLog(lambda error: None), live=True)
    assert (next(json_values(file)), stream.read()) == ((2, {"text": "Goa"}), "later")
