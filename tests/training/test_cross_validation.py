import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner import Document, InputError
from mlner.cli import main
from mlner.training import cross_validation


@pytest.fixture
def trained(monkeypatch, list_tagger):
    """Training becomes learning the names by heart. Holds the options of each run."""
    runs = []

    def memorise(documents, **options):
        runs.append(options)
        return SimpleNamespace(
            tagger=list_tagger({e.text: e.label for post in documents for e in post.entities})
        )

    monkeypatch.setattr(cross_validation, "train", memorise)
    return runs


def test_no_post_is_scored_by_a_model_that_saw_it_or_a_copy(trained, posts):
    data = posts(
        "[Pune LOC] chalo", "[Pune LOC] aao", "[Goa LOC] dekho", "[Goa LOC] dekho !!", "[Agra LOC] gaye"
    )
    result = mlner.cross_validate(data, language="hi-en", folds=4, epochs=2)
    assert sorted(fold.f1 for fold in result.folds) == [0, 0, 100, 100]
    assert (result.mean_f1, result.pooled.recall) == (50, 40)
    assert (result.pooled.unseen.gold, result.pooled.unseen_recall) == (3, 0)
    assert [run["epochs"] for run in trained] == [2] * 4
    assert not any(run["output"].parent.exists() for run in trained)


def test_wrong_options_are_refused_before_any_training(trained, posts):
    data = posts("[Pune LOC] chalo", "[Goa LOC] dekho")
    for options, message in (
        ({"folds": 3}, "at most"),
        ({"folds": 1}, "2 or more"),
        ({"types": ["X"]}, "no type"),
    ):
        with pytest.raises(InputError, match=message):
            mlner.cross_validate(data, language="hi-en", **options)
    assert not trained


def test_the_command_scores_only_the_chosen_types(trained, write, capsys):
    write("all.conll", "Pune\tB-CITY\nchalo\tO\n\nPune\tB-CITY\nJio\tB-ORG\n")
    options = ["--folds", "2", "--language", "hi", "--label-map", "CITY=LOC", "--types", "LOC", "--json"]
    assert main(["evaluate", "all.conll", *options, "--quiet"]) == 0
    assert [run["progress"] for run in trained] == [False, False]
    result = json.loads(capsys.readouterr().out)
    assert (result["mean_f1"], list(result["pooled"]["per_type"])) == (100, ["LOC"])


def test_no_fold_warns_of_its_dev_set_but_a_later_run_does(posts, caplog, tmp_path):
    data = posts(*(f"[{city} LOC] chalo" for city in ("Pune", "Goa", "Agra", "Kochi", "Patna", "Surat")))
    mlner.cross_validate(data, language="hi-en", folds=2, preset="crf")
    assert caplog.messages == []
    run = mlner.train(data, language="hi-en", output=tmp_path / "model", preset="crf")
    assert caplog.messages == run.notes != []


@given(st.lists(st.sampled_from("abcdefgh"), max_size=30), st.integers(2, 4), st.integers(0, 99))
def test_folds_part_the_posts_and_keep_copies_together(extra, folds, seed):
    words = [*"abcd", *extra]
    parts = cross_validation.split_folds(
        list(map(Document, words)), folds, seed, [word in "abcd" for word in words]
    )
    assert sorted(place for part in parts for place in part) == list(range(len(words)))
    texts = [{words[place] for place in part} for part in parts]
    assert sum(map(len, texts)) == len(set(words))
    assert all(fold & set("abcd") for fold in texts)
