"""`mlner rebuild`."""

import argparse
import sys
from pathlib import Path

from mlner.errors import needs_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="the data folder, laid out as docs/models.md says"
    )
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="gets base/ and a folder a pair"
    )
    parser.add_argument("--without", nargs="+", default=[], metavar="SOURCE", help="sources to leave out")
    parser.add_argument("--overwrite", action="store_true", help="replace the models that are in DIR")


def run(arguments: argparse.Namespace) -> None:
    with needs_extra("rebuild", "Rebuilding the models"):
        from mlner.training.shipped.rebuild import rebuild
    for step in rebuild(
        arguments.data, arguments.output, without=arguments.without, overwrite=arguments.overwrite
    ):
        print(f"Building {step}", file=sys.stderr)
