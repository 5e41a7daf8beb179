"""The state after each epoch, so that an interrupted run goes on."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from mlner.errors import ModelError
from mlner.files import write_file
from mlner.training.history import History


def digest_of(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.hexdigest()[:16]


class Checkpoint:
    """A file beside the output, named by all that decides the run, so that no other run takes it up."""

    def __init__(self, output: Path, identity: Iterable[object]) -> None:
        output = output.resolve()
        self.path = output.with_name(f"{output.name}.checkpoint") / f"{digest_of(identity)}.safetensors"

    def save(self, arrays: Mapping[str, np.ndarray], history: History) -> None:
        write_file(self.path, safetensors.numpy.save(dict(arrays), {"history": json.dumps(asdict(history))}))

    def load(self) -> tuple[dict[str, np.ndarray], History] | None:
        if not self.path.exists():
            return None
        try:
            with safetensors.safe_open(self.path, "numpy") as stored:
                history = History(**json.loads(stored.metadata()["history"]))
            return safetensors.numpy.load_file(self.path), history
        except safetensors.SafetensorError:
            raise ModelError(f"{self.path} is damaged. Delete it to train from the start.") from None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        # Another run's checkpoint may still be in the folder.
        with contextlib.suppress(OSError):
            self.path.parent.rmdir()
