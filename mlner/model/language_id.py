"""Language identification: naive Bayes over hashed words and letter trigrams, with one profile a pair."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from mlner.model import hashing
from mlner.model.decoding import Floats
from mlner.model.hashing import Hashes
from mlner.model.word_cache import WordCache
from mlner.pairs import UNDETERMINED
from mlner_preprocessing import script_of, unicode_form

PROFILE = "profile.bin"
_BUCKETS = 2**17
_TRIGRAMS = 10
_WIDTH = 16
_SLICES = hashing.Substrings([(0, _WIDTH), *((start, start + 3) for start in range(_TRIGRAMS))])
_WORD_SALT, _TRIGRAM_SALT = 1, 2
_SALTS = hashing.salts([_WORD_SALT] + [_TRIGRAM_SALT] * _TRIGRAMS)
# A whole word counts as this many trigrams.
_WORD_WEIGHT = 3
_FEATURE_WEIGHTS = np.array([_WORD_WEIGHT] + [1] * _TRIGRAMS, dtype=np.float32)
_SMOOTHING = 0.03
_STEPS_PER_NAT = 8
# How much a token's script counts. Hashtags are often Latin in a post that is not.
_SCRIPT_VOTES = {"word": 4, "hashtag": 1}
# In steps, for a word in another pair's script. A small corpus may show no word of the pair's own.
_FOREIGN_SCRIPT_COST = 40 * _STEPS_PER_NAT
_CACHED_WORDS = 131_072


def make_profile(words: Iterable[str]) -> bytes:
    """The negative log probability of each feature in a pair's text, a byte each.

    No pair's profile depends on another's. Latin and native words are normalised apart, so that a
    pair whose text is mostly in one script is still recognised in the other.
    """
    word_counts = Counter(words)
    probabilities = np.full(_BUCKETS, _SMOOTHING / _BUCKETS)
    for latin in (True, False):
        counts = {word: count for word, count in word_counts.items() if word.isascii() == latin}
        features = _features(list(counts))
        weights = np.repeat(np.array(list(counts.values()), dtype=float), features.shape[1])
        totals = np.bincount(features.ravel(), weights, minlength=_BUCKETS)[1:]
        probabilities[1:] += (1 - _SMOOTHING) / 2 * totals / max(totals.sum(), _BUCKETS)
    costs = -_STEPS_PER_NAT * np.log(probabilities)
    costs[0] = 0
    return costs.round().astype(np.uint8).tobytes()


class LanguageIdentifier:
    def __init__(self, profiles: Mapping[str, bytes], scripts: Mapping[str, str]) -> None:
        """`scripts` has each pair's script beside Latin. A pair with an empty one may be written in any."""
        self._pairs = list(profiles)
        self._profiles = np.stack([np.frombuffer(costs, np.uint8) for costs in profiles.values()], axis=1)
        self._scripts = [scripts[pair] for pair in profiles]
        self._cache = WordCache(self._word_costs, len(profiles) + 1, _CACHED_WORDS)
        self._script_row = lru_cache(maxsize=16_384)(self._script_costs)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        """The likeliest pair of each, or `und` unless most of its words are in a known script."""
        starts = list(accumulate((len(words) for words in sentences if words), initial=0))[:-1]
        totals = np.add.reduceat(self._cache.vectors(sentences), np.array(starts, np.intp), dtype=np.float64)
        choices = zip(totals[:, :-1].argmin(axis=1).tolist(), totals[:, -1].tolist(), strict=True)
        found = iter([self._pairs[choice] if votes > 0 else UNDETERMINED for choice, votes in choices])
        return [next(found) if words else UNDETERMINED for words in sentences]

    def _word_costs(self, words: list[str]) -> Floats:
        """[words, pairs + 1]: each pair's cost, then the vote for or against a known script."""
        # Whole numbers, so that a post's total is exact whatever else is in its batch.
        rows = b"".join([self._script_row("" if "/" in word else word[:2]) for word in words])
        costs = np.frombuffer(rows, np.int16).reshape(len(words), -1).astype(np.float32)
        by_feature = self._profiles.take(_features(words).T, axis=0).reshape(len(_FEATURE_WEIGHTS), -1)
        costs[:, :-1] += (_FEATURE_WEIGHTS @ by_feature).reshape(len(words), -1)
        return costs

    def _script_costs(self, beginning: str) -> bytes:
        """A word's row as far as its script decides it. Bytes are the quickest to join."""
        script = script_of(beginning)
        row = np.zeros(len(self._pairs) + 1, np.int16)
        if script != "common" and not beginning.startswith("@"):
            is_foreign = [script != "latin" and own not in (script, "") for own in self._scripts]
            votes = _SCRIPT_VOTES["hashtag" if beginning.startswith("#") else "word"]
            row[:-1] = _FOREIGN_SCRIPT_COST * np.array(is_foreign)
            row[-1] = -votes if all(is_foreign) else votes
        return row.tobytes()


def _features(words: list[str]) -> Hashes:
    # Mentions, addresses, links and hashtags say little about the language around them.
    kept = ["" if "@" in word or "#" in word or "/" in word else f" {word.lower()} " for word in words]
    codes = hashing.code_points(
        [word if word.isascii() else unicode_form("NFC", word) for word in kept], _WIDTH
    )
    hashes = _SLICES(codes)
    hashes += _SALTS
    return hashing.buckets(hashes, _BUCKETS) * (codes[:, 1 : _TRIGRAMS + 2] != 0)
