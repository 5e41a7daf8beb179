"""The archive that the GLUECoS leaderboard takes."""

import io
import zipfile
import zlib
from pathlib import Path

from mlner.errors import InputError
from mlner.files import DataLog, FilePath, LoadedFile, expanded, load_text

PREDICTIONS = "Results/NER_EN_HI/test_predictions.txt"
OUTSIDE = "Other"


def is_archive(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".zip"


def to_archive(predictions: bytes) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(PREDICTIONS, predictions)
    return content.getvalue()


def open_archive(path: FilePath, log: DataLog) -> LoadedFile:
    try:
        with zipfile.ZipFile(expanded(path)) as archive:
            return load_text(f"{path}/{PREDICTIONS}", log, content=archive.open(PREDICTIONS))
    except KeyError:
        raise InputError(f"{path} does not hold {PREDICTIONS}. Zip the Results folder itself.") from None
    except (zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path} is damaged or is not a zip archive. Write it again.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
