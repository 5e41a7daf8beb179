"""`mlner audit`."""

import argparse
import json
import sys
from pathlib import Path

from mlner.errors import needs_extra
from mlner.evaluation.audit.api import audit
from mlner.pipeline.tagger import AUTO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=AUTO, help="auto (the default), a pair or a model folder")
    parser.add_argument(
        "--groups", metavar="FILE", help="your own names: a CSV file with the columns name and group"
    )
    parser.add_argument(
        "--templates", type=Path, metavar="FILE", help="your own sentences: one a line, each with {name}"
    )
    parser.add_argument(
        "--language", metavar="PAIR", help="whose built-in templates to use (default: the model's)"
    )
    parser.add_argument("--label", default="PER", help="the label that the names should get (default: PER)")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--heat-map", type=Path, metavar="FILE", help="write a .png, .svg or .pdf (needs mlner[plot])"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the heat map if it exists")


def run(arguments: argparse.Namespace) -> None:
    if arguments.heat_map:
        with needs_extra("plot", "A heat map"):
            from mlner.evaluation.audit.heat_map import check_path
        inputs = filter(None, (arguments.groups, arguments.templates))
        check_path(arguments.heat_map, inputs=inputs, overwrite=arguments.overwrite)
    report = audit(
        arguments.model,
        groups=arguments.groups,
        templates=arguments.templates,
        language=arguments.language,
        label=arguments.label,
    )
    print(json.dumps(report.to_dict(), indent=1) if arguments.json else report)
    if arguments.heat_map:
        report.plot(arguments.heat_map, overwrite=arguments.overwrite)
        print(f"Wrote {arguments.heat_map}.", file=sys.stderr)
