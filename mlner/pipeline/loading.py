"""A model's name or folder to a tagger."""

import os
import threading
from collections import OrderedDict
from pathlib import Path

from mlner.errors import ModelError
from mlner.model.folder import MANIFEST, ModelFolder
from mlner.model.network.runtime import NetworkModel
from mlner.pairs import BASE, known_pairs, languages_folder, pair_name
from mlner.pipeline.routing import PROFILE, AutoTagger
from mlner.pipeline.tagger import AUTO, ModelTagger, Tagger

Model = str | os.PathLike[str] | Tagger

_MAX_CACHED_FOLDERS = 4
_lock = threading.RLock()
_shipped: dict[str, Tagger] = {}
_from_folders: OrderedDict[tuple[Path, bytes], Tagger] = OrderedDict()


def load(model: Model = AUTO) -> Tagger:
    """The tagger for "auto", a pair such as "hi-en", or a model folder. Each is loaded once."""
    if isinstance(model, Tagger):
        return model
    if model == AUTO and AUTO in _shipped:
        return _shipped[AUTO]
    with _lock:
        if name := AUTO if model == AUTO else _shipped_name(model):
            if name not in _shipped:
                _shipped[name] = _load_auto() if name == AUTO else _load_folder(open_folder(name))
            return _shipped[name]
        folder = open_folder(model)
        # The manifest has every file's checksum, so a folder that was trained again is loaded again.
        key = (folder.path.resolve(), (folder.path / MANIFEST).read_bytes())
        if key not in _from_folders:
            _from_folders[key] = _load_folder(folder)
            if len(_from_folders) > _MAX_CACHED_FOLDERS:
                _from_folders.popitem(last=False)
        return _from_folders[key]


def open_folder(model: str | os.PathLike[str]) -> ModelFolder:
    if name := _shipped_name(model):
        return ModelFolder.open(languages_folder() / name)
    path = Path(model).expanduser()
    if not path.is_dir():
        choices = ", ".join([AUTO, *shipped_pairs()])
        raise ModelError(
            f"Unknown model {str(model)!r}. Use one of {choices}, or a folder made by `mlner train`."
        )
    return ModelFolder.open(path)


def shipped_pairs() -> list[str]:
    return [pair for pair in known_pairs() if (languages_folder() / pair / MANIFEST).is_file()]


def _shipped_name(model: str | os.PathLike[str]) -> str | None:
    if not isinstance(model, str):
        return None
    name = model if model in _shipped else pair_name(model)
    if name != BASE and name not in _shipped and name not in shipped_pairs():
        return None
    here = Path(model)
    if (here / MANIFEST).is_file() and here.resolve() != (languages_folder() / name).resolve():
        raise ModelError(
            f"{model!r} is both a shipped model and a model folder here. "
            f"For the folder, write ./{model}; for the shipped model, rename the folder."
        )
    return name


def _load_auto() -> Tagger:
    folders = {pair: ModelFolder.open(languages_folder() / pair) for pair in shipped_pairs()}

    def load_pair(pair: str) -> Tagger:
        with _lock:
            if pair not in _shipped:
                _shipped[pair] = _load_folder(folders[pair])
            return _shipped[pair]

    return AutoTagger({pair: folder for pair, folder in folders.items() if folder.has(PROFILE)}, load_pair)


def _load_folder(folder: ModelFolder) -> Tagger:
    try:
        if folder.settings.get("kind") == "crf":
            from mlner.model.crf.runtime import CrfModel

            return ModelTagger(folder, CrfModel(folder))
        return ModelTagger(folder, NetworkModel(folder))
    except (KeyError, TypeError) as error:
        raise ModelError(
            f"{folder.path / MANIFEST} is damaged ({error}). Copy the model folder again."
        ) from None
