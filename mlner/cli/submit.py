"""`mlner submit`: a shared task's test files to its submission."""

import argparse
import sys
from collections.abc import Sequence

from mlner.errors import InputError
from mlner.pairs import known_pairs, pair_name
from mlner.pipeline.tagger import AUTO
from mlner.submission import TASKS, submit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", type=str.lower, choices=TASKS)
    parser.add_argument("tests", nargs="+", metavar="TEST", help="the test file; for iecsil, one a language")
    parser.add_argument(
        "-m",
        "--model",
        action="append",
        default=[],
        help="a pair or a model folder (default: auto). For iecsil's languages: 'models/{language}', "
        "or LANGUAGE=MODEL once for each",
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="the submission: results.zip for gluecos, a folder for several iecsil files",
    )
    parser.add_argument(
        "--label",
        action="append",
        default=[],
        metavar="TYPE=TASK_TYPE",
        help="write one of the model's types as one of the task's, such as WORK=things",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the output if it exists")


def run(arguments: argparse.Namespace) -> None:
    submissions = submit(
        arguments.task,
        arguments.tests,
        output=arguments.output,
        model=_models(arguments.model),
        labels=_assignments(arguments.label, "--label", "TYPE=TASK_TYPE"),
        overwrite=arguments.overwrite,
    )
    for submission in submissions:
        print(f"Wrote {submission}.", file=sys.stderr)


def _models(values: Sequence[str]) -> str | dict[str, str]:
    if not values:
        return AUTO
    # A folder's name may hold "=" too, as in runs/seed=1.
    language, assigned, _ = values[0].partition("=")
    if len(values) == 1 and not (assigned and pair_name(language) in known_pairs()):
        return values[0]
    return _assignments(values, "--model", "LANGUAGE=MODEL")


def _assignments(values: Sequence[str], option: str, form: str) -> dict[str, str]:
    assignments: dict[str, str] = {}
    for value in values:
        name, _, target = value.partition("=")
        if not name or not target:
            raise InputError(f"{option} {value} is not of the form {form}. Write each one that way.")
        if assignments.setdefault(name, target) != target:
            raise InputError(f"{option} gives {name} twice. Keep one of them.")
    return assignments
