"""`mlner convert`: labelled files to another format."""

import argparse
import logging
import sys
from typing import Any

from mlner.cli.flags import add_shared, given, output_path
from mlner.files import encode
from mlner.formats.corpus import corpus_text, read_corpus, write_corpus
from mlner.formats.recognition import FORMATS
from mlner.tags import SCHEMES

FLAGS = {"format": "--to"}
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, "data", "--tag-names", "--output", "--overwrite", "--quiet")
    formats: dict[str, Any] = {"type": str.lower, "choices": FORMATS}
    parser.add_argument("--to", **formats, help="(default: by the output's name; jsonl on standard output)")
    parser.add_argument("--from", dest="source", **formats, help="(default: recognised from the content)")
    parser.add_argument("--scheme", default="BIO", help=f"the tags: {', '.join(SCHEMES)} (default: BIO)")


def run(arguments: argparse.Namespace) -> None:
    documents = read_corpus(arguments.data, format=arguments.source, tag_names=arguments.tag_names)
    if (path := output_path(arguments)) is None:
        sys.stdout.buffer.write(encode(corpus_text(documents, arguments.to or "jsonl", arguments.scheme)))
        return
    options = given(arguments, "scheme", "overwrite")
    paths = write_corpus(documents, path, format=arguments.to, inputs=arguments.data, **options)
    entities = sum(len(document.entities) for document in documents)
    written = " and ".join(map(str, paths))
    logger.info("Read %d posts with %d entities, and wrote %s.", len(documents), entities, written)
