"""All the shipped models from a data folder, in the layout of `languages/`."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from mlner.errors import InputError, option
from mlner.evaluation.audit.api import builtin_names
from mlner.model.folder import CARD, MANIFEST, ModelFolder, write_folder
from mlner.model.language_id import PROFILE, make_profile
from mlner.model.network.runtime import TABLES
from mlner.model.network.tables import Pretrained, Table
from mlner.model.seen_names import SEEN_NAMES
from mlner.pairs import BASE, SETTINGS_FILE, known_pairs
from mlner.pipeline.loading import load
from mlner.training.checkpoint import Checkpoint, digest_of, remove_checkpoints
from mlner.training.examples import pack_seen_names
from mlner.training.history import History
from mlner.training.presets import Settings
from mlner.training.shipped.card import shipped_card
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.name_lists import hash_names
from mlner.training.shipped.normalizers import learn_normalizer, settings_with
from mlner.training.shipped.pieces import piece_table
from mlner.training.shipped.recipe import Recipe
from mlner.training.shipped.sources import read_sources
from mlner.training.shipped.training_data import TrainingData

# The network cannot do without its pieces, and their licence is MIT.
OPTIONAL_SOURCES = [row["source"] for row in read_sources() if row["source"] != "xlm-r"]


def rebuild(
    data: Path, output: Path, *, without: Collection[str] = (), overwrite: bool = False
) -> Iterator[str]:
    """Build the base and every pair, naming each step as it starts. An interrupted run goes on."""
    if not (data / "posts").is_dir() or not (data / "unlabelled").is_dir():
        raise InputError(
            f"{data} has no posts/ and unlabelled/ folders. docs/models.md gives the layout it needs."
        )
    if unknown := sorted(set(without) - set(OPTIONAL_SOURCES)):
        raise InputError(f"Cannot leave out {unknown[0]!r}. Choose from: {', '.join(OPTIONAL_SOURCES)}.")
    pairs = known_pairs()
    if not overwrite and any((output / name / MANIFEST).exists() for name in (BASE, *pairs)):
        raise InputError(
            f"{output} already holds models. Choose another folder, or pass {option('overwrite', True)}."
        )
    return build(Recipe(TrainingData(DataFolder(data, without), pairs, builtin_names())), output)


def build(recipe: Recipe, output: Path) -> Iterator[str]:
    data = recipe.data
    checkpoints: list[Checkpoint] = []

    def checkpoint(*identity: object) -> Checkpoint:
        # Each step depends on all the steps before it.
        earlier = [item.path.name for item in checkpoints]
        checkpoints.append(Checkpoint(output, [*earlier, *identity]))
        return checkpoints[-1]

    yield "word vectors"
    pretrained = _pretrained(recipe, checkpoint(recipe.vector_epochs, digest_of(data.running_text)))
    teachers = []
    identity = (sorted(data.folder.without), digest_of(data.labelled))
    for number, settings in enumerate(recipe.teachers, 1):
        yield f"teacher {number}"
        teachers.append(recipe.train_teacher(settings, pretrained, checkpoint(settings, *identity)))
    normalizers, taught = {}, []
    for pair in data.pairs:
        yield f"the teachers' labels for {pair}"
        normalizer = normalizers[pair] = learn_normalizer(data.folder, pair)
        experts = [
            recipe.tune_teacher(pair, normalizer, teacher, seed, checkpoint(pair, recipe.pair))
            for seed, teacher in enumerate(teachers)
        ]
        taught += recipe.teach(pair, experts)
    yield BASE
    base, history = recipe.train_base(teachers[0], taught, checkpoint(recipe.base))
    files = base.files() | {SEEN_NAMES: pack_seen_names(data.labelled + data.corpora)}
    write_folder(output / BASE, base.settings() | _record(recipe.base, history), files)
    base_tables = ModelFolder.open(output / BASE).settings["files"][TABLES]

    for pair, normalizer in normalizers.items():
        yield pair
        tuned, history = recipe.tune_pair(pair, normalizer, base, taught, checkpoint(pair, recipe.pair))
        files = {name: content for name, content in tuned.files().items() if name != TABLES}
        files[PROFILE] = make_profile(recipe.profile_words(pair))
        manifest = tuned.settings() | _record(recipe.pair, history) | {"base_tables": base_tables}
        write_folder(output / pair, manifest, files)
        (output / pair / SETTINGS_FILE).write_text(settings_with(pair, normalizer), encoding="utf-8")

    yield "model cards"
    for name in (BASE, *data.pairs):
        (output / name / CARD).write_text(shipped_card(load(output / name), data), encoding="utf-8")
    remove_checkpoints(output)


def _pretrained(recipe: Recipe, checkpoint: Checkpoint) -> Pretrained:
    if saved := checkpoint.load():
        arrays = saved[0]
        vectors = arrays["keys"], Table(arrays["values"], float(arrays["scale"][0]))
    else:
        keys, table = vectors = recipe.word_vectors()
        checkpoint.save({"keys": keys, "values": table.values, "scale": np.array([table.scale])}, History())
    return Pretrained(*piece_table(), *vectors, *hash_names(recipe.data.name_lists))


def _record(settings: Settings, history: History) -> dict[str, object]:
    return {"training": settings.to_dict() | {"history": asdict(history)}}
