import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from mlner import Document, Entity
from mlner.cli import main
from mlner.pipeline.tagger import Tagged, Tagger
from mlner.tags import ScoredSpan

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of other people's data, which is not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the data folder is absent")
    return folder


class CapitalsTagger(Tagger):
    """Every word that starts with a capital is a person."""

    language = source = "capitals"

    def __init__(self):
        self.labels = ["PER"]
        self.batch_sizes = []
        self.fail_after_batches = None

    def find_spans(self, sentences):
        if len(self.batch_sizes) == self.fail_after_batches:
            raise KeyboardInterrupt
        self.batch_sizes.append(len(sentences))
        spans = [
            [ScoredSpan(at, at + 1, "PER", 0.9) for at, word in enumerate(words) if word[0].isupper()]
            for words in sentences
        ]
        return Tagged(["hi-en"] * len(sentences), spans)


@pytest.fixture
def tagger():
    return CapitalsTagger()


@pytest.fixture
def cli(tagger, monkeypatch, capsysbinary, tmp_path):
    """Runs a command in this process, in an empty folder, with the tagger above."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mlner.cli.post_stream.load", lambda model: tagger)

    def run(*arguments):
        status = main(arguments)
        out, err = (stream.decode() for stream in capsysbinary.readouterr())
        rows = [json.loads(line) for line in out.splitlines()] if out.startswith('{"id"') else []
        return SimpleNamespace(status=status, out=out, err=err, rows=rows)

    return run


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("mlner.pipeline.batching.MAX_BATCH_SIZE", 3)


class ListTagger(Tagger):
    """Finds exactly the phrases that it was given, longest first."""

    source = "listed"

    def __init__(self, names, *, language="hi-en", labels=None, score=0.8):
        self._names, self._score = names, score
        self.language = language
        self.labels = labels or sorted(set(names.values()))

    def find_spans(self, sentences):
        return Tagged([self.language] * len(sentences), [list(self._spans(words)) for words in sentences])

    def _spans(self, words):
        start = 0
        while start < len(words):
            ends = range(min(start + 4, len(words)), start, -1)
            end = next((end for end in ends if " ".join(words[start:end]) in self._names), None)
            if end:
                yield ScoredSpan(start, end, self._names[" ".join(words[start:end])], self._score)
            start = end or start + 1


@pytest.fixture
def list_tagger():
    return ListTagger


@pytest.fixture
def posts():
    """Documents from texts such as "kal [Pune LOC] gaye"."""

    def post(marked):
        text, entities = "", []
        for before, name, label in re.findall(r"([^\[]*)(?:\[(.+?) (\S+?)\])?", marked):
            text += before
            if name:
                entities.append(Entity(name, label, len(text), len(text) + len(name)))
            text += name
        return Document(text, entities)

    return lambda *marked: [post(text) for text in marked]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in the working folder, which is an empty one."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return name

    return write_file


@pytest.fixture(scope="session")
def inputs():
    """The folder of small made-up files, each of a kind that is easy to misread."""
    return ROOT / "tests" / "inputs"


@pytest.fixture
def stored_model(tmp_path_factory):
    """Gives a new copy of a small model folder in a released format: "network-1" or "crf-1"."""

    def copy(name):
        return shutil.copytree(ROOT / "tests/model/stored" / name, tmp_path_factory.mktemp(name) / "model")

    return copy
