"""`mlner count`: who and what the posts mention most."""

import argparse
import logging
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mlner.cli import INTERRUPTED
from mlner.cli.flags import add_shared, given, output_path
from mlner.cli.post_stream import SOME_BAD_RECORDS, PostStream, add_input_arguments
from mlner.counting.counts import EntityCounter, NameCount
from mlner.document import Document
from mlner.errors import InputError, check_minimum, counted
from mlner.files import BYTE_ORDER_MARK, check_output, csv_text, encode, suffix_of, write_file
from mlner.highlight import printable
from mlner.output.table_files import TABLE_FORMATS, write_table
from mlner.pipeline.batching import Batches, batches
from mlner.sources.post_dates import post_time
from mlner.sources.post_fields import DATE_NAMES
from mlner.tags import match_label

FLAGS = {"format": "--input-format"}
_UNDATED = "undated"
_SPELLINGS_IN_TABLE = 6
_CHART_SUFFIXES = (".png", ".svg", ".pdf")
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    group = parser.add_argument_group("counts")
    group.add_argument("--top", type=int, default=10, metavar="N", help="names of each type; 0 for all (10)")
    add_shared(group, "--types")
    group.add_argument("--by-day", action="store_true", help="count each day apart")
    group.add_argument("--date-field", metavar="NAME", help="the date's column or field (default: by name)")
    group.add_argument("--date-format", metavar="PATTERN", help="for dates such as 01/02/2024: %%d/%%m/%%Y")
    group.add_argument("--timezone", metavar="ZONE", help="such as Asia/Kolkata (default: as written)")
    group = parser.add_argument_group("output")
    add_shared(group, "--output", "--overwrite", "--quiet")
    group.add_argument("--format", type=str.lower, choices=("table", "csv"), help="(default: by file name)")
    group.add_argument("--chart", metavar="FILE", help="also draw the counts, as .png, .svg or .pdf")


def run(arguments: argparse.Namespace) -> int:
    check_minimum("top", arguments.top, 0)
    by_day = arguments.by_day or given(arguments, "date_field", "date_format", "timezone")
    calendar = _Calendar(arguments) if by_day else None
    counter = EntityCounter()
    labels: set[str] = set()

    @cache
    def is_wanted(label: str) -> bool:
        labels.add(label)
        return not arguments.types or match_label(label, arguments.types) is not None

    def count(posts: Sequence[Document]) -> None:
        for post in posts:
            kept = [e for e in post.entities if e.score >= stream.options.min_score and is_wanted(e.label)]
            counter.add(kept, calendar.day(post) if calendar else None)
        stream.advance(posts)

    def untagged(source: Batches) -> Batches:
        """Posts that `mlner predict` wrote are counted as they are."""
        with closing(source):
            for batch in source:
                count([post for post in batch if post.language is not None])
                yield [post for post in batch if post.language is None]

    stream = PostStream(arguments)
    _check_outputs(arguments, stream)
    posts = stream.read(calendar.fields if calendar else (), reuse_entities=True)
    try:
        with stream:
            for batch in stream.tag(untagged(batches(posts, live=stream.live))):
                count(batch)
            status = stream.report(always=True)
    except KeyboardInterrupt:
        status = INTERRUPTED
    _write(counter, arguments, by_day=bool(by_day))
    if unknown := [name for name in arguments.types or () if not match_label(name, labels)]:
        logger.warning("no entity has the type %s. Found: %s.", ", ".join(unknown), ", ".join(sorted(labels)))
    counter.warn_of_undercount()
    if calendar and calendar.undated:
        logger.warning(
            "%s counted as undated. %s.", counted(calendar.undated, "post"), calendar.first_problem
        )
        return status or SOME_BAD_RECORDS
    return status


class _Calendar:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.fields = (arguments.date_field,) if arguments.date_field else DATE_NAMES
        self.undated, self.first_problem = 0, ""
        self._field, self._pattern = arguments.date_field, arguments.date_format
        try:
            self._zone = ZoneInfo(arguments.timezone) if arguments.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(f"Unknown time zone {arguments.timezone!r}. Try Asia/Kolkata or UTC.") from None

    def day(self, post: Document) -> str:
        try:
            if time := post_time(post, field=self._field, pattern=self._pattern, zone=self._zone):
                return time.date().isoformat()
            raise InputError("no date. Name it with --date-field, and give `mlner predict` --keep created_at")
        except InputError as error:
            self.undated += 1
            self.first_problem = self.first_problem or f"{post.location()}: {error}"
            return _UNDATED


def _check_outputs(arguments: argparse.Namespace, stream: PostStream) -> None:
    """Before any post is read, so that a long count is not lost at its end."""
    if not arguments.chart and suffix_of(arguments.output or "") in _CHART_SUFFIXES:
        arguments.chart, arguments.output = arguments.output, None
    if path := output_path(arguments):
        check_output(path, inputs=stream.inputs, overwrite=arguments.overwrite)
    if arguments.chart:
        from mlner.output.plotting import check_image_path

        check_image_path(arguments.chart, inputs=stream.inputs, overwrite=arguments.overwrite)
        if arguments.chart == arguments.output:
            raise InputError("--chart and --output name one file. Give each its own.")


def _write(counter: EntityCounter, arguments: argparse.Namespace, *, by_day: bool) -> None:
    names, path = counter.most_common(arguments.top or None), output_path(arguments)
    is_csv = (arguments.format or suffix_of(path or "")[1:]) == "csv"
    header, *rows = _as_rows(names, by_day=by_day)
    text = csv_text(map(str, row) for row in [header, *rows]) if is_csv else _as_table(names)
    if path and not arguments.format and path.suffix.lower() in TABLE_FORMATS:
        write_table(path, TABLE_FORMATS[path.suffix.lower()], header, [rows])
    elif path:
        write_file(path, BYTE_ORDER_MARK * is_csv + text)
    else:
        sys.stdout.buffer.write(encode(text))
    if arguments.chart:
        from mlner.counting.chart import draw_counts
        from mlner.output.plotting import save_figure

        figure = draw_counts(counter.most_common() if by_day else names, arguments.top or None)
        save_figure(figure, arguments.chart, overwrite=True)


def _as_rows(names: Sequence[NameCount], *, by_day: bool) -> list[list[Any]]:
    rows: list[list[Any]] = [["day", "type", "name", "mentions", "key", "spellings"]]
    for name in names:
        spellings = "; ".join(f"{text} ({count})" for text, count in name.commonest_spellings())
        rows.append([str(name.day), name.label, name.name, name.mentions, name.key, spellings])
    return [row if by_day else row[1:] for row in rows]


def _as_table(names: Sequence[NameCount]) -> str:
    """The numbers come first, because terminals disagree on the width of Indic text."""
    width = len(f"{max((name.mentions for name in names), default=0):,}")
    blocks = []
    for (day, label), group in groupby(names, key=lambda name: (name.day, name.label)):
        lines = [f"{day}  {label}" if day else label]
        for name in group:
            spellings = name.commonest_spellings()
            listed = [f"{text} {count:,}" for text, count in spellings[:_SPELLINGS_IN_TABLE]]
            if len(spellings) > _SPELLINGS_IN_TABLE:
                listed.append(f"and {len(spellings) - _SPELLINGS_IN_TABLE:,} more")
            detail = f"  ({', '.join(listed)})" if len(listed) > 1 else ""
            lines.append(f"  {name.mentions:>{width},}  {name.name}{detail}")
        blocks.append("".join(f"{printable(line)}\n" for line in lines))
    return "\n".join(blocks)
