"""`mlner convert`: labelled files to another format."""

import argparse
import sys

from mlner.files.corpus_file import encode
from mlner.formats.corpus import FORMATS, corpus_text, read_corpus, write_corpus
from mlner.formats.schemes import SCHEMES, scheme_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="labelled files, gzipped or not")
    parser.add_argument("-o", "--output", metavar="FILE", help="the file to write (default: standard output)")
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by the output's name; jsonl on standard output)",
    )
    parser.add_argument(
        "--from",
        dest="source_format",
        type=str.lower,
        choices=FORMATS,
        metavar="FORMAT",
        help="the input's format (default: recognised from its content)",
    )
    parser.add_argument(
        "--scheme", default="BIO", help=f"the tags to write: {', '.join(SCHEMES)} (default: BIO)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")


def run(arguments: argparse.Namespace) -> None:
    scheme = scheme_name(arguments.scheme)
    documents = read_corpus(arguments.files, format=arguments.source_format)
    if arguments.output is None:
        sys.stdout.buffer.write(encode(corpus_text(documents, arguments.to or "jsonl", scheme)))
        return
    paths = write_corpus(
        documents,
        arguments.output,
        format=arguments.to,
        scheme=scheme,
        overwrite=arguments.overwrite,
        inputs=arguments.files,
    )
    entities = sum(len(document.entities) for document in documents)
    written = " and ".join(map(str, paths))
    print(f"Read {len(documents)} posts with {entities} entities, and wrote {written}.", file=sys.stderr)
