"""`nlp.add_pipe("mlner")`: a spaCy component that sets `doc.ents`. spaCy finds it by an entry point."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import mlner

if TYPE_CHECKING:
    from mlner.document import Entity

SCORE = "mlner_score"


class Recognizer:
    def __init__(self, model: str, min_score: float, names: str | dict[str, str] | None, rules: bool) -> None:
        # spaCy imports this module for every pipeline, so the rest of mlner is imported only here.
        from mlner.pipeline.steps import Options

        self.tagger = mlner.load(model)
        self._options = Options(min_score, mlner.NameList.of(names, self.tagger.labels), rules)
        if not Span.has_extension(SCORE):
            Span.set_extension(SCORE, default=None)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.tagger.labels)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            posts = self.tagger.predict_batch([mlner.Document(doc.text) for doc in batch], self._options)
            for doc, post in zip(batch, posts, strict=True):
                _add_entities(doc, post.entities)
                yield doc


@Language.factory(
    "mlner",
    default_config={"model": "auto", "min_score": 0.0, "names": None, "rules": False},
    assigns=["doc.ents", "token.ent_type", "token.ent_iob"],
    retokenizes=True,
)
def make_recognizer(
    nlp: Language, name: str, model: str, min_score: float, names: str | dict[str, str] | None, rules: bool
) -> Recognizer:
    """`nlp.add_pipe("mlner", config={"model": "hi-en"})`. The options and errors are `mlner.predict`'s."""
    return Recognizer(model, min_score, names, rules)


def _add_entities(doc: Doc, entities: Sequence["Entity"]) -> None:
    """An entity that an earlier component set is kept, as spaCy's own components keep it."""
    taken = [(span.start_char, span.end_char) for span in doc.ents]
    entities = [
        item for item in entities if all(item.end <= start or end <= item.start for start, end in taken)
    ]
    _split_tokens(doc, [edge for entity in entities for edge in (entity.start, entity.end)])
    spans = []
    for entity in entities:
        spans.append(doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand"))
        spans[-1]._.set(SCORE, entity.score)
    doc.set_ents([*doc.ents, *spans])


def _split_tokens(doc: Doc, edges: Sequence[int]) -> None:
    """Cut spaCy's tokens where a name starts or ends inside one, as in `Kohli/Dhoni`."""
    cuts = defaultdict(set)
    for edge in edges:
        # Of the two characters around an edge, one token holds both only if the edge is inside it.
        around = (
            doc.char_span(edge - 1, edge + 1, alignment_mode="expand") if 0 < edge < len(doc.text) else None
        )
        for token in around or ():
            if token.idx < edge < token.idx + len(token):
                cuts[token.i].add(edge - token.idx)
    if not cuts:
        return
    with doc.retokenize() as retokenizer:
        for index, offsets in cuts.items():
            token = doc[index]
            pieces = [token.text[start:end] for start, end in pairwise([0, *sorted(offsets), len(token)])]
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, pieces, heads=[head] + [(token, 0)] * (len(pieces) - 1))
