"""What happens after the model: the score threshold, the user's names, the rules and identities."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlner.document import Document, Entity, resolve
from mlner.errors import InputError, option
from mlner.model.sequence_model import Sentences
from mlner.names.name_list import NameList, merge_spans
from mlner.pairs import UNDETERMINED
from mlner.tags import ScoredSpan
from mlner_preprocessing import locate, split_with_breaks

# Each search reads the whole text, so more of them would take quadratic time.
_MAX_SEARCHED_SPANS = 16


@dataclass(frozen=True)
class Options:
    min_score: float = 0.0
    names: NameList | None = None
    rules: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_score <= 1:
            raise InputError(f"{option('min_score', self.min_score)} is no probability. Use 0 to 1.")

    def revise_spans(
        self,
        posts: Sequence[Document],
        sentences: Sentences,
        languages: Sequence[str],
        spans: list[list[ScoredSpan]],
        *,
        language_guessed: bool,
    ) -> list[list[ScoredSpan]]:
        """Each post's spans after the threshold, the user's names and the rules, in that order."""
        if self.min_score:
            spans = [[span for span in own if span.score >= self.min_score] for own in spans]
        if self.names:
            spans = list(spans)
            for index, listed in self.names.find(sentences).items():
                spans[index] = merge_spans(listed, spans[index])
        if self.rules:
            from mlner.rules.grammar import with_rule_spans

            each = zip(spans, posts, sentences, languages, strict=True)
            spans = [with_rule_spans(*parts, guessed=language_guessed) for parts in each]
        return spans

    def identify(self, posts: Sequence[Document]) -> None:
        """Give every entity its identity. One of the user's names also gets the user's label."""
        resolve(posts)
        if self.names:
            entities = [entity for post in posts for entity in post.entities]
            listed = self.names.identify([(entity.text, entity.key, entity.score) for entity in entities])
            for entity, match in zip(entities, listed, strict=True):
                if match:
                    entity.label, entity.identity = match

    def apply_to_tagged(self, posts: Sequence[Document]) -> list[Document]:
        """Copies of posts that have their entities already, as these options would have left them."""
        copies = [
            post.tagged([replace(e) for e in post.entities if e.score >= self.min_score], post.language)
            for post in posts
        ]
        if self.names or self.rules:
            sentences = list(map(words_of, copies))
            stored = list(map(_by_span, copies, sentences))
            languages = [post.language or UNDETERMINED for post in copies]
            spans = self.revise_spans(
                copies, sentences, languages, list(map(list, stored)), language_guessed=True
            )
            for post, words, before, after in zip(copies, sentences, stored, spans, strict=True):
                found = zip(after, entities_of(post, words, after), strict=True)
                post.entities = [entity for span, new in found for entity in before.get(span, [new])]
        self.identify(copies)
        return copies


def words_of(post: Document) -> list[str]:
    """What a tagger reads: the post's own tokens if it has them, or else its words and line breaks."""
    return split_with_breaks(post.text) if post.tokens is None else post.words()


def _by_span(post: Document, words: Sequence[str]) -> dict[ScoredSpan, list[Entity]]:
    """The entities by the words that they touch. Another release or tool may have split words elsewhere."""
    found: dict[ScoredSpan, list[Entity]] = {}
    if post.entities and words:
        starts, ends = zip(*(post.tokens or locate(post.text, words)), strict=True)
        for entity in sorted(post.entities, key=lambda entity: entity.start):
            first = min(bisect_right(ends, entity.start), len(words) - 1)
            last = max(bisect_left(starts, entity.end), first + 1)
            found.setdefault(ScoredSpan(first, last, entity.label, entity.score), []).append(entity)
    return found


def entities_of(post: Document, words: Sequence[str], spans: Sequence[ScoredSpan]) -> list[Entity]:
    text, offsets = post.text, post.tokens
    if offsets is None and len(spans) > _MAX_SEARCHED_SPANS:
        offsets = locate(text, words)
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
            offsets = offsets or locate(text, words[: spans[-1].end])
            start, end = offsets[first][0], offsets[last - 1][1]
        entities.append(Entity(text[start:end], label, start, end, score))
    return entities
