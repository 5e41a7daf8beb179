"""What `predict` and `count` share: their input and model options, progress, and the totals."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from time import monotonic

from mlner.document import Document
from mlner.errors import InputError
from mlner.files.tally import Tally, counted
from mlner.files.text_source import STDIN, file_status, is_live
from mlner.highlight import printable
from mlner.names.name_file import read_names
from mlner.names.name_list import NameList
from mlner.pipeline.loading import load
from mlner.pipeline.steps import Options
from mlner.pipeline.workers import check_workers
from mlner.sources.post_fields import Fields
from mlner.sources.reading import INPUT_FORMATS, read_files

SOME_BAD_RECORDS = 1
_SECONDS_BEFORE_PROGRESS = 2
# In a log, a line for each second would bury the reports of bad records.
_SECONDS_BETWEEN_LOGGED_PROGRESS = 30


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="plain lines, JSON, JSON Lines, CSV or TSV, gzipped or not (default, or -: standard input)",
    )
    group = parser.add_argument_group("input")
    group.add_argument("--text", action="append", help="a post to read instead of a file; may be repeated")
    group.add_argument(
        "--input-format", type=str.lower, choices=INPUT_FORMATS, help="(default: by name, then by content)"
    )
    group.add_argument("--text-field", metavar="NAME", help="the text's column or field (default: by name)")
    group.add_argument("--id-field", metavar="NAME", help="the id's column or field (default: by name)")
    group.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")
    group = parser.add_argument_group("model")
    group.add_argument(
        "-m", "--model", default="auto", help="auto (default), a pair such as hi-en, or a folder"
    )
    group.add_argument(
        "--min-score",
        type=float,
        default=0.0,
        metavar="P",
        help="leave out entities that score lower (0 to 1)",
    )
    group.add_argument("--names", metavar="FILE", help="your own names and their labels, as TSV or CSV")
    group.add_argument("--rules", action="store_true", help="also find entities by rule")
    group.add_argument("--workers", type=int, default=1, metavar="N", help="processes that tag (default: 1)")
    parser.add_argument("-q", "--quiet", action="store_true", help="report only bad records and errors")


class PostStream:
    """The posts that the command line names, and an account of them on standard error."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        if arguments.text and arguments.files:
            raise InputError(
                "Give either --text or files, not both. Put a --text of several words in quotes."
            )
        check_workers(arguments.workers)
        self._arguments = arguments
        self.paths: list[str] = [] if arguments.text else arguments.files or [STDIN]
        # A list, so that every path is checked before any is read.
        self.live = True in [is_live(path) for path in self.paths]
        self.tagger = load(arguments.model)
        self.names = read_names(arguments.names, self.tagger.labels) if arguments.names else {}
        self.options = Options(
            arguments.min_score, NameList(self.names) if self.names else None, arguments.rules
        )
        self.tally = Tally(self.say)
        self.posts = self.entities = 0
        self._progress_is_shown = self._is_long = False
        self._began = monotonic()
        self._pause = 0.5 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_PROGRESS
        self._progress_due = self._began + max(self._pause, _SECONDS_BEFORE_PROGRESS)

    def read(self, keep: Sequence[str] | None, *, reuse_entities: bool = False) -> Iterator[Document]:
        arguments = self._arguments
        if arguments.text:
            return map(Document, arguments.text)
        if STDIN in self.paths and os.isatty(0) and not arguments.quiet:
            self.say("type a post on each line, and Ctrl-D to end.")
        kept = None if keep is None else tuple(keep)
        fields = Fields(arguments.text_field, arguments.id_field, kept, reuse_entities)
        return read_files(self.paths, fields, self.tally, arguments.input_format, arguments.encoding)

    def check_not_an_input(self, name: str, output: os.stat_result) -> None:
        paths = [*self.paths, *filter(None, [self._arguments.names])]
        if any(not is_live(path) and os.path.samestat(file_status(path), output) for path in paths):
            raise InputError(f"{name} is also an input. Write to another file.")

    def advance(self, batch: Sequence[Document], *, show: bool = True) -> None:
        """Count a batch as done, and show progress when it is due."""
        self.posts += len(batch)
        self.entities += sum([len(post.entities) for post in batch])
        if show and not self._arguments.quiet and (now := monotonic()) > self._progress_due:
            self._progress_due = now + self._pause
            self._is_long = True
            line = f"{counted(self.posts, 'post')}, {self.posts / (now - self._began):,.0f} a second"
            self.say(line, end="" if sys.stderr.isatty() else "\n")

    def say(self, message: object, end: str = "\n") -> None:
        erase = "\r\x1b[K" if self._progress_is_shown else ""
        self._progress_is_shown = not end
        print(f"{erase}mlner: {printable(str(message))}{end}", end="", file=sys.stderr, flush=True)

    def report(self, *, always: bool = False) -> int:
        """Print the totals, unless a short clean run makes them noise. Returns the exit status."""
        tally = self.tally
        notable = always or tally.skips() or self._is_long or not self.posts
        if tally.bad or (notable and not self._arguments.quiet):
            totals = f"{counted(self.posts, 'post')}, {counted(self.entities, 'entity', 'entities')}"
            skips = f"; skipped {tally.skips()}" if tally.skips() else ""
            self.say(f"{totals}{skips}{'; ' + counted(tally.bad, 'bad record') if tally.bad else ''}.")
        return SOME_BAD_RECORDS if tally.bad else 0
