"""The `mlner` command. Each command is a module with `add_arguments(parser)` and `run(arguments)`.

A module's `FLAGS` gives the flag for each library keyword that has another name.
"""

import argparse
import contextvars
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import mlner
from mlner.errors import MlnerError, command_flags
from mlner.highlight import printable

COMMANDS = {
    "predict": "find the entities in posts",
    "count": "list the most mentioned entities",
    "select": "choose the posts that are most worth labelling",
    "train": "train a model on labelled posts",
    "evaluate": "score a model or a submission against gold labels",
    "audit": "measure recall on groups of names",
    "check": "look for mistakes in labelled files",
    "convert": "write a labelled file in another format",
    "submit": "write a shared-task submission",
    "rebuild": "train the shipped models again from a data folder",
}
_FAILED, INTERRUPTED, _PIPE_CLOSED = 2, 130, 141
logger = logging.getLogger("mlner")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"mlner: {printable(record.getMessage())}"


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else list(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe a code page that has no Indic letters.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    parser = argparse.ArgumentParser(prog="mlner", description=mlner.__doc__)
    parser.add_argument("--version", action="version", version=f"mlner {mlner.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logger.addHandler(handler)
    try:
        for name, summary in COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
            # Only the chosen command is imported, to keep start-up short.
            if argv[:1] == [name]:
                module = import_module(f"mlner.cli.{name}")
                module.add_arguments(command)
        arguments = parser.parse_args(argv)
        logger.setLevel(logging.WARNING if getattr(arguments, "quiet", False) else logging.INFO)
        context = contextvars.copy_context()
        context.run(command_flags.set, getattr(module, "FLAGS", {}))
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: logger.warning(message)
            status = context.run(module.run, arguments) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # Python flushes standard output again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except MlnerError as error:
        logger.error(error)
    except MemoryError:
        logger.error(
            "Memory ran out. Close other programs, or use less data, fewer workers or a smaller model."
        )
    except OSError as error:
        logger.error(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    finally:
        logger.removeHandler(handler)
    return _FAILED
