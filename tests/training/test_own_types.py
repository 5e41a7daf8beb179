import logging
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import mlner
from mlner.cli import main
from mlner.pairs import languages_folder
from mlner.tags import SHIPPED_LABELS
from mlner.training.examples import examples_from
from mlner.training.job import Job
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
    assert run.tagger.predict(OTHER_NAMES).entities == []
    assert sum(len(post.entities) for post in run.tagger.predict(ORDINARY)) <= 5
    assert mlner.evaluate(UNSEEN_DISHES, model=run.tagger).recall >= 50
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
    assert after > before - 5
    assert mlner.evaluate(UNSEEN_DISHES, model=tagger, types=["DISH"]).recall >= 50
    # The other names in the training posts were not labelled, and are not unlearnt.
    assert mlner.evaluate(FOOD[:140], model=tagger, types=["PER", "LOC"]).recall >= 85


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
    labels, unknown = taught(job_for(FOOD))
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
    assert tagger.model.featurizer.architecture == start.model.featurizer.architecture
