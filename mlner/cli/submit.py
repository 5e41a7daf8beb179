"""`mlner submit`: a shared task's test files to its submission."""

import argparse
import logging
from collections.abc import Sequence

from mlner.cli.flags import add_shared, assignments, given
from mlner.pairs import known_pairs, pair_name
from mlner.pipeline.tagger import AUTO
from mlner.submission import TASKS, submit

FLAGS = {"labels": "--label-map"}
logger = logging.getLogger(__name__)
_MODEL_HELP = "a pair or a folder (default: auto). For iecsil: 'models/{language}', or each LANGUAGE=MODEL"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", type=str.lower, choices=TASKS)
    parser.add_argument("tests", nargs="+", metavar="TEST", help="the test file; for iecsil, one a language")
    add_shared(parser, "--model", action="append", default=None, help=_MODEL_HELP)
    add_shared(parser, "--output", required=True, help="results.zip for gluecos; a folder for several files")
    add_shared(parser, "--label-map", "--overwrite", "--quiet")


def run(arguments: argparse.Namespace) -> None:
    labels = assignments(arguments.label_map, "--label-map", "WORK=things")
    model, options = _models(arguments.model or [AUTO]), given(arguments, "output", "overwrite")
    for submission in submit(arguments.task, arguments.tests, model=model, labels=labels, **options):
        logger.info("Wrote %s.", submission)


def _models(values: Sequence[str]) -> str | dict[str, str]:
    # A folder's name may hold "=" too, as in runs/seed=1.
    language, assigned, _ = values[0].partition("=")
    if len(values) == 1 and not (assigned and pair_name(language) in known_pairs()):
        return values[0]
    return assignments(values, "--model", "hi=models/hi")
