import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner import Document, ModelError
from mlner.model.crf.features import word_attributes
from mlner.model.crf.runtime import CrfWeights
from mlner.model.folder import write_folder
from mlner.tags import Span, bio_tags

pycrfsuite = pytest.importorskip("pycrfsuite")

from mlner.training.crf import fitting as crf_preset  # noqa: E402
from mlner.training.crf import forest as entity_forest  # noqa: E402
from mlner.training.examples import Example, examples_from  # noqa: E402

LABELS = ["LOC", "PER"]
NAMES = {
    "PER": ["Ravi", "Meena Iyer", "arjun", "Farah Khan", "सुनीता", "Kiran Kumar Rao"],
    "LOC": ["Pune", "Navi Mumbai", "kochi", "Nagpur", "पटना", "Kiran Nagar"],
}
TEMPLATES = [
    "PER kal LOC gaya tha",
    "aaj LOC mein baarish hai 😀",
    "suno PER ne kya bola https://example.com/a",
    "LOC se wapas aa gaye PER",
    "Kal chutti hai yaar !",
]


def posts(count, seed):
    chooser = random.Random(seed)
    documents = []
    for _ in range(count):
        words, spans = [], []
        for slot in chooser.choice(TEMPLATES).split():
            filled = chooser.choice(NAMES[slot]).split() if slot in NAMES else [slot]
            if slot in NAMES:
                spans.append(Span(len(words), len(words) + len(filled), slot))
            words += filled
        documents.append(Document.from_tokens(words, spans))
    return documents


EXAMPLES = examples_from(posts(80, seed=1))
WORDS = sorted({word for example in EXAMPLES for word in example.words})
ODD_WORDS = ["Zoya", "सुरेश", "x" * 300, "\ud83d", "a\nb", "-->", "\0", ""]
sentences = st.lists(
    st.lists(st.sampled_from(WORDS + ODD_WORDS), min_size=1, max_size=9), min_size=1, max_size=4
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    output = tmp_path_factory.mktemp("crf") / "model"
    return mlner.train(posts(80, seed=1), dev=posts(20, seed=2), language="hi", output=output, preset="crf")


@pytest.fixture(scope="module")
def forest():
    table, classifier = entity_forest.fit_forest(EXAMPLES, seed=0)
    return table, classifier, entity_forest.export_forest(table, classifier)


@pytest.fixture(scope="module")
def crfsuite(tmp_path_factory):
    """CRFsuite's own tagger, trained as `run` was."""
    path = tmp_path_factory.mktemp("crfsuite") / "model"
    attributes = crf_preset.Attributes(crf_preset.word_clusters([example.words for example in EXAMPLES], 0))
    crf_preset.train_crfsuite(
        EXAMPLES, entity_forest.out_of_fold_verdicts(EXAMPLES, 0), attributes, LABELS, path
    )
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger, attributes


def test_it_learns_and_tags_raw_text(run):
    document = run.tagger.predict("suno Meena Iyer ne kya bola")
    assert [(entity.text, entity.label) for entity in document.entities] == [("Meena Iyer", "PER")]
    assert document.language == "hi-en"
    assert run.history.best_f1 == 100


def test_a_words_attributes_are_the_papers():
    assert word_attributes("Vijay", {"vijay": 7}) == [
        "alphanumeric", "letters", "capital", "prefix1=v", "prefix2=vi", "prefix3=vij", "prefix4=vija",
        "suffix1=y", "suffix2=ay", "suffix3=jay", "suffix4=ijay", "shape=Uuuuu", "length=5", "cluster=7",
    ]  # fmt: skip
    assert word_attributes("https://example.com/a", {}) == word_attributes("😀", {}) == ["set aside"]
    assert word_attributes("\u095bी", {}) == word_attributes("\u091c\u093cी", {})
    assert "letters" in word_attributes("दिल्ली", {})


@given(sentences)
def test_the_exported_forest_agrees_with_scikit_learn(forest, sentences):
    table, classifier, exported = forest
    rows = table.rows(sentences)
    expected = classifier.predict_proba(entity_forest.term_matrix(table, rows))
    assert exported.chances(rows) == pytest.approx(expected[:, 1])
    assert exported.verdicts(rows).tolist() == expected.argmax(axis=1).tolist()


@given(sentences)
def test_the_exported_weights_tag_as_crfsuite_does(run, crfsuite, forest, sentences):
    (tagger, attributes), (table, classifier, _), names = crfsuite, forest, bio_tags(LABELS)
    for words, tags in zip(sentences, run.tagger.tag_tokens(sentences), strict=True):
        verdicts = classifier.predict(entity_forest.term_matrix(table, table.rows([words])))
        expected = [names[int(tag)] for tag in tagger.tag(attributes.items(words, verdicts.tolist()))]
        # CRFsuite may give an I- that continues nothing, which the decoder forbids.
        if all(
            tag[0] != "I" or tag[1:] == before[1:]
            for before, tag in zip(["O", *expected], expected, strict=False)
        ):
            assert tags == expected


def test_verdicts_come_from_a_forest_that_never_saw_the_sentence():
    # Only memory can tell that this word is a name.
    odd = Example(["kal", "gaya", "qqq", "tha"], [Span(2, 3, "PER")])
    examples = [Example(["kal", "gaya", f"w{n}", "tha"], []) for n in range(12)] + [odd] * 5
    table, classifier = entity_forest.fit_forest(examples, 0)
    assert entity_forest.export_forest(table, classifier).verdicts(table.rows([odd.words])).tolist() == [
        0,
        0,
        1,
        0,
    ]
    assert entity_forest.out_of_fold_verdicts(examples, 0)[-5:] == [[0, 0, 0, 0]] * 5


def test_a_post_scores_the_same_in_any_batch_and_is_never_cut(run):
    short, long = ["Ravi", "kal", "Pune"], ["hai"] * 5000 + ["suno", "Ravi", "ne", "kya"]
    weights = CrfWeights.read(run.tagger.folders[0])
    assert np.array_equal(weights.emissions([short])[:, 0], weights.emissions([long, short])[:3, 1])
    assert run.tagger.tag_tokens([[], long]) == [[], ["O"] * 5001 + ["B-PER", "O", "O"]]


@pytest.mark.parametrize(
    ("words", "tags"), [(["Ravi"], ["B-PER"]), (["Ravi", "\ud83d", "a\nb", "-->"], ["B-PER", "O", "O", "O"])]
)
def test_one_sentence_is_enough_and_an_unseen_label_is_never_given(tmp_path, words, tags):
    examples = [Example(words, [Span(0, 1, "PER")])]
    settings, files, _ = crf_preset.fit_crf(examples, examples, LABELS, "xx", seed=0)
    write_folder(tmp_path, settings, files)
    assert mlner.load(tmp_path).tag_tokens([words]) == [tags]


def test_other_features_are_refused(run, tmp_path):
    folder = run.tagger.folders[0]
    files = {name: folder.read(name) for name in folder.settings["files"]}
    write_folder(tmp_path, folder.settings | {"crf_features": 99}, files)
    with pytest.raises(ModelError, match="version 99"):
        mlner.load(tmp_path)


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_seed_gives_the_same_files_under_another_hash_seed_without_tensorflow(run, tmp_path):
    corpus = tmp_path / "posts.conll"
    blocks = ("".join(map("{}\t{}\n".format, post.words(), post.tags())) for post in posts(80, seed=1))
    corpus.write_text("\n".join(blocks), encoding="utf-8")
    code = """import logging, sys, mlner
logging.getLogger("mlner").setLevel(logging.ERROR)
mlner.train(sys.argv[1], dev=sys.argv[1], language="hi", output=sys.argv[2], preset="crf")
assert "tensorflow" not in sys.modules"""
    python(code, corpus, tmp_path / "model", PYTHONHASHSEED="4321")
    assert (
        json.loads((tmp_path / "model/model.json").read_bytes())["files"]
        == run.tagger.folders[0].settings["files"]
    )


def test_prediction_needs_no_training_library(run):
    code = """import sys, mlner
assert mlner.load(sys.argv[1]).tag_tokens([["Ravi", "kal"]]) == [["B-PER", "O"]]
assert not {"sklearn", "scipy", "pycrfsuite", "gensim", "tensorflow"} & set(sys.modules)"""
    python(code, run.output)
