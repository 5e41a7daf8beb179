import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import mlner
from mlner.cli import main
from mlner.pairs import languages_folder
from mlner.training.network.trainer import Trainer
from mlner.training.presets import Settings

POSTS = mlner.read_corpus(languages_folder() / "hi-en/corpus/train.jsonl")[:200]
TINY = {"start": None, "table_rows": 512, "progress": False, "language": "hi-en"}


def relabelled(posts, names):
    return [
        replace(
            post,
            entities=[
                replace(item, label=names[item.label]) for item in post.entities if item.label in names
            ],
        )
        for post in posts
    ]


def test_a_new_tag_set_and_language_start_from_the_base_and_stand_alone(tmp_path, monkeypatch, capsys):
    file, output = tmp_path / "train.conll", tmp_path / "model"
    mlner.write_corpus(relabelled(POSTS, {"PER": "who", "LOC": "where"}), file)
    assert main(["train", str(file), "--language", "gu-en", "--output", str(output), "--epochs", "2"]) == 0
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "dev F1" in printed.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "train.conll"]

    moved = shutil.move(output, tmp_path / "elsewhere")
    monkeypatch.setattr("mlner.model.folder.languages_folder", lambda: tmp_path / "gone")
    document = mlner.predict("kal Virat Kohli Mumbai mein tha", model=moved)
    assert (document.language, [entity.label for entity in document.entities]) == ("gu-en", ["who", "where"])


def test_the_readmes_example_finds_the_names_in_its_sentence(tmp_path, monkeypatch, capsys):
    root = Path(__file__).parents[2]
    commands = re.search(r"^mlner (train .*)\nmlner (predict .*)$", (root / "README.md").read_text(), re.M)
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    train, predict = map(shlex.split, commands.groups())
    assert (main(train), main(predict)) == (0, 0)
    found = [(item["text"], item["label"]) for item in json.loads(capsys.readouterr().out)["entities"]]
    assert found == [("Hardik Pandya", "PER"), ("Rajkotma", "LOC")]
    assert not any(name.split()[0] in Path(train[1]).read_text(encoding="utf-8") for name, _ in found)


def test_the_default_shape_is_that_of_the_base():
    assert Settings().architecture == mlner.load("base").model.featurizer.architecture


def test_another_shape_says_that_it_starts_from_random_weights(tmp_path, caplog):
    options = {"language": "hi-en", "epochs": 1, "table_rows": 512, "progress": False}
    run = mlner.train(POSTS[:40], output=tmp_path / "m", lstm_units=4, **options)
    assert "random weights, as the shipped models differ in lstm_units" in caplog.text
    assert run.tagger.model.featurizer.tables.pretrained is None
    with pytest.raises(mlner.InputError, match="last of encoder_widths"):
        mlner.train(POSTS[:40], output=tmp_path / "other", word_filters=5, **options)


def test_training_stops_early_and_keeps_the_best_epoch(tmp_path):
    dev = POSTS[150:]
    run = mlner.train(
        POSTS[:150], dev=dev, output=tmp_path / "m", epochs=60, patience=2, learning_rate=0.01, **TINY
    )
    history = run.history
    assert len(history.loss) == history.best_epoch + 2 < 60
    assert history.best_f1 == max(history.dev_f1) > 0
    assert mlner.evaluate(dev, model=run.tagger).f1 == pytest.approx(history.best_f1, abs=1.5)
    assert history.plot(tmp_path / "curve.png")._repr_png_().startswith(b"\x89PNG")


def test_an_interrupted_run_goes_on_to_the_same_model(tmp_path, monkeypatch):
    options = {"epochs": 3, **TINY}
    mlner.train(POSTS, output=tmp_path / "whole", **options)
    run_epoch, epochs = Trainer._run_epoch, []

    def interrupted_once(self, epoch, *rest):
        epochs.append(epoch)
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt
        return run_epoch(self, epoch, *rest)

    monkeypatch.setattr(Trainer, "_run_epoch", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        mlner.train(POSTS, output=tmp_path / "resumed", **options)
    mlner.train(POSTS, output=tmp_path / "resumed", **options)
    assert epochs == [0, 1, 2, 2]
    assert (tmp_path / "resumed/model.json").read_text() == (tmp_path / "whole/model.json").read_text()


def test_one_seed_gives_one_model_under_any_hash_seed(tmp_path):
    mlner.write_corpus(POSTS, tmp_path / "train.jsonl")
    runs = [
        subprocess.Popen(
            [
                sys.executable,
                *f"-m mlner train train.jsonl --language hi --epochs 1 --quiet --output {seed}".split(),
            ],
            cwd=tmp_path,
            env=os.environ | {"PYTHONHASHSEED": seed},
            stderr=subprocess.PIPE,
            text=True,
        )
        for seed in "12"
    ]
    for run in runs:
        # Only mlner's own warnings: TensorFlow says nothing.
        assert all(line.startswith("mlner: The dev set") for line in run.communicate()[1].splitlines())
    assert (tmp_path / "1/model.json").read_text() == (tmp_path / "2/model.json").read_text()


def test_the_paper_preset_has_the_published_sizes_and_can_be_trained_further(tmp_path):
    options = {"language": "hi", "epochs": 1, "progress": False}
    run = mlner.train(POSTS[:60], output=tmp_path / "paper", preset="paper", **options)
    settings = json.loads((run.output / "model.json").read_text())
    assert (settings["architecture"]["lstm_units"], settings["architecture"]["character_filters"]) == (
        300,
        [20, 11],
    )
    assert len(run.tagger.tag_tokens([["haan"] * 500])[0]) == 500
    again = mlner.train(POSTS[60:120], output=tmp_path / "again", start=run.output, **options)
    known = run.tagger.model.featurizer.words.entries
    assert again.tagger.model.featurizer.words.entries[: len(known)] == known


def test_a_model_is_never_overwritten_unasked(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    options = {"language": "hi", "output": tmp_path, "preset": "crf"}
    with pytest.raises(mlner.InputError, match="not empty"):
        mlner.train(POSTS[:40], **options)
    first = mlner.train(POSTS[:40], overwrite=True, **options)
    with pytest.raises(mlner.InputError, match="already holds a model"):
        mlner.train(POSTS[:40], **options)
    second = mlner.train(relabelled(POSTS[:40], {"PER": "who"}), overwrite=True, **options)
    assert mlner.load(tmp_path).labels == second.tagger.labels == ["who"] != first.tagger.labels
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "data.jsonl"),
        (
            '{"text": "Modiji aaye", "entities": [{"start": 0, "end": 4, "label": "PER"}]}',
            [],
            "data.jsonl:1: the PER span 0-4",
        ),
        ('{"text": "sab theek", "entities": []}', [], "no entities"),
        ('{"text": "Modi aaye", "entities": [{"start": 0, "end": 4, "label": "PER"}]}', [], "pass --dev"),
        ("", ["--from", "hi", "--no-crf"], "keeps its shape"),
        ("", ["--from", "hindi"], "Unknown model"),
        ("", ["--epochs", "0"], "1 or more"),
    ],
)
def test_bad_input_gets_a_short_error(tmp_path, capsys, content, options, message):
    (tmp_path / "data.jsonl").write_text(content)
    assert (
        main(
            [
                "train",
                str(tmp_path / "data.jsonl"),
                "--language",
                "hi",
                "--output",
                str(tmp_path / "m"),
                *options,
            ]
        )
        == 2
    )
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not (tmp_path / "m").exists()


def test_a_missing_extra_names_the_install_command(tmp_path):
    mlner.write_corpus(POSTS, tmp_path / "train.jsonl")
    code = (
        "import sys; sys.modules['keras'] = sys.modules['sklearn'] = None; import mlner.cli; mlner.cli.main()"
    )
    arguments = ["train", "train.jsonl", "--language", "hi", "--output", "m"]
    result = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stderr.endswith('pip install ".[train]"\n')
    assert result.stderr.count("\n") == 1


def test_precog_with_the_defaults(data, tmp_path):
    folder = data / "benchmarks/precog-hi-en"
    run = mlner.train(folder / "train.conll", language="hi-en", output=tmp_path / "m", progress=False)
    assert mlner.evaluate(folder / "dev.conll", model=run.tagger).f1 >= 72
