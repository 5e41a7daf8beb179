"""The spellings of a batch of words that all features are made from, and their hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlner.model import hashing
from mlner.model.hashing import Hashes
from mlner_preprocessing import Kind, Normalizer, is_plain_word, kind_of, parts_of, shapes_of, unicode_form

# No feature reads further into a word than this from either end.
_MAX_LENGTH, _KEPT_ENDING = 64, 8
_LINK = "http"
_KINDS = {kind: number for number, kind in enumerate(Kind)}
_SHAPE_LENGTH, _CASE_LENGTH, _MAX_KEY_LENGTH = 10, 2, 12
_PREFIXES, _SUFFIXES, _NGRAMS, _NGRAM_SIZE = 7, 4, 10, 4
_BEGINNINGS = hashing.Substrings([(0, end) for end in range(2, _PREFIXES + 1)])
_ENDINGS = hashing.Substrings([(0, end) for end in range(1, _SUFFIXES + 1)])
_MIDDLES = hashing.Substrings([(start, start + _NGRAM_SIZE) for start in range(1, _NGRAMS + 1)])
_SHAPES = hashing.Substrings([(0, _SHAPE_LENGTH), (0, _CASE_LENGTH)])
# Shape and kind come first: training never drops them.
SURFACE_FEATURES = 2
# Stored models depend on these numbers. A hashtag's first and last parts share rows with whole words.
_SHAPE, _KIND, _KEY, _CONSONANTS, _SPELLING, _CASED_KEY, _LAST_PART, _PREFIX, _SUFFIX, _NGRAM = range(1, 11)
_OF_EVERY_WORD = [_SHAPE, _KIND, _KEY, _CONSONANTS, _SPELLING, _CASED_KEY]
_OF_PARTS = [_KEY, _KEY, _LAST_PART]
_SALTS = hashing.salts(
    _OF_EVERY_WORD + _OF_PARTS + [_PREFIX] * (_PREFIXES - 1) + [_SUFFIX] * _SUFFIXES + [_NGRAM] * _NGRAMS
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
        if max(map(len, words), default=0) > _MAX_LENGTH:
            words = list(map(_shortened, words))
        kinds = [0] * len(words)
        parts = {}
        for index in [
            index for index, word in enumerate(words) if not (word.isalpha() or is_plain_word(word))
        ]:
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
        keys = consonants = "\n".join(self.keys)
        for vowel in "aeiou":
            consonants = consonants.replace(vowel, "")
        spellings = "\n".join([consonants, *self.spelt]).lower().split("\n")
        endings = hashing.code_points(keys[::-1].split("\n")[::-1], _SUFFIXES)
        shapes = _SHAPES(hashing.code_points(shapes_of(self.words), _SHAPE_LENGTH))
        kinds = [
            (kind * 2 + (not word.isascii())) * 32 + (length if length < _MAX_KEY_LENGTH else _MAX_KEY_LENGTH)
            for kind, word, length in zip(self.kinds, self.words, map(len, self.keys), strict=True)
        ]
        columns = [
            shapes[:, 0],
            kinds,
            self.key_hashes,
            *hashing.whole(hashing.code_points(spellings)).reshape(2, -1),
            self.key_hashes + shapes[:, 1] * 31,
        ]
        whole_word, parts = np.array(columns, dtype=np.uint32).T, self._part_hashes()
        slices = [(_BEGINNINGS, self.key_codes), (_ENDINGS, endings), (_MIDDLES, self.key_codes)]
        hashes = np.concatenate([whole_word, parts, *[of(codes) for of, codes in slices]], axis=1)
        hashes += _SALTS
        buckets = hashing.buckets(hashes, bucket_count)
        present = [parts != 0, *[of.present(codes) for of, codes in slices]]
        buckets[:, len(_OF_EVERY_WORD) :] *= np.concatenate(present, axis=1)
        return buckets

    def _part_hashes(self) -> Hashes:
        hashes = np.zeros((len(self.words), len(_OF_PARTS)), dtype=np.uint32)
        if self.parts:
            edges = self.sound.many([part for parts in self.parts.values() for part in (parts[0], parts[-1])])
            first_and_last = hashing.whole(hashing.code_points(edges)).reshape(-1, 2)
            hashes[list(self.parts)] = first_and_last.take([0, 1, 1], axis=1)
        return hashes


def _shortened(word: str) -> str:
    if len(word) <= _MAX_LENGTH:
        return word
    return word[: _MAX_LENGTH - _KEPT_ENDING] + word[-_KEPT_ENDING:]
