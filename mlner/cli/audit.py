"""`mlner audit`."""

import argparse
import logging
from pathlib import Path

from mlner.cli.flags import add_shared, given, print_result
from mlner.evaluation.audit.api import audit

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, "--model", "--json", "--overwrite", "--quiet")
    add_shared(parser, "--language", help="whose built-in templates to use (default: the model's)")
    parser.add_argument("--groups", metavar="FILE", help="your own names: CSV with a name and a group column")
    parser.add_argument("--templates", type=Path, metavar="FILE", help="your own sentences, each with {name}")
    parser.add_argument("--label", help="the label that the names should get (default: PER)")
    parser.add_argument("--heat-map", metavar="FILE", help="write a .png, .svg or .pdf (needs mlner[plot])")


def run(arguments: argparse.Namespace) -> None:
    files = given(arguments, "groups", "templates")
    if arguments.heat_map:
        from mlner.output.plotting import check_image_path

        check_image_path(arguments.heat_map, inputs=files.values(), overwrite=arguments.overwrite)
    report = audit(arguments.model, **files, **given(arguments, "language", "label"))
    print_result(report, arguments)
    if arguments.heat_map:
        report.plot(arguments.heat_map, overwrite=arguments.overwrite)
        logger.info("Wrote %s.", arguments.heat_map)
