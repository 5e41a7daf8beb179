"""A corpus file on disk, gzipped or not: its lines, and writing it without harm to other files."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from mlner.errors import InputError
from mlner.files.repairs import Repairs

FilePath = str | os.PathLike[str]
_GZIP_MAGIC = b"\x1f\x8b"
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass
class CorpusFile:
    name: str
    text: str
    repairs: Repairs

    @classmethod
    def open(cls, path: FilePath, repairs: Repairs) -> Self:
        name = os.fspath(path)
        try:
            content = Path(path).expanduser().read_bytes()
            if content.startswith(_GZIP_MAGIC):
                content = gzip.decompress(content)
        except FileNotFoundError:
            raise InputError(f"{name}: there is no such file. Check the path.") from None
        except IsADirectoryError:
            raise InputError(f"{name} is a folder. Name the files in it.") from None
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{name}: the gzip data is damaged or cut off. Copy the file again.") from None
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}. Check the path and its permissions.") from None
        return cls.decode(name, content, repairs)

    @classmethod
    def decode(cls, name: str, content: bytes, repairs: Repairs) -> Self:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}:{line}: this is not UTF-8 text. Save the file as UTF-8.") from None
        if "\0" in text:
            raise InputError(f"{name}: this is not UTF-8 text: it has NUL bytes. Save the file as UTF-8.")
        # Files joined with cat keep a byte-order mark at the start of each part.
        return cls(name, text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n"), repairs)

    @cached_property
    def lines(self) -> list[str]:
        # Not splitlines: tokens may hold U+2028 and its kin.
        return self.text.removesuffix("\n").split("\n")

    def origin(self, line: int) -> str:
        return f"{self.name}:{line}"

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.origin(line)}: {problem}")

    def note(self, kind: str, line: int, value: str | None = None) -> None:
        self.repairs.add(kind, self.origin(line), "" if value is None else excerpt(value))


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 50 else f"{text[:50]}…")


def unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


def split_tabs(line: str) -> list[str]:
    """Quotation marks are text, unless a spreadsheet has put them around every cell."""
    cells = line.split("\t")
    if line.startswith('"') and all(_QUOTED.fullmatch(cell.strip()) for cell in cells):
        return [unquoted(cell.strip()) for cell in cells]
    return cells


def check_output(path: Path, *, inputs: Iterable[FilePath], overwrite: bool) -> None:
    if not path.exists():
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    sources = (Path(source).expanduser() for source in inputs)
    if any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"{path} is also an input. Write to another file.")
    if not overwrite:
        raise InputError(
            f"{path} exists. Name another file, or replace it with --overwrite (overwrite=True)."
        )


def encode(text: str) -> bytes:
    # Half an emoji becomes a \u escape, which is also how JSON spells it.
    return text.encode("utf-8", "backslashreplace")


def write_file(path: Path, content: bytes) -> None:
    """The file appears whole or not at all. A name that ends in .gz is compressed."""
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, mtime=0)
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
