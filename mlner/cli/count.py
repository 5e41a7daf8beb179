"""`mlner count`: who and what the posts mention most."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import closing
from datetime import tzinfo
from importlib import import_module
from io import BytesIO
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mlner.cli.post_stream import SOME_BAD_RECORDS, PostStream, add_input_arguments
from mlner.counting.counts import EntityCounter, NameCount, undercount_note
from mlner.document import Document
from mlner.errors import InputError
from mlner.files.corpus_file import check_output, write_file
from mlner.files.tally import counted
from mlner.highlight import printable
from mlner.output.results import csv_lines, encode
from mlner.pipeline.batching import Batches, batches
from mlner.sources.post_dates import day_of
from mlner.sources.post_fields import DATE_NAMES

_UNDATED = "undated"
_SPELLINGS_IN_TABLE = 6
_CHART_SUFFIXES = (".png", ".svg", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    group = parser.add_argument_group("counts")
    group.add_argument("--top", type=int, default=10, metavar="N", help="names of each type; 0 for all (10)")
    group.add_argument("--type", action="append", default=[], metavar="TYPES", help="only these, as PER,ORG")
    group.add_argument("--by-day", action="store_true", help="count each day apart")
    group.add_argument("--date-field", metavar="NAME", help="the date's column or field (default: by name)")
    group.add_argument("--date-format", metavar="PATTERN", help="for dates such as 01/02/2024: %%d/%%m/%%Y")
    group.add_argument(
        "--timezone", metavar="ZONE", help="such as Asia/Kolkata (default: as each is written)"
    )
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="the file to write (default: standard output)")
    group.add_argument(
        "--format", type=str.lower, choices=("table", "csv"), help="(default: csv in a .csv file, else table)"
    )
    group.add_argument("--chart", metavar="FILE", help="also draw the counts, as .png, .svg or .pdf")
    group.add_argument("--overwrite", action="store_true", help="replace the output and chart if they exist")


def run(arguments: argparse.Namespace) -> int:
    stream = PostStream(arguments)
    if arguments.top < 0:
        raise InputError(f"--top is {arguments.top}. Use a number of names, or 0 for all.")
    _check_outputs(arguments, stream)
    by_day = arguments.by_day or arguments.date_field or arguments.date_format or arguments.timezone
    calendar = _Calendar(arguments) if by_day else None
    wanted = {name.strip().upper() for names in arguments.type for name in names.split(",")}
    counter = EntityCounter()
    labels: set[str] = set()

    def count(posts: Sequence[Document]) -> None:
        for post in posts:
            entities = [entity for entity in post.entities if entity.score >= arguments.min_score]
            labels.update(entity.label for entity in entities)
            entities = [entity for entity in entities if not wanted or entity.label.upper() in wanted]
            counter.add(entities, calendar.day(post) if calendar else None)
        stream.advance(posts)

    def untagged(source: Batches) -> Batches:
        """Posts that `mlner predict` wrote are counted as they are."""
        with closing(source):
            for batch in source:
                count([post for post in batch if post.language is not None])
                yield [post for post in batch if post.language is None]

    posts = stream.read(calendar.fields if calendar else (), reuse_entities=True)
    source = untagged(batches(posts, live=stream.live))
    interruption = None
    try:
        with closing(stream.tagger.tag_batches(source, stream.options, arguments.workers)) as tagged:
            for batch in tagged:
                count(batch)
    except KeyboardInterrupt as raised:
        interruption = raised
    status = stream.report(always=True)
    _write(counter, arguments, by_day=calendar is not None)
    if unknown := wanted - {label.upper() for label in labels}:
        stream.say(
            f"no entity has the type {', '.join(sorted(unknown))}. Found: {', '.join(sorted(labels))}."
        )
    if counter.undercount:
        stream.say(undercount_note(counter))
    if calendar and calendar.undated:
        stream.say(f"{counted(calendar.undated, 'post')} counted as {_UNDATED}. {calendar.first_problem}.")
        status = SOME_BAD_RECORDS
    if interruption:
        raise interruption
    return status


class _Calendar:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.fields = (arguments.date_field,) if arguments.date_field else DATE_NAMES
        self.undated = 0
        self.first_problem = ""
        self._pattern = arguments.date_format
        self._zone: tzinfo | None = None
        try:
            self._zone = ZoneInfo(arguments.timezone) if arguments.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(f"Unknown time zone {arguments.timezone!r}. Try Asia/Kolkata or UTC.") from None

    def day(self, post: Document) -> str:
        try:
            for value in (post.fields or {}).values():
                if value not in (None, ""):
                    return day_of(value, self._zone, self._pattern)
            raise InputError(
                "no date. Name its field with --date-field, and give `mlner predict` --keep created_at"
            )
        except InputError as error:
            self.undated += 1
            self.first_problem = self.first_problem or f"{post.origin or '--text'}: {error}"
            return _UNDATED


def _check_outputs(arguments: argparse.Namespace, stream: PostStream) -> None:
    """Before any post is read, so that a long count is not lost at its end."""
    if arguments.output and not arguments.chart and arguments.output.lower().endswith(_CHART_SUFFIXES):
        arguments.chart, arguments.output = arguments.output, None
    for path in (Path(name).expanduser() for name in (arguments.output, arguments.chart) if name):
        if path.is_file():
            stream.check_not_an_input(str(path), path.stat())
        if path.is_file() or path.is_dir():
            check_output(path, inputs=(), overwrite=arguments.overwrite)
    if arguments.chart:
        if not arguments.chart.lower().endswith(_CHART_SUFFIXES) or arguments.chart == arguments.output:
            raise InputError(f"Give the chart a name of its own that ends in {', '.join(_CHART_SUFFIXES)}.")
        import_module("mlner.counting.chart")


def _write(counter: EntityCounter, arguments: argparse.Namespace, *, by_day: bool) -> None:
    names = counter.most_common(arguments.top or None)
    is_csv = arguments.output and arguments.output.lower().removesuffix(".gz").endswith(".csv")
    if (arguments.format or ("csv" if is_csv else "table")) == "csv":
        # Excel needs the mark to read the file as UTF-8.
        text = ("\ufeff" if arguments.output else "") + _as_csv(names, by_day=by_day)
    else:
        text = _as_table(names)
    if arguments.output:
        write_file(Path(arguments.output).expanduser(), encode(text))
    else:
        sys.stdout.buffer.write(encode(text))
        sys.stdout.flush()
    if arguments.chart:
        from mlner.counting.chart import draw_counts

        path, image = Path(arguments.chart).expanduser(), BytesIO()
        figure = draw_counts(counter.most_common() if by_day else names, arguments.top or None)
        figure.savefig(image, format=path.suffix[1:].lower(), dpi=120)
        write_file(path, image.getvalue())


def _as_csv(names: Sequence[NameCount], *, by_day: bool) -> str:
    rows: list[list[object]] = [["day", "type", "name", "mentions", "key", "spellings"]]
    for name in names:
        spellings = "; ".join(f"{text} ({count})" for text, count in name.commonest_spellings())
        rows.append([name.day, name.label, name.name, name.mentions, name.key, spellings])
    return csv_lines(row if by_day else row[1:] for row in rows)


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
