"""A file or pipe, gzipped or not, read as text with a bound on how much is held."""

import gzip
import io
import os
import stat
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from mlner.errors import InputError

STDIN = "-"
# In characters. A page of 500 tweets takes a few million, and X's longest post 25,000.
LONGEST_RECORD = 16_000_000
LONGEST_POST = 250_000
TOO_LONG = f"the record is over the limit of {LONGEST_RECORD:,} characters. Put one post on each line"
_PIECE = 65_536


def file_status(path: str) -> os.stat_result:
    try:
        status = os.fstat(0) if path == STDIN else Path(path).expanduser().stat()
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. To tag a text, use --text.") from None
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path} is a folder. Name the files in it.")
    return status


def is_live(path: str) -> bool:
    """Whether reading may have to wait, as on a pipe or a terminal."""
    return not stat.S_ISREG(file_status(path).st_mode)


class TextSource:
    def __init__(self, name: str, stream: TextIO, *, live: bool) -> None:
        self.name = name
        # The number of the last line that was begun.
        self.line = 0
        self._stream = stream
        self._live = live
        self._returned: deque[str] = deque()

    def origin(self, line: int | None = None) -> str:
        return f"{self.name}:{line or self.line}"

    def line_start(self) -> str:
        """The next line, or the first piece of a long one. Empty at the end."""
        piece = self._returned.popleft() if self._returned else self._stream.readline(_PIECE)
        self.line += bool(piece)
        return piece

    def lines(self) -> Iterator[str | None]:
        """Each line with its ending; None for one that is too long, which is read past and not held."""
        while line := self.line_start():
            yield line if line[-1] in "\r\n" else self._rest_of_line(line)

    def piece(self) -> str:
        """More text, whatever its lines. The caller then counts lines itself."""
        if self._returned:
            return self._returned.popleft()
        return self._stream.readline(_PIECE) if self._live else self._stream.read(_PIECE)

    def give_back(self, *lines: str) -> None:
        """Have the last `lines` read again."""
        self._returned.extendleft(line for line in reversed(lines) if line)
        self.line -= sum(map(bool, lines))

    def _rest_of_line(self, start: str) -> str | None:
        pieces, size = [start], len(start)
        while piece := self._returned.popleft() if self._returned else self._stream.readline(_PIECE):
            size += len(piece)
            if size <= LONGEST_RECORD:
                pieces.append(piece)
            if piece[-1] in "\r\n":
                break
        return "".join(pieces) if size <= LONGEST_RECORD else None


@contextmanager
def open_source(path: str, encoding: str = "utf-8") -> Iterator[TextSource]:
    live = is_live(path)
    with ExitStack() as files:
        # Not sys.stdin: Python aborts on exit if a thread is still waiting on that.
        file = 0 if path == STDIN else Path(path).expanduser()
        raw: Any = files.enter_context(open(file, "rb", closefd=path != STDIN))
        if raw.peek(2).startswith(b"\x1f\x8b"):
            raw = files.enter_context(gzip.open(raw))
        try:
            # Bad bytes become surrogates, so that they spoil one record and not the stream.
            text = io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="")
        except LookupError:
            raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
        yield TextSource("stdin" if path == STDIN else path, files.enter_context(text), live=live)


def check_bytes(text: str) -> None:
    """Refuse a record that held bytes which are not text."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise InputError("not valid UTF-8. Save the file as UTF-8, or pass --encoding") from None
