"""Training harms none of the user's files, and leaves nothing stale."""

import errno
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlner
from mlner import InputError
from mlner.model.folder import CARD, SECOND_CARD, write_folder
from mlner.training.checkpoint import Checkpoint
from mlner.training.history import History


@pytest.fixture
def train(inputs, tmp_path):
    posts = mlner.read_corpus(inputs / "private.conll")[:40]
    defaults = {"language": "hi", "output": tmp_path / "model", "preset": "crf", "overwrite": True}
    (tmp_path / "model").mkdir()
    return lambda **options: mlner.train(posts, **defaults | options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def full_disk(monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return lambda: monkeypatch.setattr(Path, "write_bytes", write_half)


def test_the_users_card_and_pickle_stay_through_every_run(train, tmp_path):
    mine = {CARD: b"# My notes", "labels.pkl": b"\x80\x04N."}
    for name, content in mine.items():
        (tmp_path / "model" / name).write_bytes(content)
    for language in ("hi", "ta"):
        files = contents(train(language=language).output)
        assert mine.items() <= files.items()
        assert f"model for {language}-en".encode() in files[SECOND_CARD]


def test_a_card_is_replaced_until_the_user_edits_it(train):
    folder = train().output
    assert SECOND_CARD not in contents(train(language="ta").output)
    edited = (folder / CARD).read_text() + "Approved."
    assert "ta-en" in edited
    (folder / CARD).write_text(edited)
    train()
    assert (folder / CARD).read_text() == edited
    (folder / SECOND_CARD).write_text(edited)
    assert b"hi-en" in contents(train().output)["MODEL_CARD.mlner-2.md"]
    assert (folder / SECOND_CARD).read_text() == edited


@pytest.mark.parametrize(
    ("preset", "name", "content"),
    [
        ("crf", "model.json", '{"class_name": "Sequential"}'),
        ("default", "model.json", "[]"),
        ("crf", "vocabularies.json", "{}"),
        ("paper", "encoder.onnx", "mine"),
    ],
)
def test_a_users_file_that_is_in_the_way_is_refused_before_training(
    train, tmp_path, preset, name, content, monkeypatch
):
    monkeypatch.setattr("mlner.training.api.read_corpus", lambda data: pytest.fail("training began"))
    (tmp_path / "model" / name).write_text(content)
    with pytest.raises(InputError, match=f"{name} is not part of a model"):
        train(preset=preset)
    assert contents(tmp_path / "model") == {name: content.encode()}


@pytest.mark.parametrize("target", ["unmounted", "link"])
def test_a_broken_link_is_refused_before_training(train, tmp_path, target, monkeypatch):
    monkeypatch.setattr("mlner.training.api.read_corpus", lambda data: pytest.fail("training began"))
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(InputError, match="link is a broken link"):
        train(output=tmp_path / "link/model")


def test_a_private_model_stays_private(train):
    for file in train().output.iterdir():
        file.chmod(0o600)
    assert {file.stat().st_mode & 0o777 for file in train().output.iterdir()} == {0o600}


def test_a_seed_that_a_library_would_refuse_is_a_short_error(train):
    with pytest.raises(InputError, match="seed=4294967296 is invalid"):
        train(seed=2**32)


def test_only_the_earlier_models_own_files_are_removed(tmp_path):
    write_folder(tmp_path, {}, {"old.bin": b"old"})
    (tmp_path / "notes.txt").write_text("mine")
    settings = json.loads((tmp_path / "model.json").read_text())
    settings["files"]["notes.txt"] = 0
    (tmp_path / "model.json").write_text(json.dumps(settings))
    write_folder(tmp_path, {}, {"new.bin": b"new"})
    assert sorted(contents(tmp_path)) == ["model.json", "new.bin", "notes.txt"]


def test_a_finished_run_removes_the_checkpoints_of_runs_on_other_data(train, tmp_path):
    stale = Checkpoint(tmp_path / "model", ["other data"])
    stale.save({"weights": np.zeros(1)}, History())
    stale.path.with_name(f".{stale.path.name}.123.partial").touch()
    train()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    stale.save({"weights": np.zeros(1)}, History())
    stale.path.with_name("notes.txt").touch()
    train()
    assert list(contents(stale.path.parent)) == ["notes.txt"]


def test_a_full_disk_leaves_no_half_checkpoint(tmp_path, full_disk):
    full_disk()
    with pytest.raises(InputError, match=r"model\.checkpoint: No space left"):
        Checkpoint(tmp_path / "model", []).save({"weights": np.zeros(1)}, History())
    assert not any(tmp_path.iterdir())


def test_a_full_disk_leaves_the_earlier_model_whole(train, full_disk):
    folder = train().output
    before = contents(folder)
    full_disk()
    with pytest.raises(InputError, match="No space left"):
        train(language="ta")
    assert contents(folder) == before


def test_a_full_disk_under_crfsuite_is_a_short_error(inputs, tmp_path):
    command = [sys.executable, "-m", "mlner", "train", inputs / "private.conll", "--preset", "crf"]
    run = subprocess.run(
        [*command, "--language", "hi", "--output", tmp_path / "model"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and "Cannot write to" in run.stderr
    assert not any(tmp_path.iterdir())
