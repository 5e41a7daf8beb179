import logging
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

import mlner
from mlner.cli import main
from mlner.pairs import languages_folder
from mlner.pipeline.loading import open_folder
from mlner.tags import SHIPPED_LABELS, bio_tags
from mlner.training.examples import examples_from
from mlner.training.job import Job
from mlner.training.network.keras_model import Network
from mlner.training.network.side_network import with_side_network
from mlner.training.network.stored_network import StoredNetwork
from mlner.training.presets import Settings

FOOD = mlner.read_corpus(Path(__file__).parents[2] / "examples/food.conll")
ORDINARY = mlner.read_corpus(languages_folder() / "hi-en/corpus/dev.jsonl")
OTHER_NAMES = "Diwali pe Virat Kohli ne iPhone pe Dangal dekhi"


def only(posts, **labels):
    """The posts with these labels renamed, and no others."""
    return [
        replace(
            post, entities=[replace(e, label=labels[e.label]) for e in post.entities if e.label in labels]
        )
        for post in posts
    ]


DISHES, UNSEEN_DISHES = only(FOOD[:140], DISH="DISH"), only(FOOD[140:], DISH="DISH")


def test_types_that_were_left_out_come_out_as_nothing(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "mlner"):
        run = mlner.train(DISHES, language="hi-en", output=tmp_path, progress=False)
    assert run.tagger.labels == ["DISH"]
    names = {(post.text, entity.start) for post in ORDINARY for entity in post.entities}
    found = {(post.text, entity.start) for post in run.tagger.predict(ORDINARY) for entity in post.entities}
    assert len(found & names) < 0.05 * len(names)
    assert len(found) < 0.2 * len(ORDINARY)
    assert mlner.evaluate(UNSEEN_DISHES, model=run.tagger).recall >= 40
    assert "will not find PER" in caplog.text
    assert "too small" in caplog.text
    assert run.notes[0] in (tmp_path / "MODEL_CARD.md").read_text()


def test_keep_types_keeps_the_types_that_the_posts_do_not_label(tmp_path):
    mlner.write_corpus(DISHES, file := tmp_path / "dishes.conll")
    arguments = ["train", file, "--language", "hi-en", "--keep-types", "--quiet", "--output", tmp_path / "m"]
    assert main(list(map(str, arguments))) == 0
    tagger = mlner.load(tmp_path / "m")
    assert sorted(tagger.labels) == sorted([*SHIPPED_LABELS, "DISH"])
    before, after = (mlner.evaluate(ORDINARY, model=m, types=SHIPPED_LABELS).f1 for m in ("hi-en", tagger))
    assert after > before - 3
    assert mlner.evaluate(UNSEEN_DISHES, model=tagger, types=["DISH"]).recall >= 40
    old, new = (
        next(model.model.emissions([[OTHER_NAMES.split()]])) for model in (mlner.load("hi-en"), tagger)
    )
    np.testing.assert_allclose(new[..., : old.shape[-1]], old, atol=0.01)
    assert tagger.folders[0].settings["calibration"] == open_folder("hi-en").settings["calibration"]
    # The other names in the training posts were not labelled, and are not unlearnt.
    assert mlner.evaluate(FOOD[:140], model=tagger, types=["PER", "LOC"]).recall >= 85


def test_a_side_network_starts_with_the_answers_of_the_original():
    network = StoredNetwork.read(open_folder("hi-en"))
    doubled, paces = with_side_network(network, new=["EVENT"], corrected=["LOC"])
    tokens = {"tokens": np.array([[1, 2, 3]], np.int32), "corpora": np.zeros(1, np.int32)}
    scores = []
    for stored in (network, doubled):
        model = Network(stored.featurizer, 13)
        model.write_weights(stored.weights)
        scores.append(model(stored.featurizer(["Diwali", "Pune", "mein"]) | tokens))
    np.testing.assert_allclose(*scores, atol=1e-4)
    learning = {tag for tag, pace in zip(bio_tags(network.labels), paces["scorer.bias"], strict=True) if pace}
    assert learning == {"B-EVENT", "I-EVENT", "B-LOC", "I-LOC"}


def job_for(posts, *, keep_types=False):
    examples = examples_from(posts, "hi-en")
    labels = sorted({span.label for example in examples for span in example.spans})
    job = Job(examples, [], labels, Settings(rehearsal=100), mlner.load("hi-en"))
    return job.with_rehearsal(keep_types=keep_types, chosen=["rehearsal"])


def taught(job):
    """The labels of the rehearsed names, and the share of the words that may have any tag."""
    drawn = job.rehearsal.draw(Random(0))
    unknown = sum(len(example.unknown) for example in drawn) / sum(len(example.words) for example in drawn)
    return {span.label for example in drawn for span in example.spans}, unknown


def test_a_kept_type_takes_the_users_spelling():
    job = job_for(only(FOOD, PER="PERSON"), keep_types=True)
    assert sorted(job.labels) == sorted({*SHIPPED_LABELS, "PERSON"} - {"PER"})
    assert taught(job)[0] == set(job.labels)


def test_a_new_type_beside_all_the_old_ones_is_rehearsed_too():
    job = job_for(FOOD)
    labels, unknown = taught(job)
    assert (job.few_shot, job.side_network) == (["DISH"], True)
    assert labels == set(SHIPPED_LABELS)
    assert unknown < 0.1


def test_a_general_corpus_needs_no_rehearsal():
    assert job_for(only(FOOD, PER="PERSON", LOC="PLACE", ORG="ORG")).rehearsal is None


def test_a_small_corpus_with_its_own_tag_set_rehearses_only_what_it_leaves_out():
    labels, unknown = taught(job_for(only(FOOD, PER="PERSON", LOC="PLACE", ORG="ORG", DISH="DISH")))
    assert labels == set()
    assert 0.5 < unknown < 1


@pytest.mark.parametrize("keep_types", [False, True])
def test_a_model_of_the_first_format_trains_on(keep_types, stored_model, tmp_path):
    start = mlner.load(stored_model("network-1"))
    options = {"start": start, "keep_types": keep_types, "epochs": 1, "rehearsal": 50, "progress": False}
    tagger = mlner.train(DISHES[:40], language="hi-en", output=tmp_path, **options).tagger
    assert set(tagger.labels) == {"DISH", *start.labels * keep_types}
    old, new = (model.model.featurizer.architecture for model in (start, tagger))
    assert new.lstm_units == old.lstm_units * (2 if keep_types else 1)
