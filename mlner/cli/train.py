"""`mlner train`."""

import argparse
import sys
from typing import get_args

from mlner.model.architecture import Characters, Recurrence
from mlner.training.api import train
from mlner.training.presets import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # An option that is left out takes the preset's value.
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "data", nargs="+", metavar="FILE", help="labelled posts, in any format that mlner reads"
    )
    parser.add_argument(
        "--language", required=True, metavar="PAIR", help="such as hi-en; any other name works too"
    )
    parser.add_argument("--output", required=True, metavar="DIR", help="the model folder to make")
    parser.add_argument(
        "--dev", action="append", metavar="FILE", help="for early stopping (default: split one off)"
    )
    parser.add_argument("--preset", choices=PRESETS)
    parser.add_argument(
        "--from", dest="start", metavar="MODEL", help="a pair, a folder or none (default: base)"
    )
    parser.add_argument("--seed", type=int, metavar="N")
    parser.add_argument("--epochs", type=int, metavar="N", help="the most passes over the data")
    parser.add_argument("--patience", type=int, metavar="N", help="stop after this many epochs with no gain")
    parser.add_argument("--overwrite", action="store_true", help="replace a model that is already in DIR")
    parser.add_argument("--quiet", dest="progress", action="store_false", help="show no progress bar")

    shape = parser.add_argument_group("the network's shape (with any change, training starts from nothing)")
    shape.add_argument("--characters", choices=get_args(Characters))
    shape.add_argument("--recurrence", choices=get_args(Recurrence))
    for switch in ("--word-cnn", "--crf", "--hashed-features", "--pretrained"):
        shape.add_argument(switch, action=argparse.BooleanOptionalAction)


def run(arguments: argparse.Namespace) -> None:
    result = train(**{name: value for name, value in vars(arguments).items() if name != "run"})
    print(f"Saved {result.output}: dev F1 {result.history.best_f1:.1f}.", file=sys.stderr)
