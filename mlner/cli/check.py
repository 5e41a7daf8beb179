"""`mlner check`."""

import argparse

from mlner.cli.flags import add_shared, print_result
from mlner.evaluation.check.api import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared(parser, "data", "--tag-names", "--json")
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="findings of each kind (20)")
    parser.add_argument("--all", dest="limit", action="store_const", const=None, help="list every finding")


def run(arguments: argparse.Namespace) -> None:
    print_result(check(arguments.data, limit=arguments.limit, tag_names=arguments.tag_names), arguments)
