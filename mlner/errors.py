"""The errors that a user can mend. Each message gives the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager


class MlnerError(Exception):
    """The command line prints these as one line, with no traceback."""


class InputError(MlnerError, ValueError):
    """A file, record or option that cannot be used as it is."""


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
