"""Exports that carry the imported fields along with a person's corrections."""

import json
from zipfile import ZipFile

import pytest

from mlner import InputError, read_corpus, write_corpus
from mlner.formats.corpus import read_with_repairs

pytestmark = pytest.mark.filterwarnings("ignore::mlner.DataWarning")

TEXT = "Agra dekho"
PREDICTED = {"text": TEXT, "entities": [{"text": "dekho", "label": "PER", "start": 5, "end": 10}]}
STALE, CORRECTED = [("dekho", "PER")], [("Agra", "LOC")]
TRIPLES = [[0, 4, "LOC"]]
REGION = {"start": 0, "end": 4, "text": "Agra", "labels": ["LOC"]}
MIN = {"id": 1, "annotation_id": 1, "lead_time": 2.5}
TOKENS = {"text": TEXT, "tokens": TEXT.split()}


def found(source, **options):
    return [[(e.text, e.label) for e in post.entities] for post in read_corpus(source, **options)]


def task(data, *regions, key="annotations"):
    return {"data": data, key: [{"result": [{"value": region} for region in regions]}]}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"id": 1, **PREDICTED, "label": TRIPLES, "Comments": []}, CORRECTED),
        ({"id": None, **PREDICTED, "label": [], "Comments": []}, []),
        ({"text": TEXT, "labels": [[5, 10, "PER"]], "label": TRIPLES, "Comments": []}, CORRECTED),
        ({"id": 1, **PREDICTED, "label": TRIPLES, "relations": [], "Comments": []}, STALE),
        ({**TOKENS, "label": TRIPLES}, CORRECTED),
        ({**TOKENS, "label": []}, []),
        ({**TOKENS, "tags": ["O", "B-PER"], "label": [], "Comments": []}, []),
        ({**TOKENS, "tags": ["B-LOC", "O"], "label": []}, CORRECTED),
        ({**TOKENS, "label": ["B-LOC", "O"]}, CORRECTED),
        ({**PREDICTED, **MIN, "label": [REGION]}, CORRECTED),
        ({**PREDICTED, **MIN}, []),
        ({"text": TEXT, **MIN, "entities": [REGION]}, CORRECTED),
        (
            {"text": TEXT, "hashtags": [{"start": 5, "end": 10, "tag": "x"}], **MIN, "ner": [REGION]},
            CORRECTED,
        ),
        (task(PREDICTED, REGION, key="completions") | task(PREDICTED, key="predictions"), CORRECTED),
    ],
)
def test_the_corrections_are_read_and_survive_conversion(write, tmp_path, record, expected):
    path = write("export.jsonl", json.dumps(record))
    assert found(path) == found([record]) == [expected]
    assert found(write_corpus(read_corpus(path), tmp_path / "out.jsonl")) == [expected]


@pytest.mark.parametrize(
    "carried", [{"label": "joy"}, {"label": []}, {"label": TRIPLES}, MIN | {"label": [REGION]}]
)
def test_predictions_that_carry_a_label_stay_predictions(carried):
    assert found([{**PREDICTED, **carried, "id": "1"}]) == [STALE]


@pytest.mark.parametrize("marks", [{"id": "7", "Comments": []}, {"id": 7}])
def test_two_lists_of_unclear_origin_are_refused(write, tmp_path, marks):
    path = write("both.jsonl", json.dumps({**marks, **PREDICTED, "label": TRIPLES}))
    with pytest.raises(InputError, match=r'both.jsonl:1: .* both "entities" and doccano\'s "label"'):
        read_corpus(path)
    for format, expected in (("doccano", CORRECTED), ("jsonl", STALE)):
        documents, [repair] = read_with_repairs(path, format=format)
        assert "two lists of spans" in repair.kind
        assert found(write_corpus(documents, tmp_path / f"{format}.jsonl")) == [expected]


def test_doccano_s_zip(tmp_path):
    record = {"id": "7", **PREDICTED, "text": f"🙏 {TEXT}", "label": [[3, 7, "LOC"]], "Comments": []}
    path, line = tmp_path / "export.zip", json.dumps(record, separators=(",", ":"))
    with ZipFile(path, "w") as archive:
        archive.writestr("asha.jsonl", line)
        archive.writestr("__MACOSX/._asha.jsonl", "x")
    assert found(path) == [CORRECTED]
    with pytest.raises(InputError, match="input"):
        write_corpus(read_corpus(path), path, format="jsonl", overwrite=True)
    with ZipFile(path, "a") as archive:
        archive.writestr("ravi.jsonl", line)
    with pytest.raises(
        InputError, match=r"2 files: 'asha.jsonl, ravi.jsonl'. doccano exports one for each user"
    ):
        read_corpus(path)


@pytest.mark.parametrize("other", ["user", "text"])
def test_the_spans_show_the_labelled_field_for_every_task(other):
    tasks = [task({other: "@a haan", "post": "haan"}), task({other: f"@a {TEXT}", "post": TEXT}, REGION)]
    assert [post.text for post in read_corpus(tasks)] == ["haan", TEXT]
    assert found(tasks) == [[], CORRECTED]


def test_two_fields_that_fit_are_refused():
    with pytest.raises(InputError, match="which of post, city was labelled"):
        read_corpus([task({"post": TEXT, "city": "Agra", "user": "a"}, REGION)])


@pytest.mark.parametrize("separator", ",\t")
def test_label_studio_s_table_is_refused(write, separator):
    path = write("export.csv", 'annotation_id,label,lead_time,text\n1,"",2,haan\n'.replace(",", separator))
    with pytest.raises(InputError, match="Export the project as JSON"):
        read_corpus(path)


def test_stanza_s_json(write):
    joined = [
        {"id": [1, 2], "text": "Asha's", "ner": "S-PER"},
        {"id": 1, "text": "Asha"},
        {"id": 2, "text": "'s"},
    ]
    sentences = [[*joined, {"id": 3, "text": "ghar", "ner": "O"}], [{"text": "Agra", "ner": "S-LOC"}]]
    for source in (sentences, *(write(f"{n}.json", json.dumps(sentences, indent=n)) for n in (None, 2))):
        assert [post.text for post in read_corpus(source)] == ["Asha's ghar", "Agra"]
        assert found(source) == [[("Asha's", "PER")], CORRECTED]
    with pytest.raises(InputError, match=r"bad.json:3: 'haan' has no tag"):
        read_corpus(write("bad.json", json.dumps([*sentences, [{"text": "haan"}]])))


@pytest.mark.parametrize(
    "record",
    [
        {"annotation_id": 7, "text": TEXT, "label": TRIPLES},
        {"annotation_id": 7, **TOKENS, "tags": ["B-LOC", "O"]},
        {"id": 7, "text": TEXT, "entities": TRIPLES, "label": []},
        {"text": TEXT, "entities": TRIPLES, "spans": [], "answer": "ignore"},
        {**TOKENS, "ner_tags": ["B-LOC", "O"], "labels": [[0, 1, "LOC"]]},
        {**TOKENS, "tags": ["B-LOC", "O"], "ner_labels": [1, 0]},
        {"text": "😀😀😀😀😀 dekh Agra", "label": [[11, 15, "LOC"]]},
    ],
)
def test_a_record_that_only_resembles_an_export_keeps_its_labels(record):
    assert found([record]) == [CORRECTED]
