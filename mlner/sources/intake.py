"""One file's lines, rows or records to its posts. The source is named, and what is no post is logged."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, Origin
from mlner.files import DataLog, TextFile
from mlner.sources.post_fields import AmbiguousError, Fields, Found, text_field_remedy
from mlner.sources.recognition import TEXT
from mlner.sources.records import Outcome, RecordReader
from mlner.sources.serialised import BYTES_STARTS, decoded, objects_or_text, parsed
from mlner.sources.table_header import Rows
from mlner.sources.table_posts import TableReader

# In characters. X's longest post has 25,000.
MAX_POST_LENGTH = 250_000
_TOO_LONG = f"the post is over the limit of {MAX_POST_LENGTH:,} characters"
_ROUNDED_ID = re.compile(r"\d\.\d+E\+\d\d", re.IGNORECASE)
_SERIALISED_STARTS = ("{", '"{', *BYTES_STARTS)
logger = logging.getLogger(__name__)

Posts = Iterator[Document]
# Made for every post, and twice as fast as calling Origin.
_origin = partial(tuple.__new__, Origin)


class Intake:
    """`format` is the source that the user named, if any."""

    def __init__(self, name: str, fields: Fields, log: DataLog, format: str | None, *, quiet: bool) -> None:
        self._name, self._fields, self._log, self._format, self._quiet = name, fields, log, format, quiet
        self._reader = RecordReader(fields, format)
        self._sources: set[str] = set()
        self._has_rounded_ids = False

    def lines(self, file: TextFile) -> Posts:
        self._announce(TEXT)
        for text in file:
            if not text.startswith(_SERIALISED_STARTS) and len(text) <= MAX_POST_LENGTH:
                yield Document(text, [], None, None, None, None, _origin((self._name, file.line)))
            else:
                outcomes = [] if self._format else self._serialised_posts(text)
                yield from self._checked((file.line, post) for post in outcomes or [Document(text)])

    def table(self, kind: str, columns: Sequence[str], rows: Rows) -> Posts:
        reader = TableReader(self._name, columns, self._fields, self._format)
        outcomes = reader.read(rows)
        if first := next(outcomes, None):
            self._announce(reader.source or kind)
            yield from self._checked(chain([first], outcomes))

    def found(self, source: str, posts: Iterable[tuple[int, Found]]) -> Posts:
        self._announce(source)
        return self._checked((line, self._reader.outcome(post)) for line, post in posts)

    def records(self, records: Iterable[tuple[int, Any]]) -> Posts:
        return self._checked(self._outcomes(records))

    def _outcomes(self, records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Outcome]]:
        reader = self._reader
        for line, record in records:
            for outcome in reader.read(record):
                if isinstance(outcome, InputError):
                    problem = f"{outcome}. {text_field_remedy()}"
                    if not self._sources and isinstance(outcome, AmbiguousError):
                        raise InputError(f"{self._name}:{line}: {problem}.")
                    outcome = InputError(problem)
                elif reader.source not in self._sources and isinstance(outcome, Document):
                    self._announce(reader.source)
                yield line, outcome

    def _checked(self, outcomes: Iterable[tuple[int, Outcome]]) -> Posts:
        for line, post in outcomes:
            if isinstance(post, Document) and len(post.text) <= MAX_POST_LENGTH:
                post.origin = _origin((self._name, line))
                if post.id and "+" in post.id and not self._has_rounded_ids:
                    self._check_id(post)
                yield post
            elif isinstance(post, str):
                self._log.skipped[post] += 1
            else:
                problem = _TOO_LONG if isinstance(post, Document) else post
                self._log.reject(InputError(f"{self._name}:{line}: {problem}."))

    def _check_id(self, post: Document) -> None:
        if _ROUNDED_ID.fullmatch(str(post.id)):
            self._has_rounded_ids = True
            problem = f"a spreadsheet or pandas has rounded the ids, as in {post.id}"
            warnings.warn(f"{post.origin}: {problem}. Import that column as text.", DataWarning, stacklevel=2)

    def _announce(self, source: str) -> None:
        self._sources.add(source)
        if not self._quiet:
            logger.info("reading %s as %s.", self._name, source)

    def _serialised_posts(self, line: str) -> list[Outcome]:
        """Printed records look like plain text, and so does a capture of JSON that begins with a banner."""
        if line.startswith(BYTES_STARTS):
            return [Document(decoded(line))]
        record = objects_or_text(parsed(line) if line[0] == '"' else line)
        outcomes = self._reader.read(record) if isinstance(record, dict) else []
        return [] if any(isinstance(outcome, InputError) for outcome in outcomes) else outcomes
