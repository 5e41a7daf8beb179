"""`auto`: naive Bayes over hashed words and letter triples picks the pair for each post."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from unicodedata import normalize

import numpy as np

from mlner.errors import ModelError
from mlner.model import hashing
from mlner.model.decoding import Floats
from mlner.model.folder import ModelFolder
from mlner.model.hashing import Hashes
from mlner.model.word_cache import WordCache
from mlner.pipeline.tagger import AUTO, Tagged, Tagger
from mlner.tags import ScoredSpan

PROFILE = "profile.bin"
_BUCKETS = 2**17
_TRIPLES = 10
_WORD_WEIGHT = 3
_SALTS = hashing.salts([1] + [2] * _TRIPLES)


def make_profile(words: Iterable[str]) -> bytes:
    """How unlikely each feature is in a pair's text, a byte each. No pair's profile depends on another's."""
    word_counts = Counter(words)
    features = _features(list(word_counts))
    weights = np.repeat(np.array(list(word_counts.values()), dtype=float), features.shape[1])
    counts = np.bincount(features.ravel(), weights, minlength=_BUCKETS)
    counts[0] = 0
    costs = -8 * np.log(0.97 * counts / max(counts.sum(), 1) + 0.03 / _BUCKETS)
    costs[0] = 0
    return costs.round().astype(np.uint8).tobytes()


def _features(words: list[str]) -> Hashes:
    # Mentions, links and hashtags say little about the language around them.
    kept = ["" if word.startswith(("@", "#")) or "/" in word else f" {word.lower()} " for word in words]
    codes = hashing.code_points([normalize("NFC", word) for word in kept], 16)
    hashes = np.column_stack([hashing.whole(codes), hashing.ngrams(codes, 3, _TRIPLES)])
    return hashing.buckets(hashes + _SALTS, _BUCKETS) * (codes[:, 1 : _TRIPLES + 2] != 0)


class AutoTagger(Tagger):
    language = source = AUTO

    def __init__(self, folders: Mapping[str, ModelFolder], load: Callable[[str], Tagger]) -> None:
        """`load` gives a pair's model, and is first called when a post needs that pair."""
        if not folders:
            raise ModelError("No shipped model is installed. Install mlner again, or name a model folder.")
        self._pairs = list(folders)
        self.folders = list(folders.values())
        self._load = load
        self.labels = list(
            dict.fromkeys(label for folder in folders.values() for label in folder.settings["labels"])
        )
        profiles = [np.frombuffer(folder.read(PROFILE), dtype=np.uint8) for folder in folders.values()]
        self._profiles = np.stack(profiles, axis=1)
        self._cache = WordCache(self._word_costs, len(profiles), capacity=131_072)

    def choose_pairs(self, sentences: Sequence[Sequence[str]]) -> list[str]:
        totals = np.zeros((1, len(self._pairs)))
        totals = np.concatenate([totals, self._cache.vectors(sentences)]).cumsum(axis=0)
        ends = np.cumsum([0, *map(len, sentences)])
        return [self._pairs[choice] for choice in np.diff(totals[ends], axis=0).argmin(axis=1).tolist()]

    def find_spans(self, sentences: Sequence[Sequence[str]]) -> Tagged:
        languages = self.choose_pairs(sentences)
        spans: list[list[ScoredSpan]] = [[]] * len(sentences)
        for pair in dict.fromkeys(languages):
            places = [place for place, language in enumerate(languages) if language == pair]
            found = self._load(pair).find_spans([sentences[place] for place in places])
            for place, sentence_spans in zip(places, found.spans, strict=True):
                spans[place] = sentence_spans
        return Tagged(languages, spans)

    def _word_costs(self, words: list[str]) -> Floats:
        # Whole numbers, so that a post's total is exact whatever else is in its batch.
        costs = self._profiles.take(_features(words).T, axis=0)
        return costs[1:].sum(axis=0, dtype=np.float32) + costs[0] * np.float32(_WORD_WEIGHT)
