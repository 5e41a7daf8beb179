"""`mlner count`: who and what the posts mention most."""

import argparse
import logging
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from mlner.cli import INTERRUPTED
from mlner.cli.flags import add_shared, given, output_path
from mlner.cli.post_stream import SOME_BAD_RECORDS, PostStream, add_input_arguments
from mlner.counting.api import Tally, is_corpus, read_labelled
from mlner.counting.counts import NameCount
from mlner.counting.periods import PERIODS, Calendar
from mlner.counting.result import Counts, signed
from mlner.document import Document
from mlner.errors import InputError, check_minimum, counted, option
from mlner.files import BYTE_ORDER_MARK, check_output, csv_text, encode, expanded, suffix_of, write_file
from mlner.highlight import printable
from mlner.output.output_file import has_content
from mlner.output.table_files import TABLE_FORMATS, write_table
from mlner.pipeline.batching import batches
from mlner.pipeline.tagger import AUTO

FLAGS = {"format": "--input-format"}
_SPELLINGS_IN_TABLE = 4
_RISING_IN_TABLE = 5
_CHART_SUFFIXES = (".png", ".svg", ".pdf")
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    # Tagged posts are tagged again only by a model that the user names.
    parser.set_defaults(model=None)
    group = parser.add_argument_group("counts")
    group.add_argument("--top", type=int, default=10, metavar="N", help="names of each type; 0 for all (10)")
    add_shared(group, "--types")
    periods = group.add_mutually_exclusive_group()
    for period in PERIODS:
        summary = f"count each {period} apart, and show what is rising"
        periods.add_argument(f"--by-{period}", dest="by", action="store_const", const=period, help=summary)
    group.add_argument("--date-field", metavar="NAME", help="the date's column or field (default: by name)")
    group.add_argument("--date-format", metavar="PATTERN", help="for dates such as 01/02/2024: %%d/%%m/%%Y")
    group.add_argument("--timezone", metavar="ZONE", help="such as Asia/Kolkata (default: as written)")
    group = parser.add_argument_group("output")
    add_shared(group, "--output", "--overwrite", "--quiet")
    group.add_argument("--format", type=str.lower, choices=("table", "csv"), help="(default: by file name)")
    group.add_argument("--chart", metavar="FILE", help="also draw the counts, as .png, .svg or .pdf")


def run(arguments: argparse.Namespace) -> int:
    check_minimum("top", arguments.top, 0)
    dates = given(arguments, "by", "date_field", "date_format", "timezone")
    calendar = Calendar(**dates) if dates else None
    tag_again = arguments.model is not None
    arguments.model = arguments.model or AUTO
    stream = PostStream(arguments)
    _check_outputs(arguments, stream)
    tally = Tally(stream.options, calendar, tag_again)
    posts = _labelled(arguments) or stream.read(calendar.fields if calendar else (), reuse_entities=True)
    try:
        with stream:
            tally.run(batches(posts, live=stream.live), stream.tag, stream.advance)
            status = stream.report(always=True)
    except KeyboardInterrupt:
        status = INTERRUPTED
    for path in (expanded(name) for name in (output_path(arguments), arguments.chart) if name):
        # Ctrl-C is the usual end of a live stream, but it leaves the count of a file unfinished.
        if status == INTERRUPTED and not stream.live and has_content(path):
            logger.warning("interrupted, so %s is left as it was.", path)
            return status
        if not stream.posts:
            stream.check_nothing_is_replaced(path)
    counts = Counts(tally.counter, arguments.top or None, arguments.types or ())
    _write(counts, arguments)
    for note in counts.notes:
        logger.warning(note)
    if calendar and calendar.problem:
        logger.warning(calendar.problem)
        return status or SOME_BAD_RECORDS
    return status


def _labelled(arguments: argparse.Namespace) -> Iterator[Document] | None:
    """The posts of CoNLL files, which would otherwise be read as a post a line."""
    corpora = [path for path in arguments.files if is_corpus(path)]
    if not corpora or arguments.input_format:
        return None
    if len(corpora) < len(arguments.files):
        raise InputError(f"{corpora[0]} is a file of tokens and tags. Count it apart from the other files.")
    unused = [name for name in ("text_field", "id_field", "sheet", "no_header") if getattr(arguments, name)]
    if arguments.encoding != "utf-8":
        unused.append("encoding")
    if unused:
        raise InputError(f"{corpora[0]} is a file of tokens and tags. Leave out {option(unused[0])}.")
    return chain.from_iterable(map(read_labelled, corpora))


def _check_outputs(arguments: argparse.Namespace, stream: PostStream) -> None:
    """Before any post is read, so that a long count is not lost at its end."""
    if not arguments.chart and suffix_of(arguments.output or "") in _CHART_SUFFIXES:
        arguments.chart, arguments.output = arguments.output, None
    if path := output_path(arguments):
        if arguments.format and path.suffix.lower() in TABLE_FORMATS:
            raise InputError(f"--format {arguments.format} does not write {path}. Leave one of them out.")
        check_output(path, inputs=stream.inputs, overwrite=arguments.overwrite)
    if arguments.chart:
        from mlner.output.plotting import check_image_path

        check_image_path(arguments.chart, inputs=stream.inputs, overwrite=arguments.overwrite)
        if path and path.resolve() == expanded(arguments.chart).resolve():
            raise InputError("--chart and --output name one file. Give each its own.")


def _write(counts: Counts, arguments: argparse.Namespace) -> None:
    path = output_path(arguments)
    if path and path.suffix.lower() in TABLE_FORMATS:
        header, *rows = counts.table()
        write_table(path, TABLE_FORMATS[path.suffix.lower()], header, [rows], Counts.NUMBER_COLUMNS)
    else:
        is_csv = (arguments.format or suffix_of(path or "")[1:]) == "csv"
        text = _as_csv(counts) if is_csv else _as_table(counts)
        if path:
            write_file(path, BYTE_ORDER_MARK * is_csv + text)
        else:
            sys.stdout.buffer.write(encode(text))
    if arguments.chart:
        counts.plot(arguments.chart, top=arguments.top or sys.maxsize, overwrite=True)


def _as_csv(counts: Counts) -> str:
    return csv_text(["" if cell is None else str(cell) for cell in row] for row in counts.table())


def _as_table(counts: Counts) -> str:
    blocks = []
    for period, in_period in groupby(counts, key=lambda row: row.period):
        heading = f"{period}  " if period else ""
        for label, rows in groupby(in_period, key=lambda row: row.label):
            blocks.append(_block(heading + label, list(rows)))
        if period and (rising := counts.rising(_RISING_IN_TABLE, period)):
            posts = counted(counts.posts[period], "post")
            blocks.append(_block(f"{heading}rising against the {counts.by} before, in {posts}", rising))
    return "\n".join(blocks)


def _block(heading: str, rows: Sequence[NameCount]) -> str:
    """The numbers come first, because terminals disagree on the width of Indic text."""
    table = [("mentions", "posts", "change", "name")]
    table += [
        (f"{row.mentions:,}", f"{row.posts:,}", signed(row.change), _with_spellings(row)) for row in rows
    ]
    lines = [heading]
    for mentions, posts, change, name in table:
        numbers = f"{mentions:>10} {posts:>9}" + ("" if rows[0].change is None else f" {change:>9}")
        lines.append(f"{numbers}  {name}")
    return "".join(f"{printable(line)}\n" for line in lines)


def _with_spellings(row: NameCount) -> str:
    spellings = row.commonest_spellings()
    if list(row.spellings) == [row.name]:
        return row.name
    listed = [f"{text} {count:,}" for text, count in spellings[:_SPELLINGS_IN_TABLE]]
    if len(spellings) > _SPELLINGS_IN_TABLE:
        listed.append(f"and {len(spellings) - _SPELLINGS_IN_TABLE:,} more")
    return f"{row.name}  ({', '.join(listed)})"
