"""The flags that several commands share, so that they work alike in all."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mlner.errors import InputError
from mlner.files import expanded


def comma_separated(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


_LIST: dict[str, Any] = {"action": "extend", "type": comma_separated}
_SHARED: dict[str, tuple[list[str], dict[str, Any]]] = {
    "data": ([], {"nargs": "+", "metavar": "FILE", "help": "labelled files, in any format that mlner reads"}),
    "--model": (["-m"], {"default": "auto", "help": "auto (default), a pair such as hi-en, or a folder"}),
    "--output": (["-o"], {"metavar": "PATH", "help": "the file to write (default, or -: standard output)"}),
    "--overwrite": ([], {"action": "store_true", "help": "replace an output that exists"}),
    "--quiet": (["-q"], {"action": "store_true", "help": "report only warnings and errors"}),
    "--json": ([], {"action": "store_true", "help": "print JSON"}),
    "--min-score": ([], {"type": float, "metavar": "P", "help": "leave out entities that score lower"}),
    "--types": (["--type"], _LIST | {"metavar": "TYPE,...", "help": "only these, such as PER,ORG"}),
    "--label-map": (["--label"], _LIST | {"metavar": "OLD=NEW,...", "help": "rename labels; O drops one"}),
    "--tag-names": ([], _LIST | {"metavar": "TAG,...", "help": "the names of integer tags: O,B-PER,I-PER"}),
    "--language": ([], {"metavar": "PAIR", "help": "such as hi-en; any other name works too"}),
    "--from": ([], {"dest": "start", "metavar": "MODEL", "help": "a pair, a folder or none (default: base)"}),
    "--epochs": ([], {"type": int, "metavar": "N", "help": "the maximum number of passes over the data"}),
    "--seed": ([], {"type": int, "metavar": "N", "help": "the random seed (default: 0)"}),
}


def add_shared(parser: argparse._ActionsContainer, *flags: str, **changes: Any) -> None:
    for flag in flags:
        aliases, settings = _SHARED[flag]
        parser.add_argument(flag, *aliases, **settings | changes)


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that the user set, as keywords."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def assignments(items: Iterable[str] | None, flag: str, example: str) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for item in items or ():
        name, _, value = map(str.strip, item.partition("="))
        if not name or not value or mapping.setdefault(name, value) != value:
            raise InputError(f"{flag} cannot use {item!r}. Give each name once, as in {example}.")
    return mapping


def output_path(arguments: argparse.Namespace) -> Path | None:
    """None for standard output."""
    return None if arguments.output in (None, "-") else expanded(arguments.output)


def print_result(result: Any, arguments: argparse.Namespace) -> None:
    print(json.dumps(result.to_dict(), indent=1) if arguments.json else result)
