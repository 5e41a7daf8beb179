import json

import pytest

from mlner import DataWarning, Document, Entity, InputError
from mlner.formats.corpus import read_corpus, write_corpus

pytestmark = pytest.mark.filterwarnings("error")

TEXT = "🙏 Asha Pune gayi"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="corpus.json"):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    return save


def found(document):
    return [(entity.text, entity.label, entity.start) for entity in document.entities]


def annotation(start, end, text, **more):
    value = {"start": start, "end": end, "text": text, "labels": ["PER"]}
    return {"result": [{"type": "labels", "from_name": "label", "to_name": "text", "value": value}], **more}


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "entities": [{"start": 2, "end": 6, "label": "PER"}]},
        {"Text": TEXT, "Spans": [{"Start": "2", "End": 6.0, "Label": "PER"}]},
        {"text": TEXT, "label": [[2, 6, "PER"]]},
        {"text": TEXT, "annotation_id": 1, "label": [{"start": 2, "end": 6, "labels": ["PER"]}]},
        {"words": TEXT.split(), "ner": ["O", "B-PER", "O", "O"]},
        {"data": {"post": TEXT}, "annotations": [annotation(2, 6, "Asha")], "predictions": [7]},
    ],
)
def test_json_shapes_as_a_line_or_an_array(saved, record):
    for content in (json.dumps(record), json.dumps([record], indent=2)):
        assert [found(document) for document in read_corpus(saved(content))] == [[("Asha", "PER", 2)]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Asha", "entities": [[0, 9, "PER"]]}', "PER span 0-9 is empty or outside"),
        ('{"text": "Asha", "entities": [[0, 4]]}', r"span \[0, 4\] needs"),
        (
            '{"text": "Asha", "entities": [{"start": 0, "end": 4, "label": "X", "text": "Rao"}]}',
            "covers 'Asha'",
        ),
        ('{"text": "Asha"}', 'no "entities" list'),
        ('{"post": "Asha"}', "its keys are post"),
        ('{"text": "Asha", "entities": []', "not valid JSON"),
        ("7", "not a record"),
    ],
)
def test_a_bad_record_is_named(saved, line, message):
    good = '{"text": "haan", "entities": []}'
    with pytest.raises(InputError, match=f"corpus.json:3: .*{message}"):
        read_corpus(saved(f"{good}\n\n{line}\n{good}\n"))


@pytest.mark.parametrize(
    ("tags", "message"),
    [([0, 1], "to read_corpus in order, as in tag_names="), (["O"], "2 tokens but 1 tags")],
)
def test_bad_tag_lists_are_named(saved, tags, message):
    with pytest.raises(InputError, match=message):
        read_corpus(saved({"tokens": ["ek", "do"], "ner_tags": tags}))


def test_a_span_inside_a_word_is_named_and_kept(saved):
    with pytest.warns(DataWarning, match="corpus.json:1: LOC 0-7 'Chennai'"):
        [document] = read_corpus(saved({"text": "Chennaila mazhai", "entities": [[0, 7, "LOC"]]}))
    with pytest.raises(InputError, match=r"corpus.json:1: the LOC span 0-7 \('Chennai'\)"):
        document.tags()


def test_invisible_edges_are_fitted_to_words(saved):
    record = {"text": "\u200dAsha\ufe0f Pune gayi", "entities": [[0, 5, "PER"], [7, 12, "LOC"]]}
    with pytest.warns(DataWarning, match="2 × span with a space or invisible mark"):
        [document] = read_corpus(saved(record))
    assert document.tags() == ["B-PER", "B-LOC", "O"]


def test_predictions_go_to_label_studio_with_code_point_offsets(saved, tmp_path):
    predicted = Document(
        TEXT, [Entity("Asha", "PER", 2, 6, 0.75)], id="1712345678901234567", language="hi-en"
    )
    assert read_corpus(saved(predicted.to_dict())) == [predicted]
    [path] = write_corpus([predicted], tmp_path / "tasks.json")
    [task] = json.loads(path.read_text(encoding="utf-8"))
    assert task["data"] == {"text": TEXT, "id": "1712345678901234567", "language": "hi-en"}
    assert task["predictions"][0]["result"][0]["value"] == annotation(2, 6, "Asha")["result"][0]["value"]
    with pytest.warns(DataWarning, match="predictions were read"):
        assert read_corpus(path) == [predicted]


def test_an_export_gives_corrections_and_never_predictions(saved):
    wrong = [annotation(7, 11, "Pune")]
    tasks = [
        {"id": 1, "data": {"text": TEXT}, "annotations": [annotation(3, 7, "Asha")], "predictions": wrong},
        {"id": 2, "data": {"text": TEXT}, "annotations": [], "predictions": wrong},
        {"id": 3, "data": {"text": TEXT}, "annotations": [{"result": [], "was_cancelled": True}]},
        {"id": 4, "data": {"text": TEXT}, "annotations": [{"result": []}], "predictions": wrong},
    ]
    with pytest.warns(DataWarning, match="1 × span counted in UTF-16.*2 × task that was skipped"):
        documents = read_corpus(saved(tasks))
    assert [(doc.id, found(doc)) for doc in documents] == [("1", [("Asha", "PER", 2)]), ("4", [])]


def test_cmee_il_files_are_read_together_in_either_order(saved):
    tweets = saved("901\t5\tGoa chalo\\nphir Goa ya Puri\n902\t6\tkuch nahi\n", "tweets.txt")
    marks = saved(
        "Tweet ID:901\tUser Id:5\tNETAG:LOCATION\tNE:Goa\tIndex:16\tLength:3\n901\t5\tLOCATION\tPuri\t2\t4\n",
        "marks.txt",
    )
    for files in ([tweets, marks], [marks, tweets]):
        with pytest.warns(DataWarning, match=r"1 × annotation whose offset disagrees.*marks.txt:2"):
            first, second = read_corpus(files)
        assert first.text == "Goa chalo\nphir Goa ya Puri"
        assert (found(first), found(second)) == ([("Goa", "LOCATION", 15), ("Puri", "LOCATION", 22)], [])
    with pytest.raises(InputError, match="Name the annotation file"):
        read_corpus(tweets)
    with pytest.raises(InputError, match=r"bad.txt:1: 'Agra' is not in its tweet"):
        read_corpus([tweets, saved("901\t5\tLOCATION\tAgra\t0\t4\n", "bad.txt")])
