import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner.files import DataLog, LoadedFile, json_values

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
