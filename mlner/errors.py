"""The errors that a user can fix, and the wording that they share. Each gives the cause and the next step."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

# Set while a command runs: its flags that are not named after their keywords.
command_flags: ContextVar[Mapping[str, str] | None] = ContextVar("command_flags", default=None)


class Origin(NamedTuple):
    """Where a post was read. It prints as `file:line`."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class MlnerError(Exception):
    """The base of mlner's errors. The command prints them as one line, with no traceback."""


class InputError(MlnerError, ValueError):
    """An invalid file, record or option."""


class ModelError(MlnerError, ValueError):
    """A model that is unknown, damaged or too new."""


class MissingExtraError(MlnerError, ImportError):
    """An optional part of mlner that is not installed."""


class DataWarning(UserWarning):
    """Something in the data was repaired or set aside. Raised once, with a count."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which comes with mlner[{extra}]. "
            f'In a clone of mlner, run: pip install ".[{extra}]"'
        ) from None


@contextmanager
def writing_to(place: object) -> Iterator[None]:
    """Turn a failed write inside the block, as on a full disk, into an error that says where it was."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {place}: {error.strerror or error}. Fix that, then run again."
        ) from None


def option(keyword: str, value: object = None) -> str:
    """An option as the user writes it: `overwrite=True` in Python, and `--overwrite` in a command."""
    flags = command_flags.get()
    if flags is None:
        return f"{keyword}=" if value is None else f"{keyword}={value!r}"
    flag = flags.get(keyword, f"--{keyword.replace('_', '-')}")
    if isinstance(value, Mapping):
        value = [f"{old}={new}" for old, new in value.items()]
    if isinstance(value, list):
        value = ",".join(value)
    if value is False:
        return flag.replace("--", "--no-", 1)
    return flag if value is None or value is True else f"{flag} {value}"


def check_minimum(keyword: str, value: int, minimum: int) -> None:
    if value < minimum:
        raise InputError(f"{option(keyword, value)} is invalid. Use {minimum} or more.")


def choose(kind: str, name: str, choices: Collection[str]) -> str:
    """The one of `choices` that `name` spells, in any letter case."""
    for choice in choices:
        if choice.lower() == name.lower().replace("_", "-"):
            return choice
    raise InputError(f"Unknown {kind} {name!r}. Use one of: {', '.join(choices)}.")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def excerpt(text: str, limit: int = 50) -> str:
    """The start of a user's text, quoted for a message."""
    return repr(text if len(text) <= limit else f"{text[:limit]}…")
