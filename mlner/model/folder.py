"""The model folder: `model.json` with the settings and a checksum of every other file. Data only."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlner.errors import InputError, ModelError, option
from mlner.pairs import BASE, languages_folder

MANIFEST = "model.json"
CARD = "MODEL_CARD.md"
# Raise one when the same stored bytes would come to mean something else, and keep reading the old one.
VERSIONS = {"folder": 1, "features": 2, "normalizer": 1}
_REMEDY = "Copy the whole model folder again, or train it again."


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    settings: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        if not (path / MANIFEST).is_file():
            raise ModelError(
                f"{path} is not a model: it has no {MANIFEST}. Name a folder made by `mlner train`."
            )
        try:
            settings = json.loads((path / MANIFEST).read_bytes())
            newer = [
                part for part, version in settings["versions"].items() if version > VERSIONS.get(part, 0)
            ]
            settings["files"] = dict(settings["files"])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ModelError(f"{path / MANIFEST} is damaged. {_REMEDY}") from None
        if newer:
            raise ModelError(
                f"{path} was made by a newer mlner (its {newer[0]} version is unknown). Upgrade mlner."
            )
        return cls(path, settings)

    def holder_of(self, name: str) -> "ModelFolder":
        """This folder, or the base that holds a file which all the shipped pairs share."""
        if self.has(name) or "base_tables" not in self.settings:
            return self
        beside = self.path.resolve().parent / BASE
        base = ModelFolder.open(beside if beside.is_dir() else languages_folder() / BASE)
        if self.settings["base_tables"] not in base.settings["files"].values():
            raise ModelError(
                f"{self.path} was built on another base. Put the `base` folder it came with beside it."
            )
        return base

    def has(self, name: str) -> bool:
        return name in self.settings["files"]

    def read(self, name: str) -> bytes:
        """The file's bytes, if they are the ones that were saved."""
        file = self.path / name
        if not file.is_file():
            raise ModelError(f"{file} is missing. {_REMEDY}")
        content = file.read_bytes()
        if zlib.crc32(content) != self.settings["files"].get(name):
            raise ModelError(f"{file} is cut off or changed. {_REMEDY}")
        return content


def check_output(path: Path, *, overwrite: bool) -> None:
    """Refuse a place that is in use. `overwrite` allows an earlier model there, and nothing else."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Choose a folder for the model.")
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
    checksums = {name: zlib.crc32(content) for name, content in files.items()}
    manifest = json.dumps({"versions": VERSIONS, **settings, "files": checksums}, indent=1)
    contents = {**files, **({CARD: card.encode()} if card else {}), MANIFEST: manifest.encode()}
    path.mkdir(parents=True, exist_ok=True)
    try:
        outdated = set(ModelFolder.open(path).settings["files"]) - set(contents)
    except ModelError:
        outdated = set()
    staging = Path(tempfile.mkdtemp(dir=path, prefix=".saving-"))
    try:
        for name, content in contents.items():
            (staging / name).write_bytes(content)
        for name in contents:
            (staging / name).replace(path / name)
    finally:
        shutil.rmtree(staging)
    for file in path.iterdir():
        if file.name in outdated:
            file.unlink()
