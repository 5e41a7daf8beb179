"""The big lookup tables, stored in 8 bits and read as floats."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import sentencepiece
from numpy.typing import NDArray

from mlner.model import hashing
from mlner.model.architecture import Architecture
from mlner.model.decoding import Floats
from mlner.model.hashing import Hashes
from mlner.model.network.word_forms import WordForms

# A word in a name list is a whole name, the first word of one or a later word, for each of six types.
NAME_TYPES, NAME_ROLES = 6, 3
# One more role is for a name that the word begins with.
_NAME_FLAGS = NAME_TYPES * (NAME_ROLES + 1)
_WHOLE_NAME_FLAGS = 2**NAME_TYPES - 1
_STEMS = hashing.Substrings([(0, end) for end in range(4, 13)])
_MAX_PIECES = 6
_PIECE_OFFSETS = np.arange(_MAX_PIECES)
_PIECE_DIVISORS = np.array([1, *range(1, _MAX_PIECES + 1)], dtype=np.float32)
_MIN_PIECE_BATCH = 64


@dataclass(frozen=True)
class Table:
    """Rows of `values * scale`. Row 0 is zeros, and stands for nothing."""

    values: NDArray[np.int8]
    scale: float

    @classmethod
    def quantize(cls, rows: Floats) -> "Table":
        # A few extreme values must not cost all the others their precision.
        peaks = np.abs(rows).max(axis=1)
        scale = float(np.quantile(peaks[peaks > 0], 0.9995)) / 127 if peaks.any() else 1.0
        return cls(np.clip(np.rint(rows / scale), -127, 127).astype(np.int8), scale)

    def rows(self) -> Floats:
        return self.values * np.float32(self.scale)

    def take(self, ids: NDArray[np.integer]) -> Floats:
        return self.values.take(ids, axis=0) * np.float32(self.scale)

    def sum(self, ids: NDArray[np.integer]) -> Floats:
        """[words, rows a word] to [words, width]. Summed as integers, so the order does not matter."""
        return np.add.reduce(self.values.take(ids.T, axis=0), dtype=np.int16) * np.float32(self.scale)


@dataclass(frozen=True)
class Pretrained:
    """What is known of a word without labels: its SentencePiece pieces, its vector, and the name lists."""

    piece_model: bytes
    pieces: Table
    vector_keys: Hashes
    vectors: Table
    name_keys: Hashes
    name_flags: Hashes

    def group_widths(self, shape: Architecture) -> list[int]:
        """The widths of the inputs that `features` puts side by side."""
        pieces = shape.piece_spellings * self.pieces.values.shape[1]
        return [pieces, self.vectors.values.shape[1], _NAME_FLAGS]

    def features(self, forms: WordForms, shape: Architecture) -> Floats:
        groups: list[np.ndarray] = [
            *self._piece_vectors(_spellings(forms, shape.piece_spellings)),
            self.vectors.take(hashing.find(self.vector_keys, forms.key_hashes)),
            self._names(forms),
        ]
        return np.concatenate(groups, axis=1)

    @cached_property
    def _splitter(self) -> sentencepiece.SentencePieceProcessor:
        return sentencepiece.SentencePieceProcessor(model_proto=self.piece_model, num_threads=1)

    def _piece_vectors(self, spellings: list[list[str]]) -> Floats:
        """[spellings, words, width]: the mean of each word's first pieces."""
        texts = list(chain.from_iterable(spellings))
        # Encoding a list starts a thread, which costs more than a few words do.
        encode = self._splitter.encode
        pieces = encode(texts) if len(texts) >= _MIN_PIECE_BATCH else list(map(encode, texts))
        counts = np.fromiter(map(len, pieces), dtype=np.intp, count=len(pieces))[:, None]
        flat = np.fromiter(chain(chain.from_iterable(pieces), [0]), dtype=np.intp)
        ids = flat.take(counts.cumsum(axis=0) - counts + _PIECE_OFFSETS, mode="clip")
        means = self.pieces.sum(ids * (counts > _PIECE_OFFSETS))
        means /= _PIECE_DIVISORS.take(counts, mode="clip")
        return means.reshape(len(spellings), -1, means.shape[1])

    def _names(self, forms: WordForms) -> NDArray[np.uint8]:
        flags = self.name_flags.take(hashing.find(self.name_keys, forms.key_hashes))
        # Chennaila begins with a listed name. The longest such name counts.
        words, lengths = _STEMS.present(forms.key_codes, beyond=1).nonzero()
        stems = _STEMS(forms.key_codes)[words, lengths]
        of_stems = self.name_flags.take(hashing.find(self.name_keys, stems)) & _WHOLE_NAME_FLAGS
        longest = np.zeros(len(flags), dtype=np.uint32)
        np.maximum.at(longest, words, (lengths.astype(np.uint32) << NAME_TYPES | of_stems) * (of_stems != 0))
        flags |= (longest & _WHOLE_NAME_FLAGS) << NAME_TYPES * NAME_ROLES
        bits = flags.astype("<u4").view(np.uint8).reshape(-1, 4)
        return np.unpackbits(bits, axis=1, count=_NAME_FLAGS, bitorder="little")


def _spellings(forms: WordForms, count: int) -> list[list[str]]:
    # Names have their own pieces mostly in title case and in Latin letters, whatever was typed.
    words, spelt = list(forms.words), list(forms.spelt)
    for index, parts in forms.parts.items():
        words[index] = spelt[index] = " ".join(parts)
    if count == 1:
        return [[word.title() for word in words]]
    return [[word.lower() for word in words], [word.title() for word in spelt]]


@dataclass(frozen=True)
class Tables:
    hashed: Table | None = None
    pretrained: Pretrained | None = None

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays: dict[str, np.ndarray] = {}
        tables = {"hashed": self.hashed}
        if pretrained := self.pretrained:
            tables |= {"pieces": pretrained.pieces, "vectors": pretrained.vectors}
            arrays["piece_model"] = np.frombuffer(pretrained.piece_model, dtype=np.uint8)
            arrays |= {name: getattr(pretrained, name) for name in ("vector_keys", "name_keys", "name_flags")}
        for name, table in tables.items():
            if table:
                arrays |= {name: table.values, f"{name}_scale": np.array([table.scale])}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Tables":
        def table(name: str) -> Table:
            return Table(arrays[name], float(arrays[f"{name}_scale"][0]))

        pretrained = None
        if "pieces" in arrays:
            pretrained = Pretrained(
                arrays["piece_model"].tobytes(),
                table("pieces"),
                arrays["vector_keys"],
                table("vectors"),
                arrays["name_keys"],
                arrays["name_flags"],
            )
        return cls(table("hashed") if "hashed" in arrays else None, pretrained)
