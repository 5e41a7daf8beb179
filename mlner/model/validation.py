"""A user's model is tried when it is loaded, so that no fault in it waits for some later post."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from mlner.errors import ModelError, excerpt
from mlner.model.folder import TABLES, ModelFolder
from mlner.model.manifest import REMEDY
from mlner.model.seen_names import read_seen_names
from mlner.model.sequence_model import SequenceModel

# A word for each way that a word's features are made.
_PROBE = ("Pune", "में", "#NaviMumbai", "@a_b", "12:30", "https://example.com", "😀", "!")
_MAX_CAUSE_LENGTH = 120


@contextmanager
def reporting_damage(folder: ModelFolder) -> Iterator[None]:
    """Raise ModelError for whatever the folder's data makes a library raise. Those share no base class."""
    try:
        yield
    except (ModelError, OSError, ImportError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {excerpt(str(error), _MAX_CAUSE_LENGTH)}"
        raise ModelError(f"{folder.path} has invalid settings or files ({cause}). {REMEDY}") from error


def check_model(folder: ModelFolder, model: SequenceModel) -> None:
    """Check the files that tagging does not read, and that the model gives each tag a finite score."""
    # The tables are large, and were checked as they were loaded.
    for name in folder.settings["files"].keys() - {TABLES}:
        folder.read(name)
    read_seen_names([folder])
    (scores,) = model.emissions([[_PROBE]])
    if scores.shape != (len(_PROBE), 1, 2 * len(model.labels) + 1):
        raise ModelError(f"{folder.path} has weights that do not fit its labels. {REMEDY}")
    if not np.isfinite(scores).all():
        raise ModelError(f"{folder.path} has weights that are not finite numbers. {REMEDY}")
