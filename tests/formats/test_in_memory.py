import datasets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

import mlner
from mlner.tags import from_bio, to_bio

TOKENS = [["kal", "Virat", "Kohli", "aaya"], ["Goa", "chalo"]]
TAGS = [["O", "B-PER", "I-PER", "O"], ["B-LOC", "O"]]
COLUMNS = {"tokens": TOKENS, "tags": TAGS}
NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
NUMBERED = {"tokens": TOKENS, "ner_tags": [[NAMES.index(tag) for tag in tags] for tags in TAGS]}
FEATURES = datasets.Features(
    tokens=datasets.List(datasets.Value("string")), ner_tags=datasets.List(datasets.ClassLabel(names=NAMES))
)
DATASET = datasets.Dataset.from_dict(NUMBERED, features=FEATURES)
SHAPES = {
    "dicts": [{"tokens": words, "tags": tags} for words, tags in zip(TOKENS, TAGS, strict=True)],
    "arrays": [
        {"words": np.array(words), "ner": tuple(tags)} for words, tags in zip(TOKENS, TAGS, strict=True)
    ],
    "tokens and tags": list(zip(TOKENS, TAGS, strict=True)),
    "columns": COLUMNS,
    "pandas": pd.DataFrame(COLUMNS).assign(day=pd.Timestamp("2024-01-01")),
    "polars": pl.DataFrame(COLUMNS),
    "dataset": DATASET,
    "spacy": [
        ("kal Virat Kohli aaya", {"entities": [(4, 15, "PER")]}),
        ("Goa chalo", {"entities": [(0, 3, "LOC")]}),
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_read_checked_and_evaluated(shape, list_tagger):
    data = SHAPES[shape]
    posts = mlner.read_corpus(data)
    assert ([post.words() for post in posts], [post.tags() for post in posts]) == (TOKENS, TAGS)
    assert len(mlner.check(data).splits) == 1
    assert mlner.evaluate(data, model=list_tagger({"Goa": "LOC"})).recall == 50


def test_a_dataset_dict_is_checked_by_split_and_is_no_single_corpus():
    splits = datasets.DatasetDict(train=DATASET, test=DATASET)
    assert list(mlner.check(splits).splits) == ["train", "test"]
    with pytest.raises(mlner.InputError, match="Pass one split"):
        mlner.read_corpus(splits)


def test_one_record_and_numbered_tags_are_read():
    assert [post.tags() for post in mlner.read_corpus(SHAPES["dicts"][1])] == TAGS[1:]
    assert [post.tags() for post in mlner.read_corpus(NUMBERED, tag_names=NAMES)] == TAGS


def test_records_train_a_model(tmp_path):
    run = mlner.train(SHAPES["spacy"] * 3, dev=DATASET, language="hi-en", output=tmp_path, preset="crf")
    assert run.tagger.labels == ["LOC", "PER"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([*SHAPES["dicts"], {"tokens": ["a"], "tags": []}], "records:3: there are 1 tokens but 0 tags"),
        ([("Goa", {"entities": [(0, 9, "LOC")]})], "records:1: the LOC span 0-9"),
        ([("Goa", {"cats": {}})], 'no "entities"'),
        ([["Goa", "chalo", "yaar"]], "records:1: .* is no labelled post"),
        ({"tokens": TOKENS, "tags": TAGS[:1]}, "differ in length"),
        (NUMBERED, "tags are numbers"),
    ],
)
def test_an_invalid_record_is_named(data, message):
    with pytest.raises(mlner.InputError, match=message):
        mlner.read_corpus(data)


TAG = st.sampled_from(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"])


@given(st.lists(st.lists(st.tuples(TAG, TAG), max_size=6), max_size=4))
def test_tag_lists_score_as_in_seqeval(sentences):
    gold = [["B-PER"], *(to_bio(from_bio([tag for tag, _ in pairs]), len(pairs)) for pairs in sentences)]
    predicted = [["B-PER"], *([tag for _, tag in pairs] for pairs in sentences)]
    assert mlner.score(gold, predicted, mode="conlleval").f1 == pytest.approx(100 * f1_score(gold, predicted))
    strict = f1_score(gold, predicted, mode="strict", scheme=IOB2)
    assert mlner.score(gold, predicted).f1 == pytest.approx(100 * strict)


def test_tag_lists_are_scored_against_documents_and_checked():
    posts = mlner.read_corpus(SHAPES["spacy"])
    assert mlner.score(posts, TAGS).f1 == mlner.score(TAGS, posts).f1 == 100
    with pytest.raises(mlner.InputError, match="predicted:2: there are 2 tokens but 1 tags"):
        mlner.score(TAGS, [TAGS[0], ["O"]])
    with pytest.raises(mlner.InputError, match="numbers"):
        mlner.score(NUMBERED["ner_tags"], TAGS)
    with pytest.raises(mlner.InputError, match="tag lists"):
        mlner.score(TAGS[0], TAGS[0])
