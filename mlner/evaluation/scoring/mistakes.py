"""A post's gold and predicted entities side by side: which agree, and how the others differ."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from mlner.document import Document, Entity

KINDS = ("missed", "spurious", "boundary", "type")
# The confusion matrix's last rows and columns, for entities whose span the other side lacks.
OTHER_SPAN, NOTHING = "(other span)", "(nothing)"
_CONTEXT = 120


@dataclass(frozen=True)
class Mistake:
    """Wrong entities that overlap each other. Two names read as one are one mistake."""

    document: Document = field(repr=False)
    gold: tuple[Entity, ...]
    predicted: tuple[Entity, ...]

    @property
    def kind(self) -> str:
        if not self.predicted:
            return "missed"
        if not self.gold:
            return "spurious"
        one_span = len({(entity.start, entity.end) for entity in self.gold + self.predicted}) == 1
        return "type" if one_span else "boundary"

    def confusions(self) -> list[tuple[str, str]]:
        """(gold, predicted) cells of the confusion matrix, which count each entity once."""
        if self.kind == "type" and len(self.gold) == len(self.predicted) == 1:
            return [(self.gold[0].label, self.predicted[0].label)]
        other = OTHER_SPAN if self.gold and self.predicted else NOTHING
        return [(e.label, other) for e in self.gold] + [(other, e.label) for e in self.predicted]

    def in_context(self) -> tuple[Document, Document]:
        """The words around the mistake twice: with its gold entities, and with its predicted ones."""
        entities = self.gold + self.predicted
        start, end = min(entity.start for entity in entities), max(entity.end for entity in entities)
        text = self.document.text
        return words_around(text, start, end, self.gold), words_around(text, start, end, self.predicted)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "id": self.document.id,
            "origin": self.document.origin and str(self.document.origin),
            "text": self.document.text,
            "gold": [entity.to_dict() for entity in self.gold],
            "predicted": [entity.to_dict() for entity in self.predicted],
        }

    def __str__(self) -> str:
        gold, predicted = self.in_context()
        return f"{self.kind}\n  gold:      {gold}\n  predicted: {predicted}"


def unmatched(entities: Iterable[Entity], others: Iterable[Entity]) -> Iterator[Entity]:
    """The entities whose span and label none of `others` has. Each of those matches once."""
    left = Counter((other.start, other.end, other.label) for other in others)
    for entity in entities:
        left[entity.start, entity.end, entity.label] -= 1
        if left[entity.start, entity.end, entity.label] < 0:
            yield entity


def find_mistakes(gold: Document, predicted: Document) -> Iterator[Mistake]:
    sides = (gold.entities, predicted.entities)
    wrong = [(entity, side) for side in (0, 1) for entity in unmatched(sides[side], sides[1 - side])]
    groups: list[tuple[list[Entity], list[Entity]]] = []
    reach = 0
    for entity, side in sorted(wrong, key=lambda item: item[0].start):
        if not groups or entity.start >= reach:
            groups.append(([], []))
        groups[-1][side].append(entity)
        reach = max(reach, entity.end)
    return (Mistake(gold, tuple(in_gold), tuple(in_predicted)) for in_gold, in_predicted in groups)


def words_around(
    text: str, start: int, end: int, entities: Iterable[Entity], reach: int = _CONTEXT
) -> Document:
    """`text[start:end]` with up to `reach` characters of whole words each side, and … where it is cut."""
    before, after = text[:start], text[end:]
    if len(before) > reach:
        before = "… " + before[-reach:].partition(" ")[2]
    if len(after) > reach:
        after = after[:reach].rpartition(" ")[0] + " …"
    shift = len(before) - start
    moved = [Entity(e.text, e.label, e.start + shift, e.end + shift, e.score) for e in entities]
    return Document(before + text[start:end] + after, moved)
