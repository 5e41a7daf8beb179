import re

import pytest

from mlner import Document, Entity
from mlner.pipeline.tagger import Tagged, Tagger
from mlner.tags import ScoredSpan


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
