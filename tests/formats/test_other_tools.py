"""Labelled files as Label Studio, Stanza, Hugging Face and doccano write them."""

import json
from pathlib import Path
from types import SimpleNamespace

import pyarrow
import pytest
from pyarrow import parquet

import mlner
from mlner import InputError, read_corpus, write_corpus

NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
ROHIT = [[("Rohit Sharma", "PER"), ("Pune", "LOC")]]


def found(documents):
    return [[(entity.text, entity.label) for entity in document.entities] for document in documents]


def test_json_min_gives_each_annotated_task_once(inputs, write):
    text = (inputs / "label-studio-json-min.json").read_text()
    for content in (text, text.replace('"label":', '"ner":')):
        documents = read_corpus(write("export.json", content))
        assert [document.id for document in documents] == ["1", "4", "5"]
        assert found(documents) == [
            [("Virat Kohli", "PER"), ("Mumbai", "LOC")],
            [],
            [("Dhoni", "PER"), ("Ranchi", "LOC")],
        ]


def test_a_tag_on_a_multiword_token(inputs):
    assert found(read_corpus(inputs / "stanza-mwt.conllu")) == [[("Vijay", "PER"), ("சென்னையிலும்", "LOC")]]


def test_conllu_keeps_the_spacing(tmp_path, posts):
    documents = posts("([Goa LOC]), [Asha Rao PER]!")
    [path] = write_corpus(documents, tmp_path / "out.conllu")
    assert "NER=B-LOC|SpaceAfter=No" in path.read_text()
    assert [(post.text, post.entities) for post in read_corpus(path)] == [
        (documents[0].text, documents[0].entities)
    ]


def test_integer_tags_take_their_names_from_an_option(cli, inputs):
    path = str(inputs / "hf-classlabel.jsonl")
    assert found(read_corpus(path, tag_names=NAMES)) == ROHIT
    assert "--tag-names O,B-PER" in cli("convert", path).err
    assert "Pune\tB-LOC" in cli("convert", path, "--tag-names", ",".join(NAMES), "--to", "conll").out
    assert cli("check", path, "--tag-names", ",".join(NAMES)).status == 0
    with pytest.raises(InputError, match="the tag 3 has no name"):
        read_corpus(path, tag_names=NAMES[:3])


def test_integer_tags_take_their_names_from_features(inputs, tmp_path):
    rows = [json.loads((inputs / "hf-classlabel.jsonl").read_text())]
    features = {"ner_tags": SimpleNamespace(feature=SimpleNamespace(names=NAMES))}
    assert found(read_corpus(type("Dataset", (list,), {"features": features})(rows))) == ROHIT
    info = {"info": {"features": {"ner_tags": {"feature": {"names": NAMES}, "_type": "Sequence"}}}}
    table = pyarrow.Table.from_pylist(rows, metadata={"huggingface": json.dumps(info)})
    parquet.write_table(table, tmp_path / "train.parquet")
    assert found(read_corpus(tmp_path / "train.parquet")) == ROHIT


def test_doccano_s_offsets(inputs, write):
    assert found(read_corpus(inputs / "doccano-emoji.jsonl")) == [[("Goa", "LOC")], [("Rohit", "PER")]]
    unclear = write("one.jsonl", (inputs / "doccano-emoji.jsonl").read_text().splitlines()[0])
    with pytest.raises(InputError, match=r"one.jsonl:1: .*UTF-16 offsets"):
        read_corpus(unclear)
    assert found(read_corpus(unclear, format="doccano")) == [[("Goa", "LOC")]]
    assert found(read_corpus(unclear, format="jsonl")) == [[("aur", "LOC")]]


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "data": "😀 Goa chalo", "label": [[3, 6, "LOC"]]},
        {"text": "😀 Goa chalo", "label": [[2, 5, "LOC"]]},
        {"text": "😀 Goa chalo", "entities": [{"start_offset": 3, "end_offset": 6, "label": "LOC"}]},
    ],
)
def test_doccano_s_layouts(write, record):
    assert found(read_corpus(write("in.jsonl", json.dumps(record)))) == [[("Goa", "LOC")]]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_is_no_test_file(inputs, write, tagger, separator):
    path = write("test.csv", (inputs / "submit-table.csv").read_text().replace(",", separator))
    with pytest.raises(InputError, match="is a table"):
        mlner.submit("conll", path, output="run.txt", model=tagger)
    assert not Path("run.txt").exists()


@pytest.mark.parametrize(
    ("task", "content", "cause"),
    [
        ("cmee-il", "Our report\t\t\n901\t5\tGoa chalo\n", ":1: .* is not a tweet id"),
        ("cmee-il", "9.01235E+17\t5\tGoa chalo\n", "a spreadsheet has rewritten the id"),
        ("iecsil", "Our report\nkal\tother\nGoa\tlocation\nnewline\n", ":1: 'report' is not a tag"),
    ],
)
def test_a_test_file_that_a_spreadsheet_changed_is_refused(write, tagger, task, content, cause):
    with pytest.raises(InputError, match=cause):
        mlner.submit(task, write("test.txt", content), output="run.txt", model=tagger)


def test_an_offset_too_long_for_int_is_an_input_error(write):
    digits = "9" * 5000
    tweets = write("tweets.txt", "901\t5\tGoa chalo\n")
    marks = write("marks.txt", f"901\t5\tLOCATION\tGoa\t0\t3\n901\t5\tLOCATION\tGoa\t{digits}\t3\n")
    with pytest.raises(InputError, match=r"marks.txt:2: .* is not an annotation"):
        read_corpus([tweets, marks])
    with pytest.raises(InputError, match="needs whole numbers"):
        read_corpus(write("in.jsonl", json.dumps({"text": "Goa", "entities": [[0, digits, "LOC"]]})))


def test_joined_conllu_files_with_no_empty_line_between(tmp_path):
    rows = [
        (1, "Goa", "S-LOC"),
        ("1-2", "Diu's", "S-LOC"),
        (1, "Diu", "_"),
        (2, "'s", "_"),
        (1, "Leh", "S-LOC"),
    ]
    blank = "\t_" * 7
    (tmp_path / "in").write_text("".join(f"{at}\t{word}{blank}\tner={tag}\n" for at, word, tag in rows))
    assert [post.text for post in read_corpus(tmp_path / "in")] == ["Goa", "Diu's", "Leh"]


def test_rejected_spans_and_part_of_speech_tags_are_no_labels():
    spans = [{"start": 0, "end": 3, "label": "PER"}]
    (post,) = read_corpus(
        [
            {"text": text, "spans": spans, "answer": answer}
            for text, answer in [("Goa", "reject"), ("Raj", "accept")]
        ]
    )
    (other,) = read_corpus([{"tokens": ["Goa"], "tags": ["PROPN"], "ner_labels": ["B-LOC"]}])
    assert (post.text, other.entities[0].label) == ("Raj", "LOC")
