"""A replacement for an earlier output, which is written to `<name>.unfinished` and then renamed."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

from mlner.output.output_file import OutputFile, has_content, lock
from mlner.output.progress import record_of


class Replacement(OutputFile):
    """An output that takes the place of an earlier one, which stays whole until then."""

    def __init__(self, earlier: Path, settings: Mapping[str, Any]) -> None:
        super().__init__(_replacement_of(earlier), settings)
        self._earlier = self._final_name = earlier
        # Open only to hold its lock.
        self._locked: BinaryIO | None = None

    def finish(self) -> None:
        super().finish()
        os.fsync(self._open().fileno())
        if sys.platform == "win32":
            # It renames no file that is open.
            self.close()
        record_of(self._earlier).unlink(missing_ok=True)
        self.path.replace(self._earlier.resolve())

    def close(self) -> None:
        super().close()
        if self._locked is not None:
            self._locked.close()

    def _open(self) -> BinaryIO:
        if self._locked is None and self._earlier.exists():
            self._locked = self._earlier.open("r+b")
            lock(self._locked, self._earlier)
            self.path.touch()
            shutil.copymode(self._earlier, self.path)
        return super()._open()


def open_output(path: Path, settings: Mapping[str, Any], *, resume: bool, overwrite: bool) -> OutputFile:
    """A `Replacement` if this run replaces a file, or resumes a run that was to; otherwise `path` itself."""
    goes_on_in_place = resume and (not overwrite or record_of(path).exists())
    # An earlier replacement that was left unfinished must not be taken for this run's work.
    replaces = _replacement_of(path).exists() or (has_content(path) and not goes_on_in_place)
    return Replacement(path, settings) if replaces else OutputFile(path, settings)


def _replacement_of(path: Path) -> Path:
    """Beside the file itself, so that a link to it stays a link."""
    path = path.resolve() if path.is_symlink() else path
    return path.with_name(f"{path.name}.unfinished")
