"""The state after each epoch, so that an interrupted run goes on."""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from mlner.errors import ModelError, writing_to
from mlner.files import write_file
from mlner.training.history import History

# With the unfinished file that a killed run leaves.
_is_checkpoint = re.compile(r"\.?[0-9a-f]{16}\.safetensors(\.\d+\.partial)?").fullmatch


def digest_of(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.hexdigest()[:16]


class Checkpoint:
    """A file beside the output, named by all that decides the run, so that no other run takes it up."""

    def __init__(self, output: Path, identity: Iterable[object]) -> None:
        self.path = _folder_for(output) / f"{digest_of(identity)}.safetensors"

    def save(self, arrays: Mapping[str, np.ndarray], history: History) -> None:
        content = safetensors.numpy.save(dict(arrays), {"history": json.dumps(asdict(history))})
        try:
            with writing_to(self.path.parent):
                write_file(self.path, content)
        finally:
            _remove_if_empty(self.path.parent)

    def load(self) -> tuple[dict[str, np.ndarray], History] | None:
        if not self.path.exists():
            return None
        try:
            with safetensors.safe_open(self.path, "numpy") as stored:
                history = History(**json.loads(stored.metadata()["history"]))
            return safetensors.numpy.load_file(self.path), history
        except safetensors.SafetensorError:
            raise ModelError(f"{self.path} is damaged. Delete it to train from the start.") from None


def remove_checkpoints(output: Path) -> None:
    """All the checkpoints for `output`: those of runs with other data or settings are stale now too."""
    folder = _folder_for(output)
    for file in folder.glob("*"):
        if _is_checkpoint(file.name):
            file.unlink()
    _remove_if_empty(folder)


def _folder_for(output: Path) -> Path:
    output = output.resolve()
    return output.with_name(f"{output.name}.checkpoint")


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
