"""`mlner evaluate`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from mlner.errors import InputError
from mlner.evaluation.scoring.api import evaluate
from mlner.evaluation.scoring.comparison import compare
from mlner.evaluation.scoring.matching import MODES, TASK_MODES
from mlner.evaluation.scoring.report import Report
from mlner.files.corpus_file import check_output
from mlner.formats.corpus import read_corpus

_WITH_FOLDS = ("language", "preset", "start", "epochs")
_WITHOUT_FOLDS = ("model", "submission", "against", "train", "min_score")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="+", metavar="FILE", help="the gold labels, in any format that mlner reads"
    )
    scored = parser.add_mutually_exclusive_group()
    scored.add_argument("--model", metavar="MODEL", help="auto (the default), a pair or a model folder")
    scored.add_argument(
        "--submission",
        action="append",
        metavar="FILE",
        help="score this file of predictions; repeat it to give one for each gold file",
    )
    parser.add_argument(
        "--against", metavar="OTHER", help="a second model or submission, for a paired bootstrap"
    )
    parser.add_argument(
        "--label-map",
        action="append",
        metavar="OLD=NEW,...",
        help="such as PERSON=PER,DATE=O; O drops a label",
    )
    parser.add_argument("--types", action="append", metavar="TYPE,...", help="score only these")
    parser.add_argument("--task", choices=TASK_MODES, help="use a shared task's own measure")
    parser.add_argument(
        "--mode", choices=MODES, help="how a submission's broken tags are read (default: strict)"
    )
    parser.add_argument(
        "--train", action="append", metavar="FILE", help="the training data, for recall on unseen names"
    )
    parser.add_argument("--min-score", type=float, metavar="P", help="drop predictions with a lower score")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the bootstrap and the folds")

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--errors", action="store_true", help="also print every error in context")
    output.add_argument("--html", type=Path, metavar="FILE", help="also write a searchable report")
    output.add_argument("--overwrite", action="store_true", help="replace the HTML file if it exists")

    folds = parser.add_argument_group("cross-validation (needs mlner[train])")
    folds.add_argument("--folds", type=int, metavar="K", help="train and score K models on the files")
    folds.add_argument("--language", metavar="PAIR", help="as for mlner train")
    folds.add_argument("--preset", help="as for mlner train")
    folds.add_argument("--from", dest="start", metavar="MODEL", help="as for mlner train")
    folds.add_argument("--epochs", type=int, metavar="N", help="as for mlner train")


def run(arguments: argparse.Namespace) -> None:
    _check_combination(arguments)
    if arguments.html:
        inputs = [*arguments.data, *(arguments.submission or ()), *(arguments.train or ()), arguments.against]
        check_output(arguments.html, inputs=filter(None, inputs), overwrite=arguments.overwrite)
    choices = {
        "label_map": _label_map(_items(arguments.label_map)),
        "types": _items(arguments.types) or None,
        **_given(arguments, "task", "mode", "seed"),
    }
    report, result = (_evaluate if arguments.folds is None else _cross_validate)(arguments, choices)
    if arguments.json:
        mistakes = (
            {"mistakes": [mistake.to_dict() for mistake in report.mistakes]} if arguments.errors else {}
        )
        print(json.dumps(result.to_dict() | mistakes, indent=1))
    else:
        print(result)
        for mistake in report.mistakes if arguments.errors else ():
            print(f"\n{mistake.document.origin}: {mistake}")
    if arguments.html:
        report.save_html(arguments.html, overwrite=arguments.overwrite)
        print(f"Wrote {arguments.html}.", file=sys.stderr)


def _evaluate(arguments: argparse.Namespace, choices: dict[str, Any]) -> tuple[Report, Any]:
    gold = read_corpus(arguments.data)
    choices = choices | {"train": arguments.train and read_corpus(arguments.train)}
    report = evaluate(gold, **_given(arguments, "model", "submission", "min_score"), **choices)
    if (other := arguments.against) is None:
        return report, report
    if Path(other).is_file():
        second = evaluate(gold, submission=other, **choices)
    else:
        second = evaluate(gold, model=other, **_given(arguments, "min_score"), **choices)
    return report, compare(report, second, seed=arguments.seed)


def _cross_validate(arguments: argparse.Namespace, choices: dict[str, Any]) -> tuple[Report, Any]:
    from mlner.training.cross_validation import cross_validate

    result = cross_validate(arguments.data, **_given(arguments, "folds", *_WITH_FOLDS), **choices)
    return result.pooled, result


def _check_combination(arguments: argparse.Namespace) -> None:
    def option(name: str) -> str:
        return "--from" if name == "start" else f"--{name.replace('_', '-')}"

    if arguments.folds is None:
        for name in _given(arguments, *_WITH_FOLDS):
            raise InputError(
                f"{option(name)} is for cross-validation. Add --folds, or name a model with --model."
            )
        return
    for name in _given(arguments, *_WITHOUT_FOLDS):
        raise InputError(f"--folds trains its own models. Leave out {option(name)}.")
    if arguments.language is None:
        raise InputError("--folds trains models, and needs their language. Add --language, such as hi-en.")


def _given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _items(options: list[str] | None) -> list[str]:
    return [item.strip() for option in options or () for item in option.split(",") if item.strip()]


def _label_map(items: list[str]) -> dict[str, str]:
    label_map: dict[str, str] = {}
    for item in items:
        old, _, new = map(str.strip, item.partition("="))
        if not old or not new or label_map.setdefault(old, new) != new:
            raise InputError(
                f"--label-map cannot use {item!r}. Give each label once, as in PERSON=PER,PLACE=LOC."
            )
    return label_map
