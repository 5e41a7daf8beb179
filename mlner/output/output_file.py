"""An output file that a later run can finish, with each post exactly once.

While it is written, `<name>.progress` records how far it got. Without a record that fits, `resume` tags
the posts again from the start, and adds nothing until it has reproduced every byte that is there.
"""

import json
import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from mlner.document import Document
from mlner.errors import InputError, counted, option
from mlner.files import compressed
from mlner.output.progress import Progress, read_progress, record_of, write_progress

_SECONDS_BETWEEN_RECORDS = 0.2
logger = logging.getLogger(__name__)


class OutputFile:
    """Nothing on disk changes before the first `write`, so a mistake in the command costs nothing."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        self._settings = json.loads(json.dumps(settings))
        self._record = record_of(path)
        # The name that the file will end with, which says how it is compressed.
        self._final_name = path
        self._file: BinaryIO | None = None
        self._done = Progress()
        self._recorded_at = float("-inf")
        # The bytes up to here were there before, and are compared rather than written.
        self._compare_to = 0
        self._has_begun = False

    @property
    def posts_done(self) -> int:
        return self._done.posts

    def resume(self, posts: Iterator[Document]) -> None:
        """Take from `posts` the ones that the file is known to hold."""
        if not self.path.exists():
            return
        file = self._open()
        done, settings = read_progress(self.path) or (None, self._settings)
        for name, value in self._settings.items():
            if settings.get(name) != value:
                raise self._mismatch(f"was begun with another {name}")
        if done is None or not done.starts(file):
            if size := file.seek(0, os.SEEK_END):
                logger.info("%s has no record of its progress, so its posts are tagged again.", self.path)
            self._compare_to = size
            return
        if not done.was_made_from(islice(posts, done.posts)):
            raise self._mismatch("was begun with other input")
        logger.info("%s has %s already; going on from there.", self.path, counted(done.posts, "post"))
        self._done = done

    def write(self, content: bytes, posts: Sequence[Document]) -> None:
        # Each batch is compressed by itself, so the file is whole after any of them.
        content = compressed(content, self._final_name)
        file, done = self._open(), self._done
        file.seek(done.size)
        known = file.read(max(0, min(len(content), self._compare_to - done.size)))
        if not content.startswith(known):
            raise self._mismatch()
        try:
            if not self._has_begun and done.size + len(content) >= self._compare_to:
                file.truncate(done.size + len(known))
                if not done.size:
                    self._record.unlink(missing_ok=True)
                self._has_begun = True
            rest = memoryview(content)[len(known) :]
            while rest:
                rest = rest[file.write(rest) :]
            self._done = done.after(posts, content)
            if self._has_begun and posts and monotonic() > self._recorded_at + _SECONDS_BETWEEN_RECORDS:
                self._write_record()
        except OSError as error:
            raise InputError(
                f"{self.path}: {error.strerror}. Fix that, then add {option('resume')}."
            ) from None

    def finish(self) -> None:
        if self._done.size < self._compare_to:
            raise self._mismatch()
        self._open().truncate(self._done.size)
        self._record.unlink(missing_ok=True)
        self._has_begun = False

    def close(self) -> None:
        """An unfinished file is left with whole posts only, and its record."""
        if self._file is None:
            return
        with self._file, suppress(OSError):
            if self._has_begun:
                self._file.truncate(max(self._done.size, self._compare_to))
                if self._done.posts:
                    self._write_record()

    def _open(self) -> BinaryIO:
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch()
            self._file = self.path.open("r+b", buffering=0)
            lock(self._file, self.path)
        return self._file

    def _write_record(self) -> None:
        write_progress(self.path, self._settings, self._done)
        self._recorded_at = monotonic()

    def _mismatch(self, cause: str = "holds the results of other input or options") -> InputError:
        remedy = f"Run the command that began it, or start again with {option('overwrite', True)}"
        return InputError(f"{self.path} {cause}. {remedy}.")


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def lock(file: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing {path}. Wait for it, or end it first.") from None
        except OSError:
            pass  # Some network file systems have no locks.
