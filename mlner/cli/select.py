"""`mlner select`: the posts that are most worth labelling next."""

import argparse
import logging
import sys
from collections.abc import Iterator

from mlner.cli.flags import add_shared, output_path
from mlner.cli.post_stream import PostStream, add_input_arguments
from mlner.document import Document
from mlner.errors import counted
from mlner.files import check_output, encode
from mlner.formats.corpus import corpus_text, write_corpus
from mlner.formats.recognition import FORMATS, format_for
from mlner.pipeline.batching import batches
from mlner.training.selection import DEFAULT_COUNT, select

FLAGS = {"format": "--input-format"}
_DEFAULT_FORMAT = "label-studio"
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, workers=False)
    group = parser.add_argument_group("selection")
    group.add_argument(
        "--count",
        "-n",
        type=int,
        default=DEFAULT_COUNT,
        metavar="N",
        help="posts to choose (default: %(default)s)",
    )
    group.add_argument("--exclude", action="append", metavar="FILE", help="posts that are labelled already")
    group = parser.add_argument_group("output")
    add_shared(group, "--output", "--overwrite", "--quiet")
    default = "(default: by the output's name, or else label-studio)"
    group.add_argument("--to", type=str.lower, choices=FORMATS, help=default)


def run(arguments: argparse.Namespace) -> int:
    with PostStream(arguments) as stream:
        path, inputs = output_path(arguments), [*stream.inputs, *(arguments.exclude or ())]
        format = arguments.to or (format_for(path, _DEFAULT_FORMAT) if path else _DEFAULT_FORMAT)
        if path:
            check_output(path, inputs=inputs, overwrite=arguments.overwrite)
        chosen = select(
            _counted(stream),
            arguments.count,
            model=stream.tagger,
            exclude=arguments.exclude,
            **vars(stream.options),
        )
        if path is None:
            sys.stdout.buffer.write(encode(corpus_text(chosen, format)))
        elif chosen:
            write_corpus(chosen, path, format=format, overwrite=arguments.overwrite)
        stream.entities = sum(len(post.entities) for post in chosen)
        status = stream.report()
        logger.info("Chose %d of %s.", len(chosen), counted(stream.posts, "post"))
        if path and not chosen:
            logger.warning("%s was not written, as there is no post to label.", path)
        return status


def _counted(stream: PostStream) -> Iterator[Document]:
    for batch in batches(stream.read(())):
        yield from batch
        stream.advance(batch)
