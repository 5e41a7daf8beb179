"""What every model can do, given that it can find spans in sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import length_hint
from os import PathLike
from typing import Any, NamedTuple, overload

import numpy as np

from mlner.document import Document, Entity
from mlner.errors import InputError
from mlner.formats.names import read_names
from mlner.formats.posts import OnError, Post, as_documents, is_one_post
from mlner.model.batching import batches
from mlner.model.decoding import Decoder, calibrate, length_buckets
from mlner.model.folder import ModelFolder
from mlner.model.name_list import NameList, Names
from mlner.model.tables import Floats
from mlner.model.workers import tag_batches
from mlner.tags import Span, to_bio
from mlner_preprocessing import locate, split_words

Sentences = Sequence[Sequence[str]]
# Start and end in tokens, label, score.
ScoredSpan = tuple[int, int, str, float]


class Tagged(NamedTuple):
    """For each sentence, the pair whose model tagged it and its spans."""

    languages: list[str]
    spans: list[list[ScoredSpan]]


@dataclass(frozen=True)
class Options:
    min_score: float = 0.0
    names: NameList | None = None
    rules: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_score <= 1:
            raise InputError(
                f"min_score is {self.min_score}, but scores are chances. Use a number from 0 to 1."
            )


class Tagger(ABC):
    language: str
    labels: list[str]
    # What `mlner.load` takes to give this model again, in another process too.
    source: str

    @abstractmethod
    def find_spans(self, sentences: Sentences) -> Tagged: ...

    @overload
    def predict(  # type: ignore[overload-overlap]
        self, posts: Post, *, min_score: float = ..., names: Names | None = ..., rules: bool = ...
    ) -> Document: ...
    @overload
    def predict(
        self,
        posts: Iterable[Post],
        *,
        min_score: float = ...,
        names: Names | None = ...,
        rules: bool = ...,
        live: bool | None = ...,
        workers: int = ...,
        on_error: OnError | None = ...,
    ) -> Iterator[Document]: ...
    def predict(
        self,
        posts: Post | Iterable[Post],
        *,
        min_score: float = 0.0,
        names: Names | None = None,
        rules: bool = False,
        live: bool | None = None,
        workers: int = 1,
        on_error: OnError | None = None,
    ) -> Document | Iterator[Document]:
        """One post gives a Document; an iterable gives Documents lazily, in order. See `mlner.predict`."""
        if isinstance(names, str | PathLike):
            names = read_names(names, self.labels)
        options = Options(min_score, None if names is None else NameList.of(names), rules)
        stream: Any = [posts] if isinstance(posts, str | Mapping | Document) else posts
        if is_one_post(posts):
            return self.predict_batch(list(as_documents(stream)), options)[0]
        if live is None:
            live = length_hint(stream, -1) < 0
        tagged = tag_batches(self, batches(as_documents(stream, on_error), live=live), options, workers)
        return (document for batch in tagged for document in batch)

    __call__ = predict

    def predict_batch(self, posts: Sequence[Document], options: Options | None = None) -> list[Document]:
        """New Documents with the entities found. The ones passed in are left as they are."""
        options = options or Options()
        sentences = [split_words(post.text) if post.tokens is None else post.words() for post in posts]
        documents = []
        for post, words, language, spans in zip(posts, sentences, *self.find_spans(sentences), strict=True):
            if options.min_score:
                spans = [span for span in spans if span[3] >= options.min_score]
            if options.names:
                spans = options.names.merge_into(spans, words)
            if options.rules:
                from mlner.model.rule_entities import with_rule_spans

                spans = with_rule_spans(spans, post, words, language, guessed=language != self.language)
            entities = _entities(post, words, spans) if spans else []
            documents.append(
                Document(post.text, entities, post.id, language, post.fields, post.tokens, post.origin)
            )
        return documents

    def tag_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """A BIO tag for each of the caller's own tokens."""
        sentences = list(sentences)
        if any(isinstance(sentence, str) for sentence in sentences):
            raise InputError(
                'tag_tokens takes a list of token lists, such as [["Modi", "ji"]]. For text, use predict.'
            )
        return [
            to_bio((Span(*span[:3]) for span in spans), len(words))
            for words, spans in zip(sentences, self.find_spans(sentences).spans, strict=True)
        ]

    def __repr__(self) -> str:
        return f"<mlner tagger {self.language}: {', '.join(self.labels)}>"


class SequenceTagger(Tagger):
    """One stored model, which scores every tag for every word and has a table of transitions."""

    def __init__(self, folder: ModelFolder, transitions: Floats) -> None:
        self.folder = folder
        self.source = str(folder.path.resolve())
        self.language = folder.settings["language"]
        self.labels = folder.settings["labels"]
        self._calibration = folder.settings["calibration"]
        self._decoder = Decoder(transitions)

    @abstractmethod
    def emissions(self, buckets: Sequence[Sentences]) -> Iterator[Floats]:
        """For each bucket of sentences that all have words: [longest sentence, sentences, tags]."""

    def find_spans(self, sentences: Sentences) -> Tagged:
        spans: list[list[ScoredSpan]] = [[] for _ in sentences]
        lengths = list(map(len, sentences))
        buckets = list(length_buckets(lengths))
        scored = self.emissions([[sentences[index] for index in bucket] for bucket in buckets])
        for bucket, emissions in zip(buckets, scored, strict=True):
            found = self._decoder(emissions, np.array([lengths[index] for index in bucket]))
            scores = calibrate(found.probabilities, *self._calibration).round(3)
            columns = (found.sentences, found.starts, found.ends, found.labels, scores)
            for place, start, end, label, score in zip(*(column.tolist() for column in columns), strict=True):
                spans[bucket[place]].append((start, end, self.labels[label], score))
        return Tagged([self.language] * len(sentences), spans)


def _entities(post: Document, words: Sequence[str], spans: Sequence[ScoredSpan]) -> list[Entity]:
    text, offsets = post.text, post.tokens
    entities = []
    for first, last, label, score in spans:
        opening, closing = words[first], words[last - 1]
        # Walking the tokens is slow, and words that stand only once in the text need no walk.
        if (
            offsets is None
            and text.find(opening) == text.rfind(opening)
            and text.find(closing) == text.rfind(closing)
        ):
            start, end = text.find(opening), text.find(closing) + len(closing)
        else:
            offsets = offsets or locate(text, words[: spans[-1][1]])
            start, end = offsets[first][0], offsets[last - 1][1]
        entities.append(Entity(text[start:end], label, start, end, score))
    return entities
