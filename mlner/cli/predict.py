"""`mlner predict`: posts in, entities out."""

import argparse
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from io import UnsupportedOperation
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import mlner
from mlner.cli.post_stream import PostStream, add_input_arguments
from mlner.document import Document
from mlner.errors import InputError
from mlner.files.tally import counted
from mlner.model.folder import MANIFEST
from mlner.output.output_file import OutputFile
from mlner.output.results import FORMAT_BY_SUFFIX, OUTPUT_FORMATS, ResultFormat
from mlner.pairs import languages_folder
from mlner.pipeline.batching import batches

Write = Callable[[bytes, Sequence[Document]], None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    group = parser.add_argument_group("output")
    group.add_argument("-o", "--output", metavar="FILE", help="the file to write (default: standard output)")
    group.add_argument(
        "--format",
        type=str.lower,
        choices=OUTPUT_FORMATS,
        help="(default: by the output's name; text on a terminal; otherwise jsonl)",
    )
    carried = group.add_mutually_exclusive_group()
    carried.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="FIELDS",
        help="input fields to carry through, such as created_at,user.screen_name",
    )
    carried.add_argument("--keep-all", action="store_true", help="carry every other input field through")
    existing = group.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="finish an output that was interrupted")
    existing.add_argument("--overwrite", action="store_true", help="replace the output if it exists")


def run(arguments: argparse.Namespace) -> int:
    stream = PostStream(arguments)
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    is_file = path is not None and (path.is_file() or not path.exists())
    _check_output(arguments, stream, path, is_file)
    on_terminal = path is None and sys.stdout.isatty()
    keep = list(dict.fromkeys(name.strip() for names in arguments.keep for name in names.split(",")))
    result_format = ResultFormat(
        arguments.format or _format_for(path, on_terminal),
        labels=_labels(stream),
        columns=keep,
        has_other_fields=arguments.keep_all,
        color=on_terminal and not os.environ.get("NO_COLOR"),
        for_spreadsheet=is_file,
    )
    posts = stream.read(None if arguments.keep_all else keep)
    first = list(islice(posts, 1))
    if arguments.keep_all and first:
        result_format.columns = list(first[0].fields or ())
    posts = chain(first, posts)

    with ExitStack() as opened:
        if path is None or not is_file:
            write = _writer(sys.stdout.buffer if path is None else opened.enter_context(path.open("wb")))
            write(result_format.header(), [])
            _tag(arguments, stream, posts, result_format, write, on_terminal=on_terminal)
            return stream.report()
        settings = _settings(arguments, stream, result_format.name, keep)
        output = opened.enter_context(closing(OutputFile(path, settings)))
        if arguments.resume:
            output.resume(posts)
        if output.posts_done and not arguments.quiet:
            stream.say(f"{path} has {counted(output.posts_done, 'post')} already; going on from there.")
        elif output.is_comparing and not arguments.quiet:
            stream.say(f"{path} has no record of its progress, so its posts are tagged again to check them.")
        if not output.posts_done:
            output.write(result_format.header(), [])
        _tag(arguments, stream, posts, result_format, output.write, on_terminal=False)
        output.finish()
        return stream.report(always=True)


def _tag(
    arguments: argparse.Namespace,
    stream: PostStream,
    posts: Iterator[Document],
    result_format: ResultFormat,
    write: Write,
    *,
    on_terminal: bool,
) -> None:
    tagged = stream.tagger.tag_batches(batches(posts, live=stream.live), stream.options, arguments.workers)
    unseen = list(result_format.columns) if arguments.keep else []
    try:
        with closing(tagged):
            for batch in tagged:
                write(result_format.render(batch), batch)
                stream.advance(batch, show=not on_terminal)
                unseen = [name for name in unseen if all((p.fields or {}).get(name) is None for p in batch)]
    except KeyboardInterrupt:
        stream.report(always=True)
        if arguments.output and not stream.live:
            stream.say("interrupted. Add --resume to the same command to go on.")
        raise
    if unseen and stream.posts:
        stream.say(f"no post has the field {' or '.join(map(repr, unseen))}. Check the names after --keep.")


def _labels(stream: PostStream) -> list[str]:
    labels = [*stream.tagger.labels, *stream.names.values()]
    if stream.options.rules:
        from mlner.rules.grammar import LABELS

        labels += LABELS
    return list(dict.fromkeys(labels))


def _writer(file: BinaryIO) -> Write:
    def write(content: bytes, _: Sequence[Document]) -> None:
        file.write(content)
        file.flush()

    return write


def _check_output(
    arguments: argparse.Namespace, stream: PostStream, path: Path | None, is_file: bool
) -> None:
    if arguments.resume and not is_file:
        raise InputError("--resume finishes a file. Name it with --output.")
    if path is None:
        with suppress(UnsupportedOperation):
            stream.check_not_an_input("The output", os.fstat(sys.stdout.fileno()))
    elif path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    elif path.is_file():
        stream.check_not_an_input(str(path), path.stat())
        if path.stat().st_size and not (arguments.resume or arguments.overwrite):
            raise InputError(f"{path} exists. Finish it with --resume, or replace it with --overwrite.")


def _format_for(path: Path | None, on_terminal: bool) -> str:
    if path is None:
        return "text" if on_terminal else "jsonl"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xlsx", ".xls", ".tsv", ".parquet"):
        raise InputError(f"mlner writes no {suffix} files. End the name in .csv, .jsonl, .conll or .html.")
    return FORMAT_BY_SUFFIX.get(suffix, "jsonl")


def _settings(
    arguments: argparse.Namespace, stream: PostStream, format: str, keep: list[str]
) -> dict[str, Any]:
    """All that shapes the output besides the posts, by the names that a message can use."""
    # A manifest has the checksums of its model's files, so a model that was trained again differs.
    own = Path(stream.tagger.source) / MANIFEST
    manifests = [own] if own.is_file() else sorted(languages_folder().glob(f"*/{MANIFEST}"))
    return {
        "version of mlner": mlner.__version__,
        "--model": [zlib.crc32(manifest.read_bytes()) for manifest in manifests],
        "--min-score": arguments.min_score,
        "--names": zlib.crc32(repr(stream.names).encode()),
        "--rules": arguments.rules,
        "--format": format,
        "--keep": [keep, arguments.keep_all],
    }
