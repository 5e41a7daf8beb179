"""What `predict` and `count` share: their input and model options, progress, and the totals."""

import argparse
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import monotonic
from typing import Any

from mlner.cli.flags import add_shared, given, output_path
from mlner.document import Document
from mlner.errors import InputError, check_minimum, counted
from mlner.files import STDIN, DataLog, expanded, is_live
from mlner.names.name_list import NameList
from mlner.output.output_file import has_content
from mlner.pairs import UNDETERMINED
from mlner.pipeline.batching import Batches
from mlner.pipeline.loading import load
from mlner.pipeline.steps import Options
from mlner.sources.post_fields import Fields, text_paths
from mlner.sources.reading import PostReader
from mlner.sources.recognition import INPUT_FORMATS

SOME_BAD_RECORDS = 1
_SECONDS_BEFORE_PROGRESS = 2
# In a log, progress twice a second would bury the reports of bad records.
_SECONDS_BETWEEN_LOGGED_PROGRESS = 30
logger = logging.getLogger(__name__)


def add_input_arguments(parser: argparse.ArgumentParser, *, workers: bool = True) -> None:
    group = parser.add_argument_group("input")
    group.add_argument(
        "files", nargs="*", metavar="FILE", help="text, JSON, tables or exports (default: stdin)"
    )
    group.add_argument("--text", action="append", help="a post to read instead of a file; may be repeated")
    sources = f"{', '.join(dict.fromkeys(INPUT_FORMATS.values()))} (default: recognised)"
    group.add_argument(
        "--input-format", type=str.lower, choices=INPUT_FORMATS, metavar="SOURCE", help=sources
    )
    texts = "the text's column or field, as in items.text; several are joined (default: by name)"
    group.add_argument("--text-field", action="append", metavar="NAME,...", help=texts)
    group.add_argument("--id-field", metavar="NAME", help="the id's column or field (default: by name)")
    group.add_argument("--encoding", default="utf-8", help="the input's encoding (default: utf-8)")
    group.add_argument(
        "--sheet", metavar="NAME", help="a workbook's sheet (default: each with a text column)"
    )
    group.add_argument("--no-header", action="store_true", help="the table's columns are named 1, 2, 3...")
    group = parser.add_argument_group("model")
    add_shared(group, "--model", "--min-score")
    group.add_argument("--names", metavar="FILE", help="your own names, labels and aliases, as CSV or TSV")
    group.add_argument("--rules", action="store_true", help="also find entities by rule")
    parser.set_defaults(workers=1)
    if workers:
        group.add_argument("--workers", type=int, metavar="N", help="processes that tag (default: 1)")


class PostStream(ExitStack):
    """The posts that the command line names, and an account of them on standard error."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__()
        if arguments.text and arguments.files:
            raise InputError(
                "Give either --text or files, not both. Put a --text of several words in quotes."
            )
        check_minimum("workers", arguments.workers, 1)
        self._arguments = arguments
        self.paths: list[str] = [] if arguments.text else arguments.files or [STDIN]
        for path in self.paths:
            if path != STDIN and not os.path.lexists(expanded(path)):
                raise InputError(f"{path}: there is no such file. To tag a text, use --text.")
        # A list, so that every path is checked before any is read.
        self.live = True in [is_live(path) for path in self.paths]
        self.inputs = [*self.paths, *given(arguments, "names").values()]
        self.tagger = load(arguments.model)
        names = NameList.of(arguments.names, self.tagger.labels)
        self.options = Options(arguments.min_score or 0.0, names, arguments.rules)
        self.log = DataLog(logger.warning)
        self.posts = self.entities = self._undetermined = 0
        self.shows_progress = not arguments.quiet
        self._bar: Any = None
        self._bar_due = monotonic() + _SECONDS_BEFORE_PROGRESS

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        super().__exit__(kind, error, traceback)
        if kind is KeyboardInterrupt:
            self.report(always=True)
            if "resume" in self._arguments and output_path(self._arguments) and not self.live:
                logger.warning("interrupted. Add --resume to the same command to go on.")

    def read(self, keep: tuple[str, ...] | None, *, reuse_entities: bool = False) -> Iterator[Document]:
        arguments = self._arguments
        if arguments.text:
            if arguments.no_header or given(arguments, "text_field", "id_field", "sheet"):
                raise InputError("--text is the post itself. Leave out the options that describe a file.")
            return map(Document, arguments.text)
        if STDIN in self.paths and os.isatty(0):
            logger.info("type a post on each line, and Ctrl-D to end.")
        fields = Fields(text_paths(arguments.text_field), arguments.id_field, keep, reuse_entities)
        options = given(arguments, "encoding", "sheet")
        reader = PostReader(
            fields, self.log, arguments.input_format, header=not arguments.no_header, **options
        )
        return reader.read(self.paths)

    def tag(self, source: Batches) -> Batches:
        return self.enter_context(
            closing(self.tagger.tag_batches(source, self.options, self._arguments.workers))
        )

    def advance(self, batch: Sequence[Document]) -> None:
        """Count a batch as done."""
        self.posts += len(batch)
        self.entities += sum([len(post.entities) for post in batch])
        self._undetermined += [post.language for post in batch].count(UNDETERMINED)
        if self._bar is not None:
            self._bar.update(len(batch))
        elif self.shows_progress and monotonic() > self._bar_due:
            # Imported only now, so that a short run does not pay for it.
            from tqdm.contrib.logging import tqdm_logging_redirect as progress

            pause = 0.5 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_PROGRESS
            style: dict[str, Any] = {
                "unit": " posts",
                "leave": False,
                "mininterval": pause,
                "maxinterval": 2 * pause,
            }
            self._bar = self.enter_context(
                progress(initial=self.posts, loggers=[logging.getLogger("mlner")], **style)
            )

    def check_nothing_is_replaced(self, path: Path) -> None:
        """For a run that read no post: its empty result is no reason to lose an earlier one."""
        if has_content(path):
            raise InputError(
                f"No post was read, so {path} is left as it was. Check the input and its options."
            )

    def report(self, *, always: bool = False) -> int:
        """End the run and give its exit status. The totals are logged, unless it was short and clean."""
        self.close()
        totals = f"{counted(self.posts, 'post')}, {counted(self.entities, 'entity', 'entities')}"
        if self._undetermined:
            totals += f"; {counted(self._undetermined, 'post')} in no language that the models know (und)"
        if self.log.skipped:
            totals += f"; skipped {self.log.skips()}"
        if self.log.bad:
            logger.warning("%s; %s.", totals, counted(self.log.bad, "bad record"))
        elif always or self.log.skipped or self._undetermined or self._bar is not None or not self.posts:
            logger.info("%s.", totals)
        return SOME_BAD_RECORDS if self.log.bad else 0
