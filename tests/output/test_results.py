import json

from hypothesis import given
from hypothesis import strategies as st

from mlner import Document, Entity
from mlner.output.results import ResultFormat


@given(st.text(), st.none() | st.text())
def test_a_json_line_is_the_document(text, post_id):
    post = Document(text, [Entity(text[:2], 'A"', 0, 2, 0.001)], post_id, "ta-en")
    (line,) = ResultFormat("jsonl").render([post]).decode().splitlines()
    assert json.loads(line) == post.to_dict()
