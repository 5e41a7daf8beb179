"""The model folder: `model.json` and the files that it lists. Data only. A user's own files there stay."""

import logging
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Any

from mlner.errors import InputError, ModelError, option, writing_to
from mlner.model.manifest import MANIFEST, REMEDY, manifest_bytes, parse_manifest, read_manifest
from mlner.pairs import BASE, languages_folder

CARD = "MODEL_CARD.md"
# Where the card goes if the user has written or edited `CARD`.
SECOND_CARD = "MODEL_CARD.mlner.md"
_CARD_CHECKSUM = "card_checksum"
TABLES = "tables.safetensors"
# An ONNX tensor that is stored in another file names that file under this key.
_EXTERNAL_DATA_KEY = b"location"
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    settings: dict[str, Any]
    # Whether it is part of the installed package.
    is_shipped: bool = False

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        """Read the manifest. Raises ModelError if it is invalid, or if a file is a link out of the folder."""
        if not (path / MANIFEST).is_file():
            raise ModelError(
                f"{path} is not a model: it has no {MANIFEST}. Name a folder made by `mlner train`."
            )
        # Some installers make each file of a package a link.
        if path.resolve().parent == languages_folder().resolve():
            return cls(path, read_manifest(path / MANIFEST), is_shipped=True)
        _check_inside(path, MANIFEST)
        settings = read_manifest(path / MANIFEST)
        for name in settings["files"]:
            _check_inside(path, name)
        return cls(path, settings)

    def holder_of(self, name: str) -> "ModelFolder":
        """This folder, or the base that holds a file which all the shipped pairs share.

        That is the installed base, or else the `base` that `mlner rebuild` wrote beside the pair. Either way
        it must have the tables that the pair was built on. No setting can name another place.
        """
        if self.has(name) or "base_tables" not in self.settings:
            return self
        places = [languages_folder() / BASE]
        if not (beside := self.path.resolve().parent / BASE).is_symlink():
            places.append(beside)
        for place in places:
            if (place / MANIFEST).is_file():
                base = ModelFolder.open(place)
                if base.has(TABLES) and base.settings["files"][TABLES] == self.settings["base_tables"]:
                    return base
        raise ModelError(
            f"{self.path} was built on another base. Copy the `base` folder that it came with beside it."
        )

    def has(self, name: str) -> bool:
        return name in self.settings["files"]

    def read(self, name: str) -> bytes:
        """The file's bytes, if they are the ones that were saved."""
        file = self.path / name
        if not self.has(name):
            raise ModelError(f"{self.path / MANIFEST} does not list {name}. {REMEDY}")
        if not file.is_file():
            raise ModelError(f"{file} is missing. {REMEDY}")
        content = file.read_bytes()
        if zlib.crc32(content) != self.settings["files"][name]:
            raise ModelError(f"{file} is cut off or changed. {REMEDY}")
        if file.suffix == ".onnx" and not self.is_shipped and _EXTERNAL_DATA_KEY in content:
            raise ModelError(f"{file} refers to ONNX external data, which mlner never reads. {REMEDY}")
        return content


def _check_inside(folder: Path, name: str) -> None:
    file = folder / name
    # A broken link is reported as a missing file.
    if file.exists() and not file.resolve().is_relative_to(folder.resolve()):
        raise ModelError(
            f"{file} is a link to a file outside the model folder. "
            "Copy the folder with the files themselves, as `cp -RL` does."
        )


def check_output(path: Path, *, overwrite: bool, names: Iterable[str] = ()) -> None:
    """Refuse a place that is in use. `overwrite` allows it, unless a user's file has one of `names`."""
    existing = next(place for place in (path, *path.absolute().parents) if os.path.lexists(place))
    if not existing.exists():
        raise InputError(f"{existing} is a broken link. Mend it, or choose another folder for the model.")
    if not existing.is_dir():
        raise InputError(f"{existing} is a file. Choose a folder for the model.")
    if not os.access(existing, os.W_OK):
        raise InputError(f"{existing} cannot be written to. Choose another folder for the model.")
    _check_names_are_free(path, names)
    if (path / MANIFEST).exists() and not overwrite:
        raise InputError(
            f"{path} already holds a model. Choose another folder, or pass {option('overwrite', True)}."
        )
    if path.exists() and not overwrite and any(path.iterdir()):
        raise InputError(
            f"{path} is not empty. Choose a new folder, "
            f"or pass {option('overwrite', True)} to add the model to it."
        )


def write_folder(
    path: Path, settings: Mapping[str, Any], files: Mapping[str, bytes], card: str | None = None
) -> None:
    """Write a model. An earlier model's files are replaced only once the new ones are all on disk."""
    _check_names_are_free(path, files)
    earlier = _earlier_settings(path)
    stored = {**settings, "files": {name: zlib.crc32(content) for name, content in files.items()}}
    contents = dict(files)
    if card:
        contents[_card_name(path, earlier)] = card.encode()
        stored[_CARD_CHECKSUM] = zlib.crc32(card.encode())
    contents[MANIFEST] = manifest_bytes(stored)
    with writing_to(path):
        path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path, prefix=".saving-") as staging:
            for name, content in contents.items():
                Path(staging, name).write_bytes(content)
                if (path / name).is_file():
                    # A private model stays private.
                    shutil.copymode(path / name, Path(staging, name))
            for name in contents:
                Path(staging, name).replace(path / name)
    outdated = {**earlier.get("files", {}), SECOND_CARD: earlier.get(_CARD_CHECKSUM)}
    for file in path.iterdir():
        if file.name not in contents and _has_checksum(file, outdated.get(file.name)):
            file.unlink()


def _check_names_are_free(path: Path, names: Iterable[str]) -> None:
    earlier = _earlier_settings(path)
    replaceable = [MANIFEST, *earlier["files"]] if earlier else []
    for name in (MANIFEST, *names):
        if name not in replaceable and os.path.lexists(path / name):
            raise InputError(
                f"{path / name} is not part of a model that mlner can read, and a model needs that name. "
                "Move the file, or choose another folder."
            )


def _earlier_settings(path: Path) -> dict[str, Any]:
    if not (path / MANIFEST).is_file():
        return {}
    return parse_manifest(path / MANIFEST) or {}


def _card_name(path: Path, earlier: Mapping[str, Any]) -> str:
    names = chain([CARD, SECOND_CARD], (f"MODEL_CARD.mlner-{number}.md" for number in count(2)))
    own = earlier.get(_CARD_CHECKSUM)
    name = next(name for name in names if not os.path.lexists(path / name) or _has_checksum(path / name, own))
    if name != CARD:
        logger.warning("%s may be your own, so it stays. The new card is %s.", path / CARD, name)
    return name


def _has_checksum(file: Path, checksum: int | None) -> bool:
    return checksum is not None and file.is_file() and zlib.crc32(file.read_bytes()) == checksum
