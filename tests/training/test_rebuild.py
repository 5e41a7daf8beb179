import gzip
import json
from dataclasses import replace

import pytest

import mlner
from mlner.pairs import languages_folder
from mlner.training.shipped import rebuild
from mlner.training.shipped.data_folder import DataFolder, text_hash
from mlner.training.shipped.recipe import Recipe
from mlner.training.shipped.training_data import TrainingData

PAIRS = ["hi-en", "ta-en"]
PRIVATE = "call 9876543210 or write to quillon@example.com cc @zephyrine-xk2vb @ज़ेफ़िरीन"


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A data folder made of the project's own posts."""
    root = tmp_path_factory.mktemp("tiny")
    for pair in PAIRS:
        lines = (languages_folder() / pair / "corpus/train.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) | {"source": "trac1"} for line in lines[:900]]
        private = [{"text": f"{PRIVATE} {word}", "entities": [], "source": "trac1"} for word in "abcde"]
        write_rows(root / f"data/posts/{pair}.train.jsonl", rows[:400] + private)
        write_rows(root / f"data/topics/{pair}.dev.jsonl", rows[400:450])
        write_rows(root / f"data/unlabelled/{pair}.jsonl.gz", rows[400:700])
        write_rows(root / f"own/{pair}/corpus/train.jsonl", rows[700:])
        spans = [[[item["start"], item["end"], item["label"]] for item in row["entities"]] for row in rows]
        labels = [{"hash": text_hash(rows[at]["text"]), "spans": spans[at]} for at in range(400, 550)]
        write_rows(root / f"own/{pair}/corpus/labels.jsonl", labels)
    return DataFolder(root / "data", ["geonames"], root / "own")


def test_dev_posts_are_kept_out_and_own_labels_are_joined_to_their_text(tiny):
    posts = tiny.real_posts("hi-en")
    assert (len(posts.labelled), len(posts.unlabelled)) == (405 + 100, 150)
    assert replace(tiny, without=["trac1"]).real_posts("hi-en").labelled == []


def test_no_part_of_a_handle_gets_a_word_vector(tiny):
    lines = [line for line in TrainingData(tiny, PAIRS, []).running_text if line[:2] == ["call", "http"]]
    assert lines[0] == [
        "call",
        "http",
        "or",
        "write",
        "to",
        "http",
        "cc",
        "http",
        "-",
        "http",
        "http",
        "http",
        "a",
    ]


def test_a_rebuild_gives_working_models_that_keep_no_personal_words(tiny, tmp_path, monkeypatch):
    # The shipped pieces stand in for the download of XLM-R.
    shipped = mlner.load("base").model.featurizer.tables.pretrained
    monkeypatch.setattr(rebuild, "piece_table", lambda: (shipped.piece_model, shipped.pieces))
    recipe = Recipe(TrainingData(tiny, PAIRS, []), vector_epochs=1)
    small = {"table_rows": 4096, "batch_size": 32}
    recipe.teachers = [settings.changed(**small, epochs=3) for settings in recipe.teachers]
    recipe.base, recipe.pair = recipe.base.changed(**small, epochs=3), recipe.pair.changed(**small, epochs=1)

    steps = list(rebuild.build(recipe, tmp_path / "built"))

    assert steps[-3:] == [*PAIRS, "model cards"]
    assert [path.name for path in tmp_path.iterdir()] == ["built"]
    for pair in PAIRS:
        folder = tmp_path / "built" / pair
        report = mlner.evaluate(tiny.path / f"topics/{pair}.dev.jsonl", model=folder)
        assert report.f1 > 40
        assert report.unseen_recall is not None
        assert f"| {report.f1:.1f} |" in (folder / "MODEL_CARD.md").read_text(encoding="utf-8")
        words = " ".join(mlner.load(folder).model.featurizer.words.entries)
        assert not any(
            mlner.normalize(word, pair) in words for word in ("9876543210", "zephyrine", "quillon")
        )
