"""Active learning: the posts that a model would learn most from, chosen in one pass."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from mlner.document import Document
from mlner.evaluation.duplicates import duplicate_key
from mlner.pipeline.batching import batches
from mlner.pipeline.steps import words_of
from mlner.pipeline.tagger import Tagger

# So many candidates are held for each post that is asked for, to choose varied ones among.
_CANDIDATES_PER_POST = 8
# A word is worth this share as much each time that it is in a post already chosen.
_REPEAT_DISCOUNT = 0.5
_MIN_UNCERTAINTY = 0.02
# Posts that begin or end with the same letters, this many, are near-duplicates.
_SHARED_LETTERS = 45


@dataclass(order=True)
class _Candidate:
    uncertainty: float
    # Negative, so that of two equal posts the earlier is kept.
    arrival: int
    post: Document = field(compare=False)
    key: str = field(compare=False)
    by_word: dict[str, float] = field(compare=False)


def most_uncertain(posts: Iterable[Document], count: int, tagger: Tagger) -> list[Document]:
    """Up to `count` of the posts, best first: unsure, about different words, and with no near-duplicates."""
    held: list[_Candidate] = []
    keys: set[str] = set()
    for candidate in _candidates(posts, tagger):
        if candidate.key in keys:
            continue
        keys.add(candidate.key)
        heapq.heappush(held, candidate)
        if len(held) > count * _CANDIDATES_PER_POST:
            keys.remove(heapq.heappop(held).key)
    return _varied(held, count)


def _candidates(posts: Iterable[Document], tagger: Tagger) -> Iterator[_Candidate]:
    arrival = 0
    for batch in batches(posts):
        sentences = list(map(words_of, batch))
        for post, words, uncertainties in zip(batch, sentences, tagger.uncertainty(sentences), strict=True):
            arrival -= 1
            pairs = zip(words, uncertainties, strict=True)
            by_word = {word.lower(): value for word, value in pairs if value >= _MIN_UNCERTAINTY}
            if words:
                yield _Candidate(sum(by_word.values()), arrival, post, duplicate_key(words), by_word)


def _varied(candidates: list[_Candidate], count: int) -> list[Document]:
    """Lazy greedy choice: a post's worth only falls as others are chosen, so few need scoring again."""
    queue = [(-item.uncertainty, -item.arrival, item) for item in candidates]
    heapq.heapify(queue)
    covered: Counter[str] = Counter()
    edges: set[str] = set()
    chosen: list[Document] = []
    while queue and len(chosen) < count:
        _, order, item = heapq.heappop(queue)
        worth = sum(value * _REPEAT_DISCOUNT ** covered[word] for word, value in item.by_word.items())
        own_edges = {item.key[:_SHARED_LETTERS], item.key[-_SHARED_LETTERS:]}
        if queue and (-worth, order) > queue[0][:2]:
            heapq.heappush(queue, (-worth, order, item))
        elif edges.isdisjoint(own_edges):
            chosen.append(item.post)
            covered.update(list(item.by_word))
            edges |= own_edges
    return chosen
