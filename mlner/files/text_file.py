"""Text that is streamed in bounded memory, or loaded whole."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TextIO

from mlner.errors import InputError, Origin, excerpt
from mlner.files.log import EMPTY_ROW, DataLog

# In characters. A page of 500 tweets takes a few million.
MAX_RECORD_LENGTH = 16_000_000
_CHUNK_SIZE = 65_536


class DamagedError(Exception):
    """Compressed data that cannot be unpacked from here on."""


def _has_surrogate(text: str) -> bool:
    # Several times faster than a search.
    try:
        text.encode()
    except UnicodeEncodeError:
        return True
    return False


class TextFile:
    """Text that is read once, from start to end. `line` is the number of the last line begun."""

    def __init__(self, name: str, stream: TextIO, log: DataLog, *, live: bool = False) -> None:
        self.name, self.log, self.line = name, log, 0
        self.encoding_remedy = "Save the file as UTF-8"
        self._stream, self.live = stream, live
        self._next_line: Callable[[int], str] = stream.readline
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
        elif not record.isascii() and _has_surrogate(record):
            self.reject(line, f"not valid UTF-8. {self.encoding_remedy}.")
        else:
            return True
        return False

    def chunk(self, *, by_line: bool = False) -> str:
        """More text, empty at the end. The caller counts its lines."""
        if self._unread:
            return self._unread.popleft()
        return self._next_line(_CHUNK_SIZE) if by_line or self.live else self._stream.read(_CHUNK_SIZE)

    def peek(self, count: int = 1) -> list[str]:
        """The next lines, which stay unread. A long one comes in chunks, and past the end they are empty."""
        chunks = [self.chunk(by_line=True)]
        # Damage further on is raised again when reading reaches it.
        with suppress(DamagedError):
            while len(chunks) < count:
                chunks.append(self.chunk(by_line=True))
        self.put_back(chunks)
        return chunks + [""] * (count - len(chunks))

    def put_back(self, chunks: Sequence[str]) -> None:
        """Undo calls of `chunk`."""
        self._unread.extendleft(filter(None, reversed(chunks)))

    def read_line(self) -> str:
        """The next line with its ending, empty at the end. Only the start of one over the limit is held."""
        line = chunk = self._unread.popleft() if self._unread else self._next_line(_CHUNK_SIZE)
        self.line += bool(line)
        while chunk and chunk[-1] not in "\r\n":
            chunk = self.chunk(by_line=True)
            line += chunk if len(line) <= MAX_RECORD_LENGTH else chunk[-1:]
        return line

    def unread(self, lines: Sequence[str]) -> None:
        self.put_back(lines)
        self.line -= len(lines)

    def __iter__(self) -> Iterator[str]:
        """The lines that are valid and not blank, without their endings. The others are logged."""
        while line := self.read_line():
            text = line.rstrip("\r\n").removeprefix("\ufeff")
            if not text or text.isspace():
                self.log.skipped[EMPTY_ROW] += 1
            elif (line.isascii() and len(line) <= MAX_RECORD_LENGTH) or self.accepts(line, self.line):
                yield text


class LoadedFile(TextFile):
    """A whole file, for formats that need more than one pass. `lines` have no endings."""

    # Whether an `I-` tag that continues nothing is no entity, as in a submission. Otherwise it starts one.
    strict = False
    # The names of integer tags, in order.
    tag_names: Sequence[str] | None = None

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


class SheetFile(TextFile):
    """A spreadsheet's rows. Each counts as one line, whatever line breaks its cells hold."""

    def __init__(self, name: str, rows: Iterator[str], log: DataLog) -> None:
        super().__init__(name, io.StringIO(), log)
        self._next_line = lambda size: next(rows, "")
