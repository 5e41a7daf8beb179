import json
import pickle
import shutil
from pathlib import Path

import pytest

import mlner

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STORED / "network-1", tmp_path / "model"))


@pytest.mark.parametrize("name", ["network-1", "network-2", "crf-1"])
def test_a_model_stored_in_a_released_format_gives_its_old_results(name):
    """Never make these folders again: they stand for the ones that users hold."""
    tagger = mlner.load(STORED / name)
    for expected in json.loads((STORED / f"{name}.json").read_text(encoding="utf-8")):
        entities = [entity.to_dict() for entity in tagger(expected["text"]).entities]
        for entity in entities:
            del entity["name"], entity["key"]
        assert entities == [
            entity | {"score": pytest.approx(entity["score"], abs=0.002)} for entity in expected["entities"]
        ]


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["encoder.onnx", "tables.safetensors"])
def test_a_pickle_is_refused_and_never_run(folder, name):
    (folder / name).write_bytes(pickle.dumps(Touches(folder.parent / "ran")))
    with pytest.raises(mlner.ModelError, match="changed"):
        mlner.load(folder)
    assert not (folder.parent / "ran").exists()


@pytest.mark.parametrize("name", ["decoder.onnx", "tables.safetensors", "vocabularies.json", "model.json"])
def test_a_cut_off_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-20])
    with pytest.raises(mlner.ModelError, match=name):
        mlner.load(folder)
    (folder / name).unlink()
    with pytest.raises(mlner.ModelError, match=name):
        mlner.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    settings = json.loads((folder / "model.json").read_text())
    settings["versions"]["features"] = 99
    (folder / "model.json").write_text(json.dumps(settings))
    with pytest.raises(mlner.ModelError, match="Upgrade mlner"):
        mlner.load(folder)


def test_an_unknown_model_lists_the_choices():
    with pytest.raises(mlner.ModelError, match=r"'hindi'\. Use one of auto, bn-en, en, hi-en"):
        mlner.load("hindi")


def test_a_folder_named_like_a_pair_is_never_passed_over(folder, monkeypatch):
    mlner.load("hi-en")
    monkeypatch.chdir(folder.parent)
    folder.rename("hi-en")
    with pytest.raises(mlner.ModelError, match=r"\./hi-en"):
        mlner.load("hi-en")
    assert mlner.load("./hi-en").source == str(Path("hi-en").resolve())
