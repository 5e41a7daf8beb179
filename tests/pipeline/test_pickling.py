import multiprocessing
import pickle
import shutil

import datasets
import pytest

import mlner
from mlner.pairs import languages_folder

TEXTS = ["kal Virat Kohli Mumbai mein tha", "Vijay padam Chennai la semma"]


@pytest.fixture
def folder(inputs, tmp_path):
    return shutil.copytree(inputs.parent / "model/stored/network-1", tmp_path / "model")


@pytest.mark.parametrize("name", ["auto", "hi-en"])
def test_a_shipped_tagger_pickles_by_its_name(name):
    pickled = pickle.dumps(mlner.load(name))
    assert len(pickled) < 2000
    assert str(languages_folder()).encode() not in pickled
    assert pickle.loads(pickled) is mlner.load(name)


def test_a_pool_of_new_processes_tags(folder):
    tagger = mlner.load(folder)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(tagger.predict, TEXTS) == list(tagger.predict(TEXTS))


def test_datasets_maps_in_processes_and_can_cache_the_result():
    tagger = mlner.load("hi-en")
    dataset = datasets.Dataset.from_dict({"tokens": [text.split() for text in TEXTS]})

    def tag(batch):
        return {"tags": tagger.tag_tokens(batch["tokens"])}

    tagged = dataset.map(tag, batched=True, num_proc=2)
    assert list(tagged["tags"]) == tag(dataset[:])["tags"]
    assert datasets.fingerprint.Hasher.hash(tagger) != datasets.fingerprint.Hasher.hash(mlner.load("ta-en"))


def test_a_folder_that_changed_or_went_is_refused(folder, inputs):
    tagger = mlner.load(folder)
    pickled = pickle.dumps(tagger)
    shutil.rmtree(folder)
    with pytest.raises(mlner.ModelError, match="Unknown model"):
        pickle.dumps(tagger)
    shutil.copytree(inputs.parent / "model/stored/crf-1", folder)
    with pytest.raises(mlner.ModelError, match="has changed"):
        pickle.loads(pickled)
