"""Language identification: naive Bayes over hashed words and letter trigrams, with one profile a pair."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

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
_WORD_SALT, _TRIGRAM_SALT = 1, 2
_SALTS = hashing.salts([_WORD_SALT] + [_TRIGRAM_SALT] * _TRIGRAMS)
# A whole word counts as this many trigrams.
_WORD_WEIGHT = 3
_SMOOTHING = 0.03
_STEPS_PER_NAT = 8
# How much a token's script counts. Hashtags are often Latin in a post that is not.
_SCRIPT_VOTES = {"word": 4, "hashtag": 1}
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
    def __init__(self, profiles: Mapping[str, bytes], scripts: Collection[str] | None) -> None:
        """`scripts` are those that the pairs are written in, or None if they may be written in any."""
        self._languages = [*profiles, UNDETERMINED]
        self._profiles = np.stack([np.frombuffer(costs, np.uint8) for costs in profiles.values()], axis=1)
        self._scripts = scripts
        self._cache = WordCache(self._word_costs, len(profiles) + 1, _CACHED_WORDS)
        self._vote_of = lru_cache(maxsize=4096)(self._script_vote)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        """The likeliest pair of each, or `und` unless most of its words are in a known script."""
        totals = np.zeros((1, len(self._languages)))
        totals = np.concatenate([totals, self._cache.vectors(sentences)]).cumsum(axis=0)
        sums = np.diff(totals[np.cumsum([0, *map(len, sentences)])], axis=0)
        choices = np.where(sums[:, -1] > 0, sums[:, :-1].argmin(axis=1), -1)
        return [self._languages[choice] for choice in choices.tolist()]

    def _word_costs(self, words: list[str]) -> Floats:
        """[words, pairs + 1]: each pair's cost, then the vote for or against a known script."""
        # Whole numbers, so that a post's total is exact whatever else is in its batch.
        costs = self._profiles.take(_features(words).T, axis=0)
        by_pair = costs[1:].sum(axis=0, dtype=np.float32) + costs[0] * np.float32(_WORD_WEIGHT)
        votes = [0 if "/" in word else self._vote_of(word[:2]) for word in words]
        return np.column_stack([by_pair, np.array(votes, dtype=np.float32)])

    def _script_vote(self, beginning: str) -> int:
        script = script_of(beginning)
        if script == "common" or beginning.startswith("@"):
            return 0
        votes = _SCRIPT_VOTES["hashtag" if beginning.startswith("#") else "word"]
        return votes if self._scripts is None or script in self._scripts else -votes


def _features(words: list[str]) -> Hashes:
    # Mentions, addresses, links and hashtags say little about the language around them.
    kept = ["" if "@" in word or "#" in word or "/" in word else f" {word.lower()} " for word in words]
    codes = hashing.code_points([unicode_form("NFC", word) for word in kept], 16)
    hashes = np.column_stack([hashing.whole(codes), hashing.ngrams(codes, 3, _TRIGRAMS)])
    return hashing.buckets(hashes + _SALTS, _BUCKETS) * (codes[:, 1 : _TRIGRAMS + 2] != 0)
