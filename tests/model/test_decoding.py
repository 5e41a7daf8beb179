from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner.model.decoding import Decoder, allowed_transitions, length_buckets, uncertain_runs
from mlner.pairs import languages_folder
from mlner.tags import bio_tags, from_bio

TAGS = bio_tags("XY")


def every_path(emissions, transitions):
    allowed = allowed_transitions(len(TAGS))
    for path in product(range(len(TAGS)), repeat=len(emissions)):
        steps = list(pairwise((0, *path, 0)))
        if all(allowed[step] for step in steps):
            score = emissions[range(len(path)), path].sum() + sum(transitions[step] for step in steps)
            yield from_bio([TAGS[tag] for tag in path]), np.exp(float(score))


@given(st.integers(0, 10_000), st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_spans_and_their_probabilities_match_a_search_of_every_path(seed, lengths):
    random = np.random.default_rng(seed)
    transitions = random.normal(size=(5, 5)).astype(np.float32)
    emissions = random.normal(scale=2, size=(max(lengths), len(lengths), 5)).astype(np.float32)
    found = Decoder(transitions)(emissions, np.array(lengths))
    for sentence, length in enumerate(lengths):
        paths = list(every_path(emissions[:length, sentence], transitions))
        best = max(paths, key=lambda path: path[1])[0]
        mine = found.sentences == sentence
        labels = ["XY"[label] for label in found.labels[mine]]
        assert list(zip(found.starts[mine], found.ends[mine], labels, strict=True)) == best
        total = sum(odds for _, odds in paths)
        chances = [sum(odds for spans, odds in paths if span in spans) / total for span in best]
        assert found.probabilities[mine] == pytest.approx(chances, abs=1e-4)


def test_extreme_scores_on_a_long_sentence_stay_finite():
    emissions = np.random.default_rng(0).normal(scale=200, size=(3000, 1, 5)).astype(np.float32)
    probabilities = Decoder(np.zeros((5, 5), np.float32))(emissions, np.array([3000])).probabilities
    assert len(probabilities) > 500
    assert ((probabilities >= 0) & (probabilities <= 1)).all()


@given(st.lists(st.integers(0, 300), max_size=200))
def test_buckets_hold_each_sentence_with_words_once(lengths):
    places = sorted(place for bucket in length_buckets(lengths) for place in bucket)
    assert places == [place for place, length in enumerate(lengths) if length]


def test_marginals_are_sums_over_all_paths():
    random = np.random.default_rng(0)
    transitions = random.normal(size=(3, 3)).astype(np.float32)
    emissions = random.normal(size=(4, 2, 3)).astype(np.float32)
    found = Decoder(transitions).marginals(emissions, np.array([4, 3]))
    steps = np.exp(transitions) * allowed_transitions(3)
    expected = np.zeros((3, 3))
    for path in product(range(3), repeat=3):
        odds = np.exp(emissions[range(3), 1, path].sum()) * steps[[0, *path], [*path, 0]].prod()
        expected[range(3), path] += odds
    np.testing.assert_allclose(found[1, :3], expected / expected.sum(axis=1, keepdims=True), atol=1e-5)


def test_only_runs_of_uncertain_words_are_decoded():
    # A high I- counts only after a B- that it can make up for, and never in the padding.
    begin = np.array([[-9, -1, -9, -9, -6, -9, -20], [0, -9, 9, 9, 9, 9, 9]], dtype=np.float32).T
    inside = np.array([[5, -9, 1, -9, -9, 3, -9], [-9, -9, 9, 9, 9, 9, 9]], dtype=np.float32).T
    emissions = np.stack([np.zeros_like(begin), begin, inside], axis=2)
    sentences, starts, lengths, scores = uncertain_runs(emissions, np.array([7, 2]), lead=4)
    assert (sentences.tolist(), starts.tolist(), lengths.tolist()) == ([0, 0, 1], [1, 4, 0], [2, 2, 1])
    assert scores[:, 1].tolist() == [-1, -9, -6, -9, 0]


def test_skipping_certain_words_changes_no_span(monkeypatch):
    posts = [post.text for post in mlner.read_corpus(languages_folder() / "hi-en/corpus/dev.jsonl")]

    def entities(lead):
        monkeypatch.setattr(mlner.load("hi-en").model, "certain_lead", lead)
        return [entity for post in mlner.predict(posts, model="hi-en") for entity in post.entities]

    for found, exact in zip(entities(3), entities(np.inf), strict=True):
        assert (found.start, found.end, found.label) == (exact.start, exact.end, exact.label)
        assert found.score == pytest.approx(exact.score, abs=0.01)
