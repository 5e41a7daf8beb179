import numpy as np

from mlner.names.data import HASH_TYPE, word_hash
from mlner.tags import Span
from mlner.training.catalogue.endings import ending_table
from mlner.training.catalogue.words import ordinary_words
from mlner.training.examples import Example

TOWNS = ["zorvan", "qemlat", "xuvrim", "wozgal", "jeptun"]


def mention(word):
    return Example([word], [Span(0, 1, "LOC")], "ta-en")


def test_an_ending_is_learnt_unless_plain_names_have_it_too(monkeypatch):
    monkeypatch.setattr("mlner.training.catalogue.endings.read_table", lambda name: [])
    words = [*TOWNS, *TOWNS, *(town + ending for town in TOWNS for ending in ("oqe", "pura"))]
    table = ending_table(list(map(mention, words)), [("LOC", town + "pura") for town in TOWNS])
    assert "oqe\t\tthings" in table
    assert "oqe\t\tpeople" not in table
    assert "pura\t" not in table


def test_ordinary_words_stand_mostly_outside_names():
    examples = [Example(["पूरी", "Goa", "9876543210"], [], "hi-en")] * 2 + [mention("goa")]
    hashes = np.frombuffer(ordinary_words(examples, [("पूरी", "poori")]), dtype=HASH_TYPE)
    assert set(hashes) == {word_hash("पूरी"), word_hash("poori")}
