"""The names that a model was trained on, stored as hashes so that no training text is given away."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from mlner.model.folder import ModelFolder
from mlner_preprocessing import NAME_NORMALIZER

SEEN_NAMES = "seen_names.bin"
_STORED_AS = "<u4"


class SeenNames:
    """`text in seen` holds for any spelling with the same `NAME_NORMALIZER` form as a training name."""

    def __init__(self, packed: bytes) -> None:
        self._hashes = frozenset(np.frombuffer(packed, dtype=_STORED_AS).tolist())

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and _hash(text) in self._hashes


def pack_names(texts: Iterable[str]) -> bytes:
    """The content of `SEEN_NAMES`, from the texts of the training entities."""
    return np.array(sorted({_hash(text) for text in set(texts)}), dtype=_STORED_AS).tobytes()


def read_seen_names(folders: Sequence[ModelFolder]) -> SeenNames | None:
    """The names of all these models. None if one did not record them."""
    folders = list(
        {holder.path: holder for holder in (item.holder_of(SEEN_NAMES) for item in folders)}.values()
    )
    if not folders or not all(folder.has(SEEN_NAMES) for folder in folders):
        return None
    return SeenNames(b"".join(folder.read(SEEN_NAMES) for folder in folders))


def _hash(text: str) -> int:
    return zlib.crc32(NAME_NORMALIZER(text).encode(errors="replace"))
