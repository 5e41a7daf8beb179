import json
import pickle
import shutil
import zlib

import numpy as np
import pytest
import safetensors.numpy

import mlner
from mlner import ModelError
from mlner.model.folder import TABLES, ModelFolder, write_folder
from mlner.pairs import languages_folder

POST = "kal Virat Kohli Mumbai mein tha 😀 #IPL"
ODD_VALUES = [None, -1, 10**9, float("nan"), "x", [], [None], {"a": 1}]


def edit(folder, change):
    settings = json.loads((folder / "model.json").read_text())
    change(settings)
    (folder / "model.json").write_text(json.dumps(settings))


def replace_file(folder, name, content):
    """With its checksum, so that only a check of the content can refuse it."""
    (folder / name).write_bytes(content)
    edit(folder, lambda settings: settings["files"].update({name: zlib.crc32(content)}))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("network-1", lambda settings: settings["labels"].pop()),
        ("crf-1", lambda settings: settings["labels"].pop()),
        ("crf-1", lambda settings: settings["labels"].append("DISH")),
        ("crf-1", lambda settings: settings.update(labels=["PER"] * 6)),
        ("network-1", lambda settings: settings.update(kind="forest")),
        ("network-1", lambda settings: settings.update(calibration=[0, 0])),
        ("network-1", lambda settings: settings["transitions"][3].pop()),
        ("network-1", lambda settings: settings["architecture"].update(max_characters=10**9)),
        ("network-1", lambda settings: settings["architecture"].update(characters="none")),
        ("network-1", lambda settings: settings["architecture"].update(piece_spellings=1)),
        ("network-1", lambda settings: settings["files"].pop(TABLES)),
        ("network-1", lambda settings: settings["files"].pop("encoder.onnx")),
    ],
)
def test_an_edited_manifest_is_refused(stored_model, name, change, capfd):
    folder = stored_model(name)
    edit(folder, change)
    with pytest.raises(ModelError):
        mlner.load(folder)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["network-1", "crf-1"])
def test_any_odd_setting_is_refused_on_loading_or_does_no_harm(stored_model, name):
    folder = stored_model(name)
    original = (folder / "model.json").read_text()
    settings, entities = json.loads(original), mlner.predict(POST, model=folder).entities
    for key in [*settings, "base_tables"]:
        for value in ODD_VALUES:
            (folder / "model.json").write_text(json.dumps(settings | {key: value}))
            try:
                tagger = mlner.load(folder)
            except ModelError:
                continue
            assert tagger.predict(POST).entities == entities, (key, value)


def test_an_edit_that_leaves_the_settings_valid_is_found_by_their_checksum(stored_model, tmp_path):
    old = ModelFolder.open(stored_model("network-1"))
    write_folder(tmp_path, old.settings, {name: old.read(name) for name in old.settings["files"]})
    edit(tmp_path, lambda settings: None)
    assert mlner.load(tmp_path).labels == old.settings["labels"]
    edit(tmp_path, lambda settings: settings["labels"].reverse())
    with pytest.raises(ModelError, match="was edited"):
        mlner.load(tmp_path)


@pytest.mark.parametrize("name", ["profile.bin", "seen_names.bin"])
def test_a_file_that_tagging_does_not_read_is_checked_too(stored_model, name):
    folder = stored_model("crf-1")
    (folder / name).write_bytes(b"cut")
    with pytest.raises(ModelError, match=name):
        mlner.load(folder)


@pytest.mark.parametrize("name", ["encoder.onnx", "decoder.onnx", TABLES, "vocabularies.json"])
@pytest.mark.parametrize("content", [b"", b"{}", pickle.dumps([1])])
def test_a_file_of_another_kind_with_the_right_checksum_is_refused(stored_model, name, content, capfd):
    folder = stored_model("network-1")
    replace_file(folder, name, content)
    with pytest.raises(ModelError):
        mlner.load(folder)
    assert capfd.readouterr() == ("", "")


def test_a_list_of_names_that_ends_within_a_hash_is_refused(stored_model):
    folder = stored_model("network-1")
    replace_file(folder, "seen_names.bin", b"12345")
    with pytest.raises(ModelError):
        mlner.load(folder)


@pytest.mark.parametrize(("part", "entry"), [("words", "zzz"), ("characters", "\u2603")])
def test_a_vocabulary_that_outgrows_the_graph_is_refused_before_a_post_needs_it(stored_model, part, entry):
    folder = stored_model("network-1")
    stored = json.loads((folder / "vocabularies.json").read_text())
    stored[part].append(entry)
    replace_file(folder, "vocabularies.json", json.dumps(stored).encode())
    with pytest.raises(ModelError):
        mlner.load(folder)


@pytest.mark.parametrize("part", ["children", "columns", "roots"])
def test_a_forest_that_points_outside_itself_is_refused(stored_model, part):
    folder = stored_model("crf-1")
    arrays = safetensors.numpy.load_file(folder / "forest.safetensors")
    np.put(arrays[part], -1, 10**8)
    replace_file(folder, "forest.safetensors", safetensors.numpy.save(arrays))
    with pytest.raises(ModelError, match="forest"):
        mlner.load(folder)


def test_a_graph_with_external_data_is_refused(stored_model, tmp_path, monkeypatch):
    onnx = pytest.importorskip("onnx")
    folder = stored_model("network-1")
    # ONNX Runtime would look for the data in the working folder.
    monkeypatch.chdir(tmp_path)
    graph = onnx.load(folder / "decoder.onnx")
    onnx.save(graph, tmp_path / "decoder.onnx", save_as_external_data=True, location="weights.bin")
    assert (tmp_path / "weights.bin").stat().st_size
    replace_file(folder, "decoder.onnx", (tmp_path / "decoder.onnx").read_bytes())
    with pytest.raises(ModelError, match="external data"):
        mlner.load(folder)


@pytest.mark.parametrize("name", ["../notes.txt", "..\\notes.txt", "..", "C:notes.txt", "{parent}/notes.txt"])
def test_a_manifest_cannot_list_a_file_elsewhere(stored_model, name):
    folder = stored_model("crf-1")
    (folder.parent / "notes.txt").write_bytes(b"mine")
    listed = {name.format(parent=folder.parent): zlib.crc32(b"mine")}
    edit(folder, lambda settings: settings["files"].update(listed))
    with pytest.raises(ModelError, match="'files' is missing or invalid"):
        ModelFolder.open(folder)


@pytest.mark.parametrize("name", ["model.json", "encoder.onnx", "seen_names.bin"])
def test_a_link_may_lead_to_the_folder_or_within_it_but_not_out(stored_model, name):
    folder = stored_model("network-1")
    (folder / name).symlink_to((folder / name).rename(folder / "target"))
    (folder.parent / "link").symlink_to(folder)
    assert mlner.load(folder.parent / "link").language == "hi-en"
    (folder / name).unlink()
    (folder / name).symlink_to((folder / "target").rename(folder.parent / "target"))
    with pytest.raises(ModelError, match="outside the model folder"):
        mlner.load(folder)


def test_a_pair_reads_only_a_real_base_beside_it_that_has_its_tables(stored_model):
    pair = stored_model("network-1")
    base = shutil.copytree(pair, pair.with_name("base"))
    edit(pair, lambda settings: settings.update(base_tables=settings["files"].pop(TABLES)))
    assert ModelFolder.open(pair).holder_of(TABLES).path == base
    assert mlner.predict(POST, model=pair) == mlner.predict(POST, model=base)

    base.symlink_to(base.rename(base.with_name("elsewhere")))
    with pytest.raises(ModelError, match="another base"):
        ModelFolder.open(pair).holder_of(TABLES)
    base.unlink()
    base.with_name("elsewhere").rename(base)
    for claim in (ModelFolder.open(base).settings["files"]["encoder.onnx"], str(base)):
        edit(pair, lambda settings, claim=claim: settings.update(base_tables=claim))
        with pytest.raises(ModelError, match="another base"):
            mlner.load(pair)


def test_a_copy_of_a_shipped_pair_passes_the_checks_and_reads_the_installed_base(tmp_path):
    copy = shutil.copytree(languages_folder() / "hi-en", tmp_path / "copy", ignore=lambda *_: ["corpus"])
    (tmp_path / "base").mkdir()
    assert mlner.predict(POST, model=copy) == mlner.predict(POST, model="hi-en")
