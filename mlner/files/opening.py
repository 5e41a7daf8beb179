"""Opening a file or pipe, compressed or not, as bytes or as text."""

import codecs
import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from mlner.errors import InputError, option
from mlner.files.compression import compression_of, without_compression
from mlner.files.containers import WORKBOOK, ZIP, Workbook, container_of, is_workbook
from mlner.files.log import DataLog
from mlner.files.text_file import DamagedError, LoadedFile, TextFile

FilePath = str | os.PathLike[str]
STDIN = "-"
_BYTES_SAMPLED = 1024
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1a]")
# In UTF-16, the high byte of a Latin or Indic letter is at most this.
_LAST_HIGH_BYTE = 0x0D


class BinaryFile(NamedTuple):
    """Decompressed bytes. `container` is ZIP, WORKBOOK or PARQUET, whose `content` can seek, or else None."""

    name: str
    content: Any
    live: bool
    container: str | None


class _Unpacked(io.RawIOBase):
    """A decompressor's output. Each library has its own errors for damaged data, and this has one."""

    def __init__(self, stream: Any, kind: str) -> None:
        self._stream, self._kind = stream, kind
        self._is_damaged = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._is_damaged:
            with suppress(Exception):
                return self._stream.readinto1(buffer)
        self._is_damaged = True
        raise DamagedError(f"the {self._kind} data is cut off or damaged. Copy the file again.")


@contextmanager
def open_binary(path: FilePath, *, content: IO[bytes] | None = None) -> Iterator[BinaryFile]:
    """Open a path or "-", or else `content`, a member of a zip archive, under that name."""
    name = "stdin" if path == STDIN else os.fspath(path)
    live = content is None and is_live(path)
    with ExitStack() as opened:
        if content is None:
            # Not sys.stdin: Python aborts on exit if a thread is still waiting on that.
            target = 0 if path == STDIN else expanded(path)
            raw: Any = opened.enter_context(open(target, "rb", closefd=path != STDIN))
        else:
            raw = io.BufferedReader(_Unpacked(opened.enter_context(content), "zip"))
        try:
            if compression := compression_of(raw.peek()):
                unpacked = opened.enter_context(compression.open(raw))
                raw = io.BufferedReader(_Unpacked(unpacked, compression.name), 2**16)
            container = container_of(raw.peek(), name)
            if container and not raw.seekable():
                raw = opened.enter_context(_copied(raw))
            if container == ZIP and is_workbook(raw, name):
                container = WORKBOOK
            yield BinaryFile(name, raw, live, container)
        except DamagedError as error:
            raise InputError(f"{name}: {error}") from None


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


@contextmanager
def as_text(binary: BinaryFile, log: DataLog, encoding: str | None = None) -> Iterator[TextFile]:
    """Decode an open file. Pass `encoding` if the user can set it."""
    if binary.container:
        raise InputError(
            f"{binary.name} is a {binary.container} file, not text. Unpack it, or save it as CSV."
        )
    try:
        # Invalid bytes become surrogates, so that they spoil one record and not the stream.
        stream = io.TextIOWrapper(binary.content, encoding or "utf-8", errors="surrogateescape", newline="")
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    file = TextFile(binary.name, stream, log, live=binary.live)
    wide = _utf16_form(binary.content.peek()[:_BYTES_SAMPLED])
    if encoding:
        file.encoding_remedy += f", or name its encoding, as in {option('encoding', wide or 'cp1252')}"
    has_begun = False
    try:
        if wide and not codecs.lookup(stream.encoding).name.startswith(("utf-16", "utf-32")):
            raise InputError(f"{file.name} is not UTF-8 text, and may be UTF-16. {file.encoding_remedy}.")
        file.put_back([file.chunk(by_line=True).removeprefix("\ufeff")])
        has_begun = True
        yield file
    except (DamagedError, UnicodeError) as error:
        not_decoded = f"the text is not {encoding} from here on. {file.encoding_remedy}."
        problem = str(error) if isinstance(error, DamagedError) else not_decoded
        if not has_begun:
            raise file.error(1, problem) from None
        file.reject(file.line + 1, problem)
    finally:
        stream.close()


def _utf16_form(start: bytes) -> str | None:
    """The encoding to suggest in a refusal. Indic text in UTF-16 is also valid UTF-8, as gibberish."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if not _CONTROL_BYTE.search(start):
        return None
    even, odd = (sum(byte <= _LAST_HIGH_BYTE for byte in start[at::2]) for at in (0, 1))
    if 4 * max(even, odd) > len(start) or 20 * (start.count(0) - 1) > len(start):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def load_text(path: FilePath, log: DataLog | None = None, *, content: IO[bytes] | None = None) -> LoadedFile:
    """The whole of a UTF-8 file, or of a workbook's one sheet. Its readers note their repairs in `log`."""
    with open_binary(path, content=content) as binary:
        return load(binary, log or DataLog())


def load(binary: BinaryFile, log: DataLog) -> LoadedFile:
    if binary.container == WORKBOOK:
        book = Workbook(binary.content, binary.name)
        sheets = [text for name in book.visible if (text := "".join(book.lines(name))).strip()]
        if len(sheets) > 1:
            raise InputError(f"{binary.name} has {len(sheets)} sheets. Save the one to read by itself.")
        return LoadedFile(binary.name, "".join(sheets), log)
    with as_text(binary, DataLog()) as file:
        return LoadedFile(file.name, "".join(iter(file.chunk, "")), log)


def is_live(path: FilePath) -> bool:
    """Whether reading may have to wait, as on a pipe. A path that cannot be read is an InputError."""
    try:
        mode = (os.fstat(0) if path == STDIN else expanded(path).stat()).st_mode
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    if stat.S_ISDIR(mode):
        raise InputError(f"{path} is a folder. Name the files in it.")
    if path != STDIN and not os.access(expanded(path), os.R_OK):
        raise InputError(f"{path} cannot be read. Check its permissions.")
    return not stat.S_ISREG(mode)


def expanded(path: FilePath) -> Path:
    """With `~` as the home folder. pathlib's own method fails on a name such as Excel's `~$posts.xlsx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def suffix_of(path: FilePath) -> str:
    """The suffix that names the format, in lower case: `.csv` for `Posts.CSV.gz`."""
    return Path(without_compression(os.fspath(path).lower())).suffix
