"""The spellings of a batch of words that all features are made from, and their hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlner.model import hashing
from mlner.model.hashing import Hashes
from mlner_preprocessing import Kind, Normalizer, kind_of, parts_of, shapes_of, unicode_form

# No feature reads further into a word than this from either end.
_LONGEST = 64
_LINK = "http"
_KINDS = {kind: number for number, kind in enumerate(Kind)}
_DROP_VOWELS = str.maketrans("", "", "aeiou")
_PREFIXES, _SUFFIXES, _NGRAMS = 7, 4, 10
# Shape and kind come first: training never drops them.
SURFACE_FEATURES = 2
# Stored models depend on these numbers. A hashtag's first and last parts share rows with whole words.
_SHAPE, _KIND, _KEY, _CONSONANTS, _SPELLING, _CASED_KEY, _LAST_PART, _PREFIX, _SUFFIX, _NGRAM = range(1, 11)
_SALTS = hashing.salts(
    [_SHAPE, _KIND, _KEY, _CONSONANTS, _SPELLING, _CASED_KEY, _KEY, _KEY, _LAST_PART]
    + [_PREFIX] * (_PREFIXES - 1)
    + [_SUFFIX] * _SUFFIXES
    + [_NGRAM] * _NGRAMS
)


@dataclass
class WordForms:
    """For each word: as the model reads it, in Latin letters, and its sound key."""

    words: list[str]
    kinds: list[int]
    spelt: list[str]
    squeezed: str
    keys: list[str]
    key_codes: Hashes
    key_hashes: Hashes
    # Hashtags and mentions of several words, by their index in the batch.
    parts: dict[int, tuple[str, ...]]
    sound: Normalizer

    @classmethod
    def of(cls, tokens: Sequence[str], sound: Normalizer) -> "WordForms":
        # Keyboards differ in whether a vowel sign or a nukta letter is one code point or two.
        words = [word if word.isascii() else unicode_form("NFC", word) for word in tokens]
        words = [word if len(word) <= _LONGEST else word[: _LONGEST - 8] + word[-8:] for word in words]
        kinds = [0] * len(words)
        parts = {}
        for index in [index for index, word in enumerate(words) if not word.isalpha()]:
            # Half of a surrogate pair has no UTF-8 form, and SentencePiece needs one.
            word = words[index] = words[index].encode(errors="replace").decode()
            kind = kind_of(word)
            kinds[index] = _KINDS[kind]
            if kind in (Kind.URL, Kind.ADDRESS):
                words[index] = _LINK
            elif kind is not Kind.WORD and len(split := parts_of(word)) > 1:
                parts[index] = split
        spelt = sound.spell(words)
        squeezed = sound.squeeze(spelt)
        keys = sound.rewrite(squeezed)
        codes = hashing.code_points(keys)
        return cls(words, kinds, spelt, squeezed, keys, codes, hashing.whole(codes), parts, sound)

    def feature_buckets(self, bucket_count: int) -> Hashes:
        """[words, features]: rows of the hashed table, 0 where a word has no such feature."""
        keys = "\n".join(self.keys)
        shapes = hashing.code_points(shapes_of(self.words), 10)
        native = np.array([not word.isascii() for word in self.words], dtype=np.uint32)
        lengths = np.count_nonzero(self.key_codes, axis=1).astype(np.uint32)
        endings = hashing.code_points(keys[::-1].split("\n")[::-1], _SUFFIXES)

        part_hashes = np.zeros((len(self.words), 3), dtype=np.uint32)
        if self.parts:
            edges = self.sound.many([part for parts in self.parts.values() for part in (parts[0], parts[-1])])
            part_hashes[list(self.parts)] = hashing.whole(hashing.code_points(edges)).reshape(-1, 2)[
                :, [0, 1, 1]
            ]

        hashes = np.column_stack(
            [
                hashing.whole(shapes),
                (np.array(self.kinds, dtype=np.uint32) * 2 + native) * 32 + np.minimum(lengths, 12),
                self.key_hashes,
                hashing.whole(hashing.code_points(keys.translate(_DROP_VOWELS).split("\n"))),
                hashing.whole(hashing.code_points("\n".join(self.spelt).lower().split("\n"))),
                self.key_hashes + hashing.whole(shapes[:, :2]) * np.uint32(31),
                part_hashes,
                hashing.prefixes(self.key_codes[:, :_PREFIXES])[:, 1:],
                hashing.prefixes(endings),
                hashing.ngrams(self.key_codes[:, 1:], 4, _NGRAMS),
            ]
        )
        present = np.column_stack(
            [
                np.ones((len(self.words), 6), dtype=bool),
                part_hashes != 0,
                self.key_codes[:, 1:_PREFIXES] != 0,
                endings != 0,
                self.key_codes[:, 4 : 4 + _NGRAMS] != 0,
            ]
        )
        return hashing.buckets(hashes + _SALTS, bucket_count) * present
