"""`model.json`: a model's settings, and a checksum of each of its files."""

import json
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mlner.errors import ModelError

MANIFEST = "model.json"
# Raise one when the same stored bytes would come to mean something else, and keep reading the old one.
VERSIONS = {"folder": 1, "features": 2, "normalizer": 1}
REMEDY = "Copy the whole model folder again, or train it again."
# The checksum of all the other settings. A manifest need not have one.
_CHECKSUM = "checksum"
# Far above any trained weight. NaN and infinity fail the comparison too.
_LARGEST_WEIGHT = 1e6
# No separator, drive or leading dot, so that a name cannot lead out of the folder.
_is_file_name = re.compile(r"\w[\w.-]*", re.ASCII).fullmatch


def manifest_bytes(settings: Mapping[str, Any]) -> bytes:
    stored = json.loads(json.dumps({"versions": VERSIONS, **settings}))
    return json.dumps(stored | {_CHECKSUM: _checksum(stored)}, indent=1).encode()


def parse_manifest(file: Path) -> dict[str, Any] | None:
    """The settings, unchecked. None if this is not a manifest of mlner's."""
    try:
        settings = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        return None
    if isinstance(settings, dict) and all(
        isinstance(settings.get(key), dict) for key in ("versions", "files")
    ):
        return settings
    return None


def read_manifest(file: Path) -> dict[str, Any]:
    """The settings. Raises ModelError if they are too new, invalid or edited."""
    settings = parse_manifest(file)
    if settings is None:
        raise ModelError(f"{file} is damaged. {REMEDY}")
    for part, version in settings["versions"].items():
        if isinstance(version, int) and version > VERSIONS.get(part, 0):
            raise ModelError(
                f"{file.parent} was made by a newer mlner (its {part} version is unknown). Upgrade mlner."
            )
    for name, is_valid in _CHECKS.items():
        if not is_valid(settings.get(name)):
            raise ModelError(f"{file} is damaged: its {name!r} is missing or invalid. {REMEDY}")
    if "transitions" in settings and not _is_square(settings["transitions"], 2 * len(settings["labels"]) + 1):
        raise ModelError(f"{file} is damaged: its 'transitions' do not fit its 'labels'. {REMEDY}")
    if _CHECKSUM in settings and settings[_CHECKSUM] != _checksum(settings):
        raise ModelError(f"{file} was edited after training. {REMEDY}")
    return settings


def _checksum(settings: Mapping[str, Any]) -> int:
    others = {name: value for name, value in settings.items() if name != _CHECKSUM}
    return zlib.crc32(json.dumps(others, sort_keys=True).encode())


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value)


def _are_numbers(values: Any, count: int) -> bool:
    if not isinstance(values, list) or len(values) != count:
        return False
    return all(isinstance(value, int | float) and abs(value) <= _LARGEST_WEIGHT for value in values)


def _is_square(rows: Any, size: int) -> bool:
    return isinstance(rows, list) and len(rows) == size and all(_are_numbers(row, size) for row in rows)


def _are_labels(labels: Any) -> bool:
    return isinstance(labels, list) and all(map(_is_text, labels)) and 0 < len(labels) == len(set(labels))


def _are_versions(versions: dict[str, Any]) -> bool:
    return versions.keys() == VERSIONS.keys() and all(isinstance(n, int) and n > 0 for n in versions.values())


_CHECKS: dict[str, Callable[[Any], bool]] = {
    "versions": _are_versions,
    "files": lambda files: all(_is_file_name(name) and isinstance(files[name], int) for name in files),
    "kind": _is_text,
    "language": lambda language: isinstance(language, str),
    "labels": _are_labels,
    # A slope and an intercept.
    "calibration": lambda values: _are_numbers(values, 2) and values[0] > 0,
}
