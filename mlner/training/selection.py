"""Active learning: the posts that a model would learn most from, chosen in one pass."""

import heapq
import math
import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mlner.document import Document
from mlner.errors import check_minimum
from mlner.evaluation.duplicates import duplicate_key
from mlner.files import FilePath
from mlner.formats.corpus import Source, read_corpus
from mlner.formats.spans.label_studio import POST_SCORE
from mlner.names.name_list import NameList, Names
from mlner.pipeline.batching import batches
from mlner.pipeline.loading import Model, load
from mlner.pipeline.steps import Options, words_of
from mlner.pipeline.tagger import AUTO, Tagger
from mlner.sources.posts import Post, as_documents, is_one_post
from mlner.sources.reading import read_posts

DEFAULT_COUNT = 100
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
    uncertainties: list[float] = field(compare=False)

    def scored_post(self) -> Document:
        score = round(math.prod((1 - value for value in self.uncertainties), start=1.0), 3)
        return replace(self.post, fields={**(self.post.fields or {}), POST_SCORE: score})


def select(
    posts: Iterable[Post] | FilePath,
    count: int = DEFAULT_COUNT,
    *,
    model: Model = AUTO,
    exclude: Source | None = None,
    min_score: float = 0.0,
    names: Names | None = None,
    rules: bool = False,
) -> list[Document]:
    """The posts most worth labelling next, best first: `write_corpus(select(posts, 100), "tasks.json")`.

    Returns up to `count` Documents with the model's entities. Each has the probability that all its words
    are tagged right as `fields["prediction_score"]`. Raises InputError for an invalid post or option.

    Args:
        posts: What `predict` takes, or a file of posts. They are read once, in memory bounded by `count`.
        exclude: Posts that are labelled already, as `read_corpus` takes them.
        model, min_score, names, rules: As for `predict`. The last three change only the entities.
    """
    check_minimum("count", count, 1)
    tagger = load(model)
    options = Options(min_score, NameList.of(names, tagger.labels), rules)
    stream: Any = posts
    if isinstance(posts, str | os.PathLike):
        stream = read_posts(posts)
    elif is_one_post(posts) or isinstance(posts, Mapping):
        stream = [posts]
    labelled = set() if exclude is None else {duplicate_key(post.words()) for post in read_corpus(exclude)}
    chosen = most_uncertain(as_documents(stream), count, tagger, labelled)
    return tagger.predict_batch(chosen, options)


def most_uncertain(
    posts: Iterable[Document], count: int, tagger: Tagger, labelled: Container[str] = ()
) -> list[Document]:
    """Up to `count` of the posts, best first: unsure, about different words, and with no near-duplicates.

    `labelled` has the `duplicate_key` of each post to leave out.
    """
    held: list[_Candidate] = []
    keys: set[str] = set()
    for candidate in _candidates(posts, tagger):
        if candidate.key in keys or candidate.key in labelled:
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
                yield _Candidate(
                    sum(by_word.values()), arrival, post, duplicate_key(words), by_word, uncertainties
                )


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
            chosen.append(item.scored_post())
            covered.update(list(item.by_word))
            edges |= own_edges
    return chosen
