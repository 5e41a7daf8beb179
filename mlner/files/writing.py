"""Writing a file without harm to it or to others."""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mlner.errors import InputError, option
from mlner.files.compression import compressed
from mlner.files.opening import STDIN, FilePath, expanded

# Excel needs it to read a CSV file as UTF-8.
BYTE_ORDER_MARK = "\ufeff"


def check_output(path: FilePath, *, inputs: Iterable[FilePath] = (), overwrite: bool) -> None:
    """Refuse a folder, one of the `inputs`, and a file that exists unless `overwrite`."""
    path = expanded(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise InputError(f"{path} is a link that leads back to itself. Name another file.") from None
    if path.is_file():
        check_not_an_input(str(path), path.stat(), inputs)
        if not overwrite:
            raise InputError(f"{path} exists. Name another file, or pass {option('overwrite', True)}.")


def check_not_an_input(name: str, output: os.stat_result, inputs: Iterable[FilePath]) -> None:
    for path in inputs:
        with suppress(OSError):
            status = os.fstat(0) if path == STDIN else expanded(path).stat()
            if stat.S_ISREG(status.st_mode) and os.path.samestat(status, output):
                raise InputError(f"{name} is also an input. Write to another file.")


def encode(text: str) -> bytes:
    """UTF-8. Half an emoji becomes U+FFFD, which keeps offsets right; many JSON readers refuse its escape."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text).encode()


def write_file(path: FilePath, content: str | bytes) -> None:
    """The file appears whole or not at all. A name that ends in .gz, .bz2, .xz or .zst is compressed."""
    content = encode(content) if isinstance(content, str) else content
    with replacing(path) as unfinished:
        unfinished.write_bytes(compressed(content, Path(path)))


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends without an error."""
    path = expanded(path)
    if path.exists() and not path.is_file():
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield unfinished
        if path.exists():
            # A private file stays private.
            shutil.copymode(path, unfinished)
        unfinished.replace(path)
    except OSError as error:
        # A failed write names no file, or the temporary one.
        if error.filename in (None, str(unfinished)):
            error.filename = str(path)
        raise
    finally:
        unfinished.unlink(missing_ok=True)
