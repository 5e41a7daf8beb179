import shutil

import numpy as np
import pytest

import mlner
from mlner.cli import main
from mlner.keras import inputs
from mlner.pairs import languages_folder
from mlner.training.network.backend import keras

POSTS = mlner.read_corpus(languages_folder() / "hi-en/corpus/train.jsonl")[:150]
WORDS = [["kal", "Virat", "Kohli", "Mumbai", "mein", "tha"]]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ensemble")
    options = {"language": "hi-en", "epochs": 1, "progress": False}
    return mlner.train(POSTS[:100], dev=POSTS[100:], output=folder / "model", ensemble=2, **options)


def test_the_members_differ_and_their_scores_are_averaged(run):
    first, second = (next(member.emissions([WORDS])) for member in run.tagger.model.members)
    assert not np.allclose(first, second)
    np.testing.assert_allclose(next(run.tagger.model.emissions([WORDS])), (first + second) / 2, atol=1e-5)
    assert len(run.histories) == 2
    assert mlner.evaluate(POSTS[100:], model=run.tagger).f1 == pytest.approx(run.dev_f1, abs=1)


def test_the_folder_stands_alone_and_has_the_pretrained_tables_once(run, tmp_path):
    assert [path.name for path in run.output.parent.iterdir()] == ["model"]
    first, second = (member.featurizer.tables for member in run.tagger.model.members)
    assert first.pretrained is second.pretrained
    assert (run.output / "member-1.tables.safetensors").stat().st_size < second.hashed.values.size + 1000
    moved = shutil.copytree(run.output, tmp_path / "moved")
    mlner.write_corpus(POSTS[100:], tmp_path / "test.conll")
    arguments = ["conll", tmp_path / "test.conll", "--model", moved, "--output", tmp_path / "run.conll"]
    assert main(["submit", *map(str, arguments)]) == 0
    submitted = mlner.evaluate(tmp_path / "test.conll", submission=tmp_path / "run.conll")
    assert submitted.f1 == pytest.approx(run.dev_f1, abs=1)
    (moved / "member-1.decoder.onnx").write_bytes(b"")
    with pytest.raises(mlner.ModelError, match="cut off"):
        mlner.load(moved.rename(tmp_path / "broken"))


def test_an_ensemble_is_one_keras_model_and_no_starting_point(run, tmp_path):
    best = np.argmax(run.tagger.to_keras()(inputs(run.tagger, WORDS)), axis=2)[0]
    assert [mlner.keras.tags(run.tagger)[index] for index in best] == run.tagger.tag_tokens(WORDS)[0]
    with pytest.raises(mlner.ModelError, match="one network's folder"):
        mlner.train(POSTS, language="hi-en", output=tmp_path, start=run.output)


def test_keras_callbacks_log_save_set_the_rate_and_stop(tmp_path):
    callbacks = [
        keras.callbacks.TensorBoard(tmp_path / "logs"),
        keras.callbacks.CSVLogger(tmp_path / "log.csv"),
        keras.callbacks.ModelCheckpoint(
            tmp_path / "best.keras", monitor="val_f1", mode="max", save_best_only=True
        ),
        keras.callbacks.LearningRateScheduler(lambda epoch, rate: 0.0 if epoch else rate),
        keras.callbacks.EarlyStopping("val_loss", min_delta=1e-9, patience=1),
    ]
    options = {"start": None, "table_rows": 512, "table_rate": 0.0, "progress": False}
    run = mlner.train(POSTS, language="hi-en", output=tmp_path / "model", callbacks=callbacks, **options)
    # At a rate of 0 the second epoch changes nothing, and so is the last.
    assert run.history.dev_loss == [run.history.dev_loss[0]] * 2
    assert "val_f1,val_loss" in (tmp_path / "log.csv").read_text()
    events = b"".join(file.read_bytes() for file in (tmp_path / "logs/validation").iterdir())
    assert b"epoch_f1" in events
    assert keras.models.load_model(tmp_path / "best.keras").get_layer("crf")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ensemble": 0}, "1 or more"),
        ({"ensemble": 2, "preset": "crf"}, "no setting 'ensemble'"),
        ({"callbacks": [print]}, "Callback objects"),
        ({"keep_types": True, "start": None}, "needs a starting model"),
        ({"keep_types": True, "rehearsal": 0}, "needs rehearsal"),
    ],
)
def test_options_that_cannot_work_are_refused(options, message, tmp_path):
    with pytest.raises(mlner.InputError, match=message):
        mlner.train(POSTS, language="hi-en", output=tmp_path, **options)
