"""All the shipped models from a data folder, in the layout of `languages/`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from mlner.errors import InputError
from mlner.evaluation.audit.api import builtin_names
from mlner.model.folder import CARD, MANIFEST, ModelFolder, write_folder
from mlner.model.network.runtime import TABLES
from mlner.model.network.tables import Pretrained, Tables
from mlner.model.seen_names import SEEN_NAMES
from mlner.pairs import BASE, SETTINGS_FILE, known_pairs
from mlner.pipeline.loading import load
from mlner.pipeline.routing import PROFILE, make_profile
from mlner.training.checkpoint import Checkpoint
from mlner.training.examples import pack_seen_names
from mlner.training.history import History
from mlner.training.presets import Settings
from mlner.training.shipped.card import shipped_card
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.normalizers import learn_normalizer, settings_with
from mlner.training.shipped.recipe import BASE_SETTINGS, PAIR_SETTINGS, Recipe
from mlner.training.shipped.sources import SOURCES

# The network cannot do without its pieces, and their licence is MIT.
OPTIONAL_SOURCES = [name for name in SOURCES if name != "xlm-r"]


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
        raise InputError(f"{output} already holds models. Choose another folder, or pass --overwrite.")
    recipe = Recipe(DataFolder(data, without), pairs, builtin_names())
    train = recipe.examples_of(pairs)[0]
    identity = [sorted(without), BASE_SETTINGS, *train]
    checkpoints = {step: Checkpoint(output, [step, *identity]) for step in ("pretraining", BASE, *pairs)}

    yield "word vectors, pieces and name lists"
    pretrained = _pretrained(recipe, checkpoints["pretraining"])
    yield BASE
    base, history = recipe.train_base(pretrained, checkpoints[BASE])
    seen_names = {SEEN_NAMES: pack_seen_names([*train, *recipe.corpora])}
    write_folder(output / BASE, base.settings() | _record(BASE_SETTINGS, history), base.files() | seen_names)
    base_tables = ModelFolder.open(output / BASE).settings["files"][TABLES]

    for pair in pairs:
        yield pair
        normalizer = learn_normalizer(recipe.data, pair)
        tuned, history = recipe.tune_pair(pair, normalizer, load(output / BASE), checkpoints[pair])
        files = {name: content for name, content in tuned.files().items() if name != TABLES}
        files[PROFILE] = make_profile(word for words in recipe.running_text(pair) for word in words)
        settings = tuned.settings() | _record(PAIR_SETTINGS, history) | {"base_tables": base_tables}
        write_folder(output / pair, settings, files | seen_names)
        (output / pair / SETTINGS_FILE).write_text(settings_with(pair, normalizer), encoding="utf-8")

    yield "model cards"
    write_cards(recipe, output, pairs)
    for checkpoint in checkpoints.values():
        checkpoint.remove()


def write_cards(recipe: Recipe, output: Path, pairs: Sequence[str]) -> None:
    for name in (BASE, *pairs):
        card = shipped_card(load(output / name), recipe, pairs if name == BASE else [name])
        (output / name / CARD).write_text(card, encoding="utf-8")


def _pretrained(recipe: Recipe, checkpoint: Checkpoint) -> Pretrained:
    saved = checkpoint.load()
    pretrained = (saved and Tables.from_arrays(saved[0]).pretrained) or recipe.pretrain()
    checkpoint.save(Tables(pretrained=pretrained).to_arrays(), History())
    return pretrained


def _record(settings: Settings, history: History) -> dict[str, object]:
    return {"training": settings.to_dict() | {"history": asdict(history)}}
