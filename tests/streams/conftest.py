import json
from types import SimpleNamespace

import pytest

from mlner.cli import main
from mlner.pipeline.tagger import Tagged, Tagger
from mlner.tags import ScoredSpan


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
