"""`mlner predict`: posts in, entities out."""

import argparse
import logging
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from io import UnsupportedOperation
from itertools import chain, islice
from pathlib import Path

import mlner
from mlner.cli.flags import add_shared, comma_separated, output_path
from mlner.cli.post_stream import PostStream, add_input_arguments
from mlner.document import Document
from mlner.errors import InputError
from mlner.files import Record, check_not_an_input, check_output, suffix_of, without_compression
from mlner.model.folder import MANIFEST
from mlner.output.output_file import has_content
from mlner.output.replacement import Replacement, open_output
from mlner.output.results import FORMAT_BY_SUFFIX, OUTPUT_FORMATS, ResultFormat
from mlner.output.table_files import TABLE_FORMATS, write_table
from mlner.pipeline.batching import Batches, batches

FLAGS = {"format": "--input-format"}
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    group = parser.add_argument_group("output")
    add_shared(group, "--output", "--quiet")
    default = "(default: by the output's name; text on a terminal; otherwise jsonl)"
    group.add_argument("--format", type=str.lower, choices=OUTPUT_FORMATS, help=default)
    carried = group.add_mutually_exclusive_group()
    carried.add_argument(
        "--keep", action="extend", type=comma_separated, help="fields to carry, as in date,user.id"
    )
    carried.add_argument("--keep-all", action="store_true", help="carry every other input field through")
    group.add_argument("--resume", action="store_true", help="finish an output that was interrupted")
    add_shared(group, "--overwrite")


def run(arguments: argparse.Namespace) -> int:
    with PostStream(arguments) as stream:
        path = output_path(arguments)
        is_file = path is not None and (path.is_file() or not path.exists())
        _check_output(arguments, stream, path, is_file)
        on_terminal = path is None and sys.stdout.isatty()
        stream.shows_progress &= not on_terminal
        format = arguments.format or _format_for(path, on_terminal)
        if format in TABLE_FORMATS.values():
            _check_table_output(arguments, path, format)
        keep = tuple(dict.fromkeys(arguments.keep or ()))
        posts = stream.read(None if arguments.keep_all else keep)
        first = list(islice(posts, 1))
        posts = chain(first, posts)
        columns = list(first[0].fields or ()) if arguments.keep_all and first else keep
        color = on_terminal and not os.environ.get("NO_COLOR")
        results = ResultFormat(format, _labels(stream), columns, arguments.keep_all, color, is_file)
        if path and format in TABLE_FORMATS.values():
            if not first:
                stream.check_nothing_is_replaced(path)
            rows = ([results.row(post) for post in batch] for batch in _tagged(stream, posts, keep))
            write_table(path, format, results.column_names(), rows)
            return stream.report(always=True)
        if path is None or not is_file:
            pipe = sys.stdout.buffer if path is None else stream.enter_context(path.open("wb"))
            pipe.write(results.header())
            for batch in _tagged(stream, posts, keep):
                pipe.write(results.render(batch))
                pipe.flush()
            return stream.report()
        settings = _settings(arguments, stream, format, keep)
        output = open_output(path, settings, resume=arguments.resume, overwrite=arguments.overwrite)
        stream.enter_context(closing(output))
        if not first and isinstance(output, Replacement):
            stream.check_nothing_is_replaced(path)
        if arguments.resume:
            output.resume(posts)
        if not output.posts_done:
            output.write(results.header(), [])
        for batch in _tagged(stream, posts, keep):
            output.write(results.render(batch), batch)
        output.finish()
        return stream.report(always=True)


def _tagged(stream: PostStream, posts: Iterator[Document], keep: Sequence[str]) -> Batches:
    for batch in stream.tag(batches(posts, live=stream.live)):
        yield batch
        stream.advance(batch)
        keep = [name for name in keep if all((post.fields or {}).get(name) is None for post in batch)]
    if keep and stream.posts:
        logger.warning(
            "no post has the field %s. Check the names after --keep.", " or ".join(map(repr, keep))
        )


def _labels(stream: PostStream) -> list[str]:
    options = stream.options
    labels = [*stream.tagger.labels, *(options.names.names.values() if options.names else ())]
    if options.rules:
        from mlner.rules.grammar import LABELS

        labels += LABELS
    return list(dict.fromkeys(labels))


def _check_output(
    arguments: argparse.Namespace, stream: PostStream, path: Path | None, is_file: bool
) -> None:
    if arguments.resume and not is_file:
        raise InputError("--resume finishes a file. Name it with --output.")
    if path is None:
        with suppress(UnsupportedOperation):
            check_not_an_input("The output", os.fstat(sys.stdout.fileno()), stream.inputs)
        return
    check_output(path, inputs=stream.inputs, overwrite=True)
    if has_content(path) and not (arguments.resume or arguments.overwrite):
        raise InputError(f"{path} exists. Finish it with --resume, or replace it with --overwrite.")


def _check_table_output(arguments: argparse.Namespace, path: Path | None, format: str) -> None:
    if path is None or without_compression(path.name) != path.name:
        raise InputError(
            f"{format} is written to a file of its own. Name it, as in --output tagged.{format}."
        )
    if arguments.resume:
        raise InputError(f"--resume cannot finish {format} files. Use --overwrite, or write .jsonl or .csv.")


def _format_for(path: Path | None, on_terminal: bool) -> str:
    if path is None:
        return "text" if on_terminal else "jsonl"
    if (suffix := suffix_of(path)) in (".xls", ".ods", ".tsv", ".zip"):
        raise InputError(f"mlner writes no {suffix} files. End the name in .csv, .xlsx, .jsonl or .html.")
    return FORMAT_BY_SUFFIX.get(suffix, "jsonl")


def _settings(arguments: argparse.Namespace, stream: PostStream, format: str, keep: Sequence[str]) -> Record:
    """All that shapes the output besides the posts, by the names that a message can use."""
    names = stream.options.names
    return {
        "version of mlner": mlner.__version__,
        # A manifest has the checksums of its model's files, so a model that was trained again differs.
        "--model": [zlib.crc32((folder.path / MANIFEST).read_bytes()) for folder in stream.tagger.folders],
        "--min-score": stream.options.min_score,
        "--names": zlib.crc32(repr(names.rows if names else {}).encode()),
        "--rules": arguments.rules,
        "--format": format,
        "--keep": [keep, arguments.keep_all],
    }
