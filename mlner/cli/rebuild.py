"""`mlner rebuild`."""

import argparse
import logging
from pathlib import Path

from mlner.cli.flags import add_shared, given
from mlner.errors import needs_extra

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="the data folder, as in docs/models.md")
    add_shared(parser, "--output", type=Path, required=True, help="the folder for base/ and each pair")
    add_shared(parser, "--overwrite", "--quiet")
    parser.add_argument("--without", nargs="+", default=[], metavar="SOURCE", help="sources to leave out")


def run(arguments: argparse.Namespace) -> None:
    with needs_extra("rebuild", "Rebuilding the models"):
        from mlner.training.shipped.rebuild import rebuild
    for step in rebuild(arguments.data, arguments.output, **given(arguments, "without", "overwrite")):
        logger.info("Building %s", step)
