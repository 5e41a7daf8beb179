"""A file or pipe, gzipped or not, as text: streamed in bounded memory, or loaded whole."""

import gzip
import io
import os
import re
import stat
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from mlner.document import Origin
from mlner.errors import InputError, excerpt, option
from mlner.files.log import EMPTY_ROW, DataLog

FilePath = str | os.PathLike[str]
STDIN = "-"
# In characters. A page of 500 tweets takes a few million.
MAX_RECORD_LENGTH = 16_000_000
_CHUNK_SIZE = 65_536
_GZIP_MAGIC = b"\x1f\x8b"
# The starts of zip, Parquet, bzip2, UTF-16 and Zstandard files, as UTF-8 reads them.
_NOT_TEXT = re.compile(
    "\\A(?:PK\x03\x04|PAR1|BZh\\d1AY|\udcff\udcfe|\udcfe\udcff|\\(\udcb5/)|\x00.?\x00.?\x00"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


class TextFile:
    """Text that is read once, from start to end. `line` is the number of the last line begun."""

    def __init__(self, name: str, stream: TextIO, log: DataLog, *, live: bool = False) -> None:
        self.name, self.log, self.line = name, log, 0
        self.encoding_remedy = "Save the file as UTF-8"
        self._stream, self._live = stream, live
        self._unread: deque[str] = deque()

    def origin(self, line: int | None = None) -> Origin:
        return Origin(self.name, line or self.line)

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.origin(line)}: {problem}")

    def reject(self, line: int, problem: str) -> None:
        """Report a bad record. Reading goes on if the log has an `on_error`."""
        self.log.reject(self.error(line, problem))

    def note(self, kind: str, line: int, value: str | None = None) -> None:
        self.log.note(kind, self.origin(line), "" if value is None else excerpt(value))

    def accepts(self, record: str, line: int) -> bool:
        """Whether the record is text within the limit. If not, it is rejected."""
        if len(record) > MAX_RECORD_LENGTH:
            self.reject(line, f"the record is over the limit of {MAX_RECORD_LENGTH:,} characters. Split it.")
        elif not record.isascii() and _SURROGATE.search(record):
            self.reject(line, f"not valid UTF-8. {self.encoding_remedy}.")
        else:
            return True
        return False

    def chunk(self, *, by_line: bool = False) -> str:
        """More text, empty at the end. The caller counts its lines."""
        if self._unread:
            return self._unread.popleft()
        return self._stream.readline(_CHUNK_SIZE) if by_line or self._live else self._stream.read(_CHUNK_SIZE)

    def peek(self, count: int = 1) -> list[str]:
        """The next lines, which stay unread. A long one comes in chunks, and past the end they are empty."""
        chunks = [self.chunk(by_line=True) for _ in range(count)]
        self._unread.extendleft(filter(None, reversed(chunks)))
        return chunks

    def read_line(self) -> str:
        """The next line with its ending, empty at the end. Only the start of one over the limit is held."""
        line = chunk = self.chunk(by_line=True)
        self.line += bool(line)
        while chunk and chunk[-1] not in "\r\n":
            chunk = self.chunk(by_line=True)
            line += chunk if len(line) <= MAX_RECORD_LENGTH else chunk[-1:]
        return line

    def unread(self, lines: Sequence[str]) -> None:
        self._unread.extendleft(reversed(lines))
        self.line -= len(lines)

    def __iter__(self) -> Iterator[str]:
        """The lines that are valid and not blank, without their endings. The others are logged."""
        for line in iter(self.read_line, ""):
            text = line.rstrip("\r\n").removeprefix("\ufeff")
            if not text.strip():
                self.log.skipped[EMPTY_ROW] += 1
            elif self.accepts(line, self.line):
                yield text


class LoadedFile(TextFile):
    """A whole file, for formats that need more than one pass. `lines` have no endings."""

    # Whether an `I-` tag that continues nothing is no entity, as in a submission. Otherwise it starts one.
    strict = False

    def __init__(self, name: str, text: str, log: DataLog) -> None:
        # Files joined with cat keep a byte-order mark at the start of each part.
        self.text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
        # Not splitlines: tokens may hold U+2028 and its kin.
        self.lines = self.text.removesuffix("\n").split("\n")
        super().__init__(name, io.StringIO(), log)
        if invalid := re.search("[\0\ud800-\udfff]", self.text):
            line = self.text.count("\n", 0, invalid.start()) + 1
            raise self.error(line, f"invalid UTF-8 or a NUL byte. {self.encoding_remedy}.")

    def stream(self) -> TextFile:
        return TextFile(self.name, io.StringIO(self.text), self.log)


@contextmanager
def open_text(
    path: FilePath, log: DataLog, encoding: str | None = None, *, content: IO[bytes] | None = None
) -> Iterator[TextFile]:
    """Open a path or "-", or else `content` under that name. Pass `encoding` if the user can set it."""
    with ExitStack() as opened:
        # Not sys.stdin: Python aborts on exit if a thread is still waiting on that.
        target = 0 if path == STDIN else Path(path).expanduser()
        live = content is None and is_live(path)
        raw: Any = content or opened.enter_context(open(target, "rb", closefd=path != STDIN))
        if raw.peek(2).startswith(_GZIP_MAGIC):
            raw = opened.enter_context(gzip.open(raw))
        try:
            # Invalid bytes become surrogates, so that they spoil one record and not the stream.
            stream = io.TextIOWrapper(raw, encoding or "utf-8", errors="surrogateescape", newline="")
        except LookupError:
            raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
        file = TextFile(
            "stdin" if path == STDIN else os.fspath(path), opened.enter_context(stream), log, live=live
        )
        if encoding:
            file.encoding_remedy += f", or name its encoding, as in {option('encoding', 'utf-16')}"
        try:
            first = file.chunk(by_line=True).removeprefix("\ufeff")
            if _NOT_TEXT.search(first):
                raise InputError(
                    f"{file.name} is not UTF-8 text. {file.encoding_remedy}. "
                    "Save a spreadsheet as CSV UTF-8, and unpack an archive."
                )
            file._unread.append(first)
            yield file
        except (EOFError, gzip.BadGzipFile, zlib.error):
            file.reject(file.line + 1, "the gzip data is cut off or damaged. Copy the file again.")
        except UnicodeError:
            file.reject(file.line + 1, f"the text is not {encoding} from here on.")


def load_text(path: FilePath, log: DataLog | None = None, *, content: IO[bytes] | None = None) -> LoadedFile:
    """The whole of a UTF-8 file. Its readers note their repairs in `log`."""
    with open_text(path, DataLog(), content=content) as file:
        return LoadedFile(file.name, "".join(iter(file.chunk, "")), log or file.log)


def is_live(path: FilePath) -> bool:
    """Whether reading may have to wait, as on a pipe. A path that cannot be read is an InputError."""
    try:
        mode = (os.fstat(0) if path == STDIN else Path(path).expanduser().stat()).st_mode
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    if stat.S_ISDIR(mode):
        raise InputError(f"{path} is a folder. Name the files in it.")
    if path != STDIN and not os.access(Path(path).expanduser(), os.R_OK):
        raise InputError(f"{path} cannot be read. Check its permissions.")
    return not stat.S_ISREG(mode)


def suffix_of(path: FilePath) -> str:
    """The suffix that names the format, in lower case: `.csv` for `Posts.CSV.gz`."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix
