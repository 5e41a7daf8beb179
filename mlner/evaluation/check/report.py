"""What a corpus check returns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mlner.document import Document
from mlner.errors import counted, excerpt, option
from mlner.evaluation.check.inconsistencies import Inconsistency
from mlner.evaluation.scoring.scores import percent
from mlner.files import Repair
from mlner.output.display import Block, Cell, Displayed, Table


class Split(NamedTuple):
    posts: int
    tokens: int
    per_type: dict[str, int]


class Duplicate(NamedTuple):
    """Copies of one post within a split."""

    split: str
    posts: list[Document]
    labels_differ: bool


class Overlap(NamedTuple):
    """Each post of `second` that is also in `first`, as (its first copy there, the post)."""

    first: str
    second: str
    pairs: list[tuple[Document, Document]]


@dataclass(frozen=True, repr=False)
class CheckReport(Displayed):
    splits: dict[str, Split]
    broken: list[Repair]
    duplicates: list[Duplicate]
    overlaps: list[Overlap]
    inconsistencies: list[Inconsistency]
    limit: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "splits": {name: split._asdict() for name, split in self.splits.items()},
            "broken": [repair._asdict() | {"origin": str(repair.origin or "")} for repair in self.broken],
            "duplicates": [
                group._asdict() | {"posts": list(map(Document.location, group.posts))}
                for group in self.duplicates
            ],
            "overlaps": [
                overlap._asdict() | {"pairs": [list(map(Document.location, pair)) for pair in overlap.pairs]}
                for overlap in self.overlaps
            ],
            "inconsistencies": [item.to_dict() for item in self.inconsistencies],
        }

    def blocks(self) -> Iterator[Block]:
        yield self._counts()
        yield from self._broken()
        yield from self._duplicates()
        yield from self._overlaps()
        yield from self._inconsistencies()

    def _counts(self) -> Table:
        splits = self.splits.values()
        labels = sum((Counter(split.per_type) for split in splits), Counter[str]())
        rows: list[list[Cell]] = [
            ["posts", *(split.posts for split in splits)],
            ["tokens", *(split.tokens for split in splits)],
            ["entities", *(sum(split.per_type.values()) for split in splits)],
        ]
        rows += [
            [label, *(split.per_type.get(label, 0) for split in splits)] for label, _ in labels.most_common()
        ]
        return Table(["", *self.splits], rows)

    def _broken(self) -> Iterator[Block]:
        yield f"Broken tags, rows and spans: {len(self.broken):,}"
        for kind, count in Counter(repair.kind for repair in self.broken).most_common():
            yield f"{count:,} × {kind}"
            yield from self._listed(
                ["at", "found"],
                [(str(repair.origin or ""), repair.value) for repair in self.broken if repair.kind == kind],
            )

    def _inconsistencies(self) -> Iterator[Block]:
        yield f"Names labelled in more than one way, likeliest mistakes first: {len(self.inconsistencies):,}"
        rows = []
        for item in self.inconsistencies:
            here, elsewhere = f"{len(item.mentions)} × {item.label}", f"{item.usual_count} × {item.usual}"
            first = item.mentions[0].document.location()
            rows.append((f"{item.suspicion:.2f}", item.text, here, elsewhere, first, item.context()))
        yield from self._listed(["suspicion", "name", "here", "elsewhere", "first at", "context"], rows)

    def _duplicates(self) -> Iterator[Block]:
        differing = sum(group.labels_differ for group in self.duplicates)
        remark = f" ({differing:,} with labels that differ)" if differing else ""
        yield f"Posts that are repeated within a split: {len(self.duplicates):,}{remark}"
        rows = [
            (
                len(posts),
                "differ" if differ else "agree",
                *map(Document.location, posts[:2]),
                excerpt(posts[0].text),
            )
            for _, posts, differ in self.duplicates
        ]
        yield from self._listed(["copies", "labels", "first at", "again at", "text"], rows)

    def _overlaps(self) -> Iterator[Block]:
        if len(self.splits) > 1 and not self.overlaps:
            yield "No post is in two splits."
        for first, second, pairs in self.overlaps:
            share = percent(len(pairs), self.splits[second].posts)
            yield f"Also in {first}: {counted(len(pairs), 'post')} of {second} ({share:.1f}%)"
            rows = [(post.location(), twin.location(), excerpt(post.text)) for twin, post in pairs]
            yield from self._listed(["at", "also at", "text"], rows)

    def _listed(self, header: list[str], rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
        shown = rows[: self.limit]
        if shown:
            yield Table(header, shown)
        if len(shown) < len(rows):
            yield f"… and {len(rows) - len(shown):,} more. To list them, raise {option('limit')}."
