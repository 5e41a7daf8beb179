"""An output file that a later run can finish, with each post exactly once.

While it is written, `<name>.progress` beside it records the options, how many posts and bytes are done,
and a checksum of each. Without a record that fits, `resume` tags the posts again from the start,
and adds nothing until it has reproduced every byte that is there.

A replacement for an earlier output is written in the same way to `<name>.unfinished`, and then renamed.
"""

import json
import logging
import os
import shutil
import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any, BinaryIO

from mlner.document import Document
from mlner.errors import InputError, counted, option
from mlner.files import compressed, write_file

_SECONDS_BETWEEN_RECORDS = 0.2
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Done:
    posts: int = 0
    posts_checksum: int = 0
    size: int = 0
    checksum: int = 0


class OutputFile:
    """Nothing on disk changes before the first `write`, so a mistake in the command costs nothing."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self.path = path
        self._settings = json.loads(json.dumps(settings))
        self._record = _record_of(path)
        # The name that the file will end with, which says how it is compressed.
        self._final_name = path
        self._file: BinaryIO | None = None
        self._done = _Done()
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
        done = self._read_record()
        if done is None or _checksum_of_start(file, done.size) != done.checksum:
            if size := file.seek(0, os.SEEK_END):
                logger.info("%s has no record of its progress, so its posts are tagged again.", self.path)
            self._compare_to = size
            return
        count = checksum = 0
        for post in islice(posts, done.posts):
            count, checksum = count + 1, _with_posts(checksum, [post])
        if (count, checksum) != (done.posts, done.posts_checksum):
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
            self._done = _Done(
                done.posts + len(posts),
                _with_posts(done.posts_checksum, posts),
                done.size + len(content),
                zlib.crc32(content, done.checksum),
            )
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
            _lock(self._file, self.path)
        return self._file

    def _read_record(self) -> _Done | None:
        try:
            record = json.loads(self._record.read_bytes())
            done, settings = _Done(**record["done"]), dict(record["settings"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        for name, value in self._settings.items():
            if settings.get(name) != value:
                raise self._mismatch(f"was begun with another {name}")
        return done

    def _write_record(self) -> None:
        write_file(self._record, json.dumps({"settings": self._settings, "done": asdict(self._done)}))
        self._recorded_at = monotonic()

    def _mismatch(self, cause: str = "holds the results of other input or options") -> InputError:
        remedy = f"Run the command that began it, or start again with {option('overwrite', True)}"
        return InputError(f"{self.path} {cause}. {remedy}.")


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
        _record_of(self._earlier).unlink(missing_ok=True)
        self.path.replace(self._earlier.resolve())

    def close(self) -> None:
        super().close()
        if self._locked is not None:
            self._locked.close()

    def _open(self) -> BinaryIO:
        if self._locked is None and self._earlier.exists():
            self._locked = self._earlier.open("r+b")
            _lock(self._locked, self._earlier)
            self.path.touch()
            shutil.copymode(self._earlier, self.path)
        return super()._open()


def open_output(path: Path, settings: Mapping[str, Any], *, resume: bool) -> OutputFile:
    """A `Replacement` if this run replaces a file, or resumes a run that was to; otherwise `path` itself."""
    if resume:
        replaces = _replacement_of(path).exists()
    else:
        # An earlier replacement that was left unfinished must not be taken for this run's work.
        replaces = has_content(path) or _replacement_of(path).exists()
    return Replacement(path, settings) if replaces else OutputFile(path, settings)


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _record_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.progress")


def _replacement_of(path: Path) -> Path:
    """Beside the file itself, so that a link to it stays a link."""
    path = path.resolve() if path.is_symlink() else path
    return path.with_name(f"{path.name}.unfinished")


def _with_posts(checksum: int, posts: Sequence[Document]) -> int:
    text = "".join([f"{post.id}\0{post.text}\0{post.fields}\0" for post in posts])
    return zlib.crc32(text.encode("utf-8", "surrogatepass"), checksum)


def _checksum_of_start(file: BinaryIO, size: int) -> int | None:
    checksum = 0
    file.seek(0)
    while size and (piece := file.read(min(size, 2**20))):
        checksum, size = zlib.crc32(piece, checksum), size - len(piece)
    return None if size else checksum


def _lock(file: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing {path}. Wait for it, or end it first.") from None
        except OSError:
            pass  # Some network file systems have no locks.
