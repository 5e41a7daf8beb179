"""`mlner check`."""

import argparse
import json

from mlner.evaluation.check.api import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="FILE", help="labelled files, each of them a split")
    parser.add_argument(
        "--limit", type=int, default=20, metavar="N", help="findings to list of each kind (default: 20)"
    )
    parser.add_argument("--all", dest="limit", action="store_const", const=None, help="list every finding")
    parser.add_argument("--json", action="store_true", help="print JSON, with every finding")


def run(arguments: argparse.Namespace) -> None:
    report = check(arguments.data, limit=arguments.limit)
    print(json.dumps(report.to_dict(), indent=1) if arguments.json else report)
