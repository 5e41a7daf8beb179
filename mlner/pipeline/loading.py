"""A model's name or folder to a tagger, and `mlner.predict`."""

import copyreg
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, overload

from mlner.document import Document
from mlner.errors import ModelError, excerpt
from mlner.files import expanded
from mlner.forking import delays_fork
from mlner.model.folder import MANIFEST, ModelFolder
from mlner.model.language_id import PROFILE
from mlner.model.network.ensemble import ENSEMBLE, EnsembleModel
from mlner.model.network.runtime import NetworkModel
from mlner.model.sequence_model import SequenceModel
from mlner.model.validation import check_model, reporting_damage
from mlner.pairs import BASE, known_pairs, languages_folder, pair_name
from mlner.pipeline.routing import AutoTagger
from mlner.pipeline.tagger import AUTO, ModelTagger, Tagger
from mlner.sources.posts import Post

Model = str | os.PathLike[str] | Tagger

_MAX_CACHED_FOLDERS = 4
_lock = threading.RLock()
_shipped: dict[str, Tagger] = {}


@delays_fork
def load(model: Model = AUTO) -> Tagger:
    """Load a Tagger, once for each model: `mlner.load("hi-en").predict("Pune mein baarish")`.

    `model` is "auto", which picks a pair for each post, a pair, a model folder or a Tagger.
    Raises ModelError if it is unknown, damaged or too new.
    """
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
        return _load_cached(folder.path.resolve(), (folder.path / MANIFEST).read_bytes())


@lru_cache(maxsize=_MAX_CACHED_FOLDERS)
def _load_cached(path: Path, manifest: bytes) -> Tagger:
    """The manifest has every file's checksum, so a folder that was trained again is loaded again."""
    return _load_folder(ModelFolder.open(path))


def open_folder(model: str | os.PathLike[str]) -> ModelFolder:
    if name := _shipped_name(model):
        return ModelFolder.open(languages_folder() / name)
    path = expanded(model)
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
    with reporting_damage(folder):
        model = _read_model(folder)
        # The shipped models have their checksums and the tests, and must start quickly.
        if not folder.is_shipped:
            check_model(folder, model)
    return ModelTagger(folder, model)


def _read_model(folder: ModelFolder) -> SequenceModel:
    kind = folder.settings["kind"]
    if kind == "network":
        return NetworkModel(folder)
    if kind == ENSEMBLE:
        return EnsembleModel(folder)
    if kind == "crf":
        from mlner.model.crf.runtime import CrfModel

        return CrfModel(folder)
    raise ModelError(f"{folder.path / MANIFEST} has the unknown kind {excerpt(kind)}. Upgrade mlner.")


def portable_name(tagger: Tagger) -> str:
    """What `load` takes to give this model again. A shipped model's name holds on any machine."""
    path = Path(tagger.source)
    return path.name if path.parent == languages_folder().resolve() else tagger.source


def _pickled(tagger: Tagger) -> tuple[Callable[..., Any], tuple[Any, ...]]:
    """By reference. The checksums also tell a cache, such as that of `datasets.map`, when a model changes."""
    reference = portable_name(tagger), _checksums(tagger)
    # A process pool waits for ever on a task that its worker cannot unpickle, so fail here.
    _unpickled(*reference)
    return _unpickled, reference


def _unpickled(name: str, checksums: list[list[int]]) -> Tagger:
    tagger = load(name)
    if _checksums(tagger) != checksums:
        raise ModelError(f"The model {name} has changed since this tagger was loaded. Load it again.")
    return tagger


def _checksums(tagger: Tagger) -> list[list[int]]:
    return [list(folder.settings["files"].values()) for folder in tagger.folders]


copyreg.pickle(ModelTagger, _pickled)
copyreg.pickle(AutoTagger, _pickled)


@overload
def predict(posts: Post, **options: Any) -> Document: ...
@overload
def predict(posts: Iterable[Post], **options: Any) -> Iterator[Document]: ...
def predict(
    posts: Post | Iterable[Post],
    *,
    model: Model = AUTO,
    **options: Any,
) -> Document | Iterator[Document]:
    """Find the entities in posts: `mlner.predict("kal Virat Kohli Mumbai mein tha").entities`.

    `model` is as for `load`. The other options, the result and the errors are those of `Tagger.predict`.
    """
    return load(model).predict(posts, **options)
