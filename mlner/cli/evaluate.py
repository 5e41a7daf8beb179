"""`mlner evaluate`."""

import argparse
import json
import logging
from pathlib import Path
from typing import Any

from mlner.cli.flags import add_shared, assignments, given, print_result
from mlner.errors import InputError, option
from mlner.evaluation.scoring.api import evaluate
from mlner.evaluation.scoring.comparison import compare
from mlner.evaluation.scoring.matching import MODES, TASK_MODES
from mlner.evaluation.scoring.report import Report
from mlner.files import check_output
from mlner.formats.corpus import read_corpus

FLAGS = {"start": "--from"}
logger = logging.getLogger(__name__)
_WITH_FOLDS = ("language", "preset", "start", "epochs")
_WITHOUT_FOLDS = ("model", "submission", "against", "train", "min_score")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, "data", "--tag-names", "--label-map", "--types", "--min-score", "--seed")
    scored = parser.add_mutually_exclusive_group()
    add_shared(scored, "--model", default=None)
    scored.add_argument("--submission", action="append", metavar="FILE", help="predictions for a gold file")
    parser.add_argument("--against", metavar="OTHER", help="a model or submission, for a paired bootstrap")
    parser.add_argument("--task", choices=TASK_MODES, help="use a shared task's own measure")
    parser.add_argument("--mode", choices=MODES, help="how invalid submitted tags are read (default: strict)")
    parser.add_argument("--train", action="append", metavar="FILE", help="for recall on unseen names")

    output = parser.add_argument_group("output")
    output.add_argument("--errors", action="store_true", help="also print every error in context")
    output.add_argument("--html", type=Path, metavar="FILE", help="also write a searchable report")
    add_shared(output, "--json", "--overwrite", "--quiet")

    folds = parser.add_argument_group("cross-validation (needs mlner[train])")
    folds.add_argument("--folds", type=int, metavar="K", help="train and score K models on the files")
    folds.add_argument("--preset", help="as for mlner train")
    add_shared(folds, "--language", "--from", "--epochs")


def run(arguments: argparse.Namespace) -> None:
    if arguments.html:
        inputs = [*arguments.data, *(arguments.submission or ()), *(arguments.train or ()), arguments.against]
        check_output(arguments.html, inputs=filter(None, inputs), overwrite=arguments.overwrite)
    choices = given(arguments, "types", "task", "mode", "seed")
    choices["label_map"] = assignments(arguments.label_map, "--label-map", "PERSON=PER,PLACE=LOC")
    report, result = (_evaluate if arguments.folds is None else _cross_validate)(arguments, choices)
    if arguments.json and arguments.errors:
        print(json.dumps(result.to_dict() | {"mistakes": [m.to_dict() for m in report.mistakes]}, indent=1))
    else:
        print_result(result, arguments)
        for mistake in report.mistakes if arguments.errors else ():
            print(f"\n{mistake.document.origin}: {mistake}")
    if arguments.html:
        report.save_html(arguments.html, overwrite=arguments.overwrite)
        logger.info("Wrote %s.", arguments.html)


def _evaluate(arguments: argparse.Namespace, choices: dict[str, Any]) -> tuple[Report, Any]:
    for name in given(arguments, *_WITH_FOLDS):
        raise InputError(f"{option(name)} is for cross-validation. Add --folds, or name a --model.")
    gold = read_corpus(arguments.data, tag_names=arguments.tag_names)
    choices = choices | {
        "train": arguments.train and read_corpus(arguments.train, tag_names=arguments.tag_names)
    }
    report = evaluate(gold, **given(arguments, "model", "submission", "min_score"), **choices)
    if (other := arguments.against) is None:
        return report, report
    rival = (
        {"submission": other} if Path(other).is_file() else {"model": other, **given(arguments, "min_score")}
    )
    return report, compare(report, evaluate(gold, **rival, **choices), **given(arguments, "seed"))


def _cross_validate(arguments: argparse.Namespace, choices: dict[str, Any]) -> tuple[Report, Any]:
    from mlner.training.cross_validation import cross_validate

    for name in given(arguments, *_WITHOUT_FOLDS):
        raise InputError(f"--folds trains its own models. Leave out {option(name)}.")
    if arguments.language is None:
        raise InputError("--folds trains models, and needs their language. Add --language, such as hi-en.")
    data = read_corpus(arguments.data, tag_names=arguments.tag_names)
    training = given(arguments, "folds", *_WITH_FOLDS)
    result = cross_validate(data, progress=not arguments.quiet, **training, **choices)
    return result.pooled, result
