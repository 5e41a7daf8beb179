"""On real spaCy."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import spacy

import mlner
import mlner.spacy

TEXTS = ["kal Virat Kohli Mumbai mein tha", "", "  🙏 Dhoni🙏 aur #Kohli  Chennai-la\nJio"]


def spans(doc):
    return [(span.text, span.label_, span.start_char, span._.mlner_score) for span in doc.ents]


@pytest.fixture
def nlp():
    pipeline = spacy.blank("xx")
    pipeline.add_pipe("mlner", config={"model": "hi-en", "names": {"Zorpa": "PER", "Blik": "ORG"}})
    return pipeline


def test_the_entities_are_those_of_predict_and_survive_saving(nlp, tmp_path):
    posts = mlner.predict(TEXTS, model="hi-en")
    wanted = [[(e.text, e.label, e.start, e.score) for e in post.entities] for post in posts]
    assert wanted[0]
    assert [spans(doc) for doc in nlp.pipe(TEXTS)] == wanted
    nlp.to_disk(tmp_path)
    assert [spans(spacy.load(tmp_path)(text)) for text in TEXTS] == wanted


def test_a_token_that_holds_two_names_is_split(nlp):
    text = "aaj Zorpa|Blik"
    assert len(nlp.make_doc(text)) == 2
    doc = nlp(text)
    assert (doc.text, [span.text for span in doc.ents]) == (text, ["Zorpa", "Blik"])


def test_an_earlier_component_keeps_its_entities(nlp):
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "MINE", "pattern": "Zorpa ji"}])
    assert [span.label_ for span in nlp("Zorpa ji aur Blik").ents] == ["MINE", "ORG"]


def test_spacy_finds_the_component_with_no_import(tmp_path):
    # The entry point as pyproject.toml has it now, whatever is installed.
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
    (metadata := tmp_path / "mlner-0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: mlner\nVersion: 0\n")
    target = project["entry-points"]["spacy_factories"]["mlner"]
    (metadata / "entry_points.txt").write_text(f"[spacy_factories]\nmlner = {target}\n")
    code = (
        "import spacy, sys; nlp = spacy.blank('xx'); assert 'onnxruntime' not in sys.modules; "
        f"nlp.add_pipe('mlner'); print(len(nlp({TEXTS[0]!r}).ents))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert int(printed) == len(mlner.predict(TEXTS[0]).entities) > 0
