"""What happens to a post's spans after the model: the score threshold, the user's names and the rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mlner.document import Document
from mlner.errors import InputError, option
from mlner.names.name_list import NameList
from mlner.tags import ScoredSpan

# Takes a post's spans, the post, its words and its language, and gives the spans to keep.
Step = Callable[[list[ScoredSpan], Document, Sequence[str], str], list[ScoredSpan]]


@dataclass(frozen=True)
class Options:
    min_score: float = 0.0
    names: NameList | None = None
    rules: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_score <= 1:
            raise InputError(f"{option('min_score', self.min_score)} is no probability. Use 0 to 1.")

    def steps(self, *, language_guessed: bool) -> list[Step]:
        """The steps that these options switch on, in order."""
        steps: list[Step] = []
        if self.min_score:
            steps.append(lambda spans, *_: [span for span in spans if span.score >= self.min_score])
        if names := self.names:
            steps.append(lambda spans, _post, words, _language: names.merge_into(spans, words))
        if self.rules:
            from mlner.rules.grammar import with_rule_spans

            steps.append(partial(with_rule_spans, guessed=language_guessed))
        return steps
