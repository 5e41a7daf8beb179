"""`mlner train`."""

import argparse
import logging
from typing import get_args

from mlner.cli.flags import add_shared, given
from mlner.formats.corpus import read_corpus
from mlner.model.architecture import Characters, Recurrence
from mlner.training.api import train
from mlner.training.presets import PRESETS

FLAGS = {"start": "--from"}
logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, "--language", required=True)
    add_shared(parser, "--output", required=True, help="the model folder to make")
    add_shared(parser, "data", "--tag-names", "--from", "--seed", "--epochs", "--overwrite", "--quiet")
    parser.add_argument("--dev", action="append", metavar="FILE", help="(default: a split of the data)")
    parser.add_argument("--preset", choices=PRESETS)
    parser.add_argument("--patience", type=int, metavar="N", help="stop after this many epochs with no gain")
    parser.add_argument(
        "--keep-types", action="store_true", help="keep the starting model's types beside yours"
    )
    parser.add_argument("--ensemble", type=int, metavar="N", help="train N seeds and save them as one model")
    shape = parser.add_argument_group("the architecture (another one starts from random weights)")
    shape.add_argument("--characters", choices=get_args(Characters))
    shape.add_argument("--recurrence", choices=get_args(Recurrence))
    for switch in ("--word-cnn", "--crf", "--hashed-features", "--pretrained"):
        shape.add_argument(switch, action=argparse.BooleanOptionalAction)


def run(arguments: argparse.Namespace) -> None:
    # An option that is left out takes the preset's value.
    options = given(arguments, *vars(arguments))
    if tag_names := options.pop("tag_names", None):
        for name in given(arguments, "data", "dev"):
            options[name] = read_corpus(options[name], tag_names=tag_names)
    result = train(progress=not options.pop("quiet"), **options)
    logger.info("Saved %s: dev F1 %.1f.", result.output, result.dev_f1)
