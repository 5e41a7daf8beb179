"""The `mlner` command. Each module here is one command, with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import mlner
from mlner.errors import MlnerError

COMMANDS = {
    "predict": "find the entities in posts",
    "count": "list the most mentioned entities",
    "train": "train a model on labelled posts",
    "evaluate": "score a model or a submission against gold labels",
    "audit": "measure recall on groups of names",
    "check": "look for mistakes in labelled files",
    "convert": "write a labelled file in another format",
    "submit": "write a shared-task submission",
    "rebuild": "train the shipped models again from a data folder",
}
_FAILED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else list(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe a code page that has no Indic letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = argparse.ArgumentParser(prog="mlner", description=mlner.__doc__)
    parser.add_argument("--version", action="version", version=f"mlner {mlner.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(
                name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
            )
            # Only the chosen command is imported, to keep start-up short.
            if argv[:1] == [name]:
                module = import_module(f"mlner.cli.{name}")
                module.add_arguments(command)
                command.set_defaults(run=module.run)
        arguments = parser.parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = arguments.run(arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MlnerError as error:
        print(f"mlner: {error}", file=sys.stderr)
    except OSError as error:
        print(
            f"mlner: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}",
            file=sys.stderr,
        )
    return _FAILED


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"mlner: {message}", file=sys.stderr)
