"""A post and its entities: what prediction returns, and what training and evaluation read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from mlner import highlight
from mlner.errors import InputError, Origin, excerpt
from mlner.forking import delays_fork
from mlner.tags import Span, to_bio
from mlner_preprocessing import locate, split_words

# The catalogue brings NumPy, which reading a file does not need.
if TYPE_CHECKING:
    from mlner.names.identities import Identity


@dataclass(slots=True)
class Entity:
    """A labelled span, such as `Entity("Pune", "LOC", 4, 8)`. `document.text[start:end] == text`.

    Offsets are code points. `score` is the probability that the span and its label are both right.
    """

    text: str
    label: str
    start: int
    end: int
    score: float = 1.0
    # Set where the post or the user's names have a say. Otherwise it follows from the text and label.
    identity: "Identity | None" = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        """The name to show: Narendra Modi for मोदीजी. If unknown, the text less `#` and case ending."""
        return self._identity().name

    @property
    def key(self) -> str:
        """Equal for all mentions of one entity, in any spelling or script. Group by it, and show `name`."""
        return self._identity().key

    def _identity(self) -> "Identity":
        return self.identity or self._looked_up()

    @delays_fork
    def _looked_up(self) -> "Identity":
        from mlner.names.identities import identify

        return identify([(self.text, self.label)])[0]

    def to_dict(self) -> dict[str, Any]:
        name, key = self._identity()
        return {
            "text": self.text,
            "label": self.label,
            "start": self.start,
            "end": self.end,
            "score": self.score,
            "name": name,
            "key": key,
        }


@dataclass(slots=True)
class Document:
    """A post and its entities, such as `Document("kal Pune", [Entity("Pune", "LOC", 4, 8)])`.

    `language` is the pair whose model tagged it. `to_dict()` gives the record that `mlner predict` writes.
    """

    text: str
    entities: list[Entity] = field(default_factory=list)
    id: str | None = None
    language: str | None = None
    # The other fields of the input record.
    fields: Mapping[str, Any] | None = field(default=None, repr=False)
    # (start, end) of each token, when a corpus came with its own.
    tokens: list[tuple[int, int]] | None = field(default=None, repr=False)
    origin: Origin | None = field(default=None, repr=False, compare=False)

    @classmethod
    def from_tokens(
        cls,
        words: Sequence[str],
        spans: Iterable[Span] = (),
        *,
        id: str | None = None,
        origin: Origin | None = None,
    ) -> Self:
        """A document whose text is `words` joined by spaces, and which keeps them as its tokens."""
        text = " ".join(words)
        tokens = []
        start = 0
        for word in words:
            tokens.append((start, start + len(word)))
            start += len(word) + 1
        return cls(text, id=id, tokens=tokens, origin=origin).with_spans(spans)

    def with_spans(self, spans: Iterable[Span]) -> Self:
        """A copy whose entities are these spans of its tokens."""
        tokens = self.token_offsets()
        offsets = [(tokens[first][0], tokens[last - 1][1], label) for first, last, label in spans]
        entities = [Entity(self.text[start:end], label, start, end) for start, end, label in offsets]
        return replace(self, entities=entities)

    def tagged(self, entities: list[Entity], language: str | None) -> "Document":
        """A copy with these results. It is made for every post, and `dataclasses.replace` is slower."""
        return Document(self.text, entities, self.id, language, self.fields, self.tokens, self.origin)

    def location(self) -> str:
        """How a message points to the post: by its origin, or else its id or text."""
        return str(self.origin or f"post {excerpt(self.id or self.text)}")

    def token_offsets(self) -> list[tuple[int, int]]:
        return locate(self.text, split_words(self.text)) if self.tokens is None else self.tokens

    def words(self) -> list[str]:
        if self.tokens is None:
            return split_words(self.text)
        return [self.text[start:end] for start, end in self.tokens]

    def spans(self) -> list[Span]:
        """The entities as spans of tokens. One that splits a word or overlaps another is an error."""
        offsets = self.token_offsets()
        first = {start: index for index, (start, _) in enumerate(offsets)}
        last = {end: index for index, (_, end) in enumerate(offsets)}
        spans: list[Span] = []
        for entity in sorted(self.entities, key=lambda entity: entity.start):
            if entity.start not in first or entity.end not in last or entity.start >= entity.end:
                raise self._bad_span(
                    entity, "does not start and end at the edges of words. Make it whole words"
                )
            if spans and first[entity.start] < spans[-1].end:
                raise self._bad_span(entity, "overlaps the span before it. Keep one of them")
            spans.append(Span(first[entity.start], last[entity.end] + 1, entity.label))
        return spans

    def tags(self) -> list[str]:
        """A BIO tag for each of `words()`."""
        return to_bio(self.spans(), len(self.token_offsets()))

    def to_dict(self) -> dict[str, Any]:
        entities = [entity.to_dict() for entity in self.entities]
        return {"id": self.id, "text": self.text, "language": self.language, "entities": entities}

    def highlighted(self, *, color: bool = True) -> str:
        """The text with its entities marked, for a terminal."""
        return highlight.for_terminal(self.text, self.entities, color=color)

    def __str__(self) -> str:
        return self.highlighted(color=False)

    def _repr_html_(self) -> str:
        return highlight.as_html(self.text, self.entities)

    def _bad_span(self, entity: Entity, problem: str) -> InputError:
        shown = self.text[entity.start : entity.end]
        return InputError(
            f"{self.location()}: the {entity.label} span {entity.start}-{entity.end} ({shown!r}) {problem}."
        )


@delays_fork
def resolve(posts: Iterable[Document]) -> None:
    """Give an identity to each entity that has none. A post that has a full name settles its bare ones."""
    from mlner.names.identities import identify, settle

    open_posts = [post.entities for post in posts if post.entities]
    unresolved = [entity for entities in open_posts for entity in entities if entity.identity is None]
    identities = identify([(entity.text, entity.label) for entity in unresolved])
    for entity, identity in zip(unresolved, identities, strict=True):
        entity.identity = identity
    for entities in open_posts:
        if len(entities) > 1:
            for index, identity in settle([(e.label, e._identity()) for e in entities]):
                entities[index].identity = identity


def label_counts(documents: Iterable[Document]) -> Counter[str]:
    return Counter(entity.label for document in documents for entity in document.entities)


def renamed(documents: Iterable[Document], names: Mapping[str, str]) -> list[Document]:
    """Copies with each label replaced by its entry in `names`. An entity with no entry is left out."""
    return [
        replace(post, entities=[replace(e, label=names[e.label]) for e in post.entities if e.label in names])
        for post in documents
    ]
