"""What every model can do, given that it can find spans in sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import length_hint
from typing import Any, NamedTuple, overload

from mlner.document import Document
from mlner.errors import InputError, check_minimum
from mlner.files import OnError
from mlner.forking import delays_fork
from mlner.model.folder import ModelFolder
from mlner.model.sequence_model import Sentences, SequenceModel
from mlner.names.name_list import NameList, Names
from mlner.pipeline.batching import Batches, batches
from mlner.pipeline.garbage import collector_paused
from mlner.pipeline.steps import Options, entities_of, words_of
from mlner.sources.posts import Post, as_documents, is_one_post
from mlner.tags import ScoredSpan, to_bio

AUTO = "auto"


class Tagged(NamedTuple):
    """For each sentence, the pair whose model tagged it and its spans."""

    languages: list[str]
    spans: list[list[ScoredSpan]]


class Tagger(ABC):
    """A loaded model, as `mlner.load` gives it. Threads may share one, and it pickles by reference."""

    language: str
    labels: list[str]
    # What `mlner.load` takes to give this model again, in another process too.
    source: str
    # The model folders that it reads.
    folders: Sequence[ModelFolder] = ()

    @abstractmethod
    def find_spans(self, sentences: Sentences) -> Tagged: ...

    def uncertainty(self, sentences: Sentences) -> list[list[float]]:
        """For each word, the probability that its likeliest tag is wrong."""
        raise NotImplementedError

    @overload
    def predict(self, posts: Post, **options: Any) -> Document: ...
    @overload
    def predict(self, posts: Iterable[Post], **options: Any) -> Iterator[Document]: ...
    def predict(  # type: ignore[misc]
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
        """Find the entities in posts: `tagger.predict("Pune mein baarish", min_score=0.8)`.

        A text, tweet dict or Document gives a Document. An iterable or API page gives them lazily, in order.
        An invalid post or option raises InputError.

        Args:
            min_score: Leave out entities that score lower, from 0 to 1.
            names: Your own names, as {"Amul": "ORG"}, a file, or anything else that NameList takes.
            rules: Also find dates, times, money and numbers.
            live: Read `posts` in a thread, so that no result waits for a later post. The default for an
                iterable with no length. Pass False for a source tied to its thread, as sqlite3 is.
            workers: How many processes tag.
            on_error: Called with the InputError of each invalid post, which is then skipped.
        """
        options = Options(min_score, NameList.of(names, self.labels), rules)
        stream: Any = [posts] if isinstance(posts, str | Mapping | Document) else posts
        if is_one_post(posts):
            return self.predict_batch(list(as_documents(stream)) or [Document("")], options)[0]
        if live is None:
            live = length_hint(stream, -1) < 0
        tagged = self.tag_batches(batches(as_documents(stream, on_error), live=live), options, workers)
        return (document for batch in tagged for document in batch)

    __call__ = predict

    def tag_batches(self, source: Batches, options: Options, workers: int = 1) -> Batches:
        """Each batch of `source` tagged, in order, here or in worker processes."""
        check_minimum("workers", workers, 1)
        if workers > 1:
            from mlner.pipeline.workers import tag_in_workers

            return tag_in_workers(self.source, source, options, workers)
        return (self.predict_batch(batch, options) for batch in source if batch)

    @delays_fork
    @collector_paused()
    def predict_batch(self, posts: Sequence[Document], options: Options) -> list[Document]:
        """New Documents with the entities found. The ones passed in are left as they are."""
        sentences = list(map(words_of, posts))
        languages, spans = self.find_spans(sentences)
        spans = options.revise_spans(
            posts, sentences, languages, spans, language_guessed=self.language == AUTO
        )
        documents = [
            post.tagged(entities_of(post, words, own) if own else [], language)
            for post, words, language, own in zip(posts, sentences, languages, spans, strict=True)
        ]
        options.identify(documents)
        return documents

    def tag_tokens(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """BIO tags for your own tokens: [["Modi", "ji"]] gives [["B-PER", "O"]]. Texts are an InputError."""
        sentences = list(sentences)
        if any(isinstance(sentence, str) for sentence in sentences):
            raise InputError(
                'tag_tokens takes a list of token lists, such as [["Modi", "ji"]]. For text, use predict.'
            )
        return [
            to_bio(spans, len(words))
            for words, spans in zip(sentences, self.find_spans(sentences).spans, strict=True)
        ]

    def to_keras(self) -> Any:
        """A copy of the network as a `keras.Model`: `mlner.load("hi-en").to_keras().summary()`.

        It maps `mlner.keras.inputs` to each tag's probability, [sentences, words, tags]. Raises ModelError
        for `auto` or the crf preset, and MissingExtraError without mlner[train].
        """
        from mlner.keras import to_keras

        return to_keras(self)

    def __repr__(self) -> str:
        return f"<mlner tagger {self.language}: {', '.join(self.labels)}>"


class ModelTagger(Tagger):
    """The tagger of one model folder."""

    def __init__(self, folder: ModelFolder, model: SequenceModel) -> None:
        self.model = model
        self.folders = [folder]
        self.source = str(folder.path.resolve())
        self.language = folder.settings["language"]
        self.labels = model.labels

    @delays_fork
    def find_spans(self, sentences: Sentences) -> Tagged:
        return Tagged([self.language] * len(sentences), self.model.find_spans(sentences))

    @delays_fork
    def uncertainty(self, sentences: Sentences) -> list[list[float]]:
        return self.model.uncertainty(sentences)
