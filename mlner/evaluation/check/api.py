"""`mlner.check`: what a labelled corpus holds, and what is wrong with it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, combinations

from mlner.document import Document, label_counts
from mlner.errors import InputError, check_minimum
from mlner.evaluation.check.inconsistencies import find_inconsistencies
from mlner.evaluation.check.report import CheckReport, Duplicate, Overlap, Split
from mlner.evaluation.duplicates import duplicate_key
from mlner.evaluation.scoring.matching import by_file
from mlner.files import Repair
from mlner.formats.corpus import Source, read_with_repairs
from mlner.formats.in_memory import holds_records


def check(
    data: Source | Mapping[str, Source], *, limit: int | None = 20, tag_names: Sequence[str] | None = None
) -> CheckReport:
    """Look for mistakes in labelled data, as a CheckReport: `print(check(["train.conll", "dev.conll"]))`.

    `data` is files, each a split, or a mapping such as {"train": ..., "dev": ...}. The report holds every
    finding and prints `limit` of each kind, or all for None. A row that cannot be read raises InputError.
    `tag_names` name integer tags, as for `read_corpus`.
    """
    if limit is not None:
        check_minimum("limit", limit, 1)
    splits, broken = _read_splits(data, tag_names)
    copies = {name: _copies(documents) for name, documents in splits.items()}
    duplicates = [
        Duplicate(name, posts, labels_differ=len({_labelling(post) for post in posts}) > 1)
        for name, by_key in copies.items()
        for posts in by_key.values()
        if len(posts) > 1
    ]
    overlaps = [
        Overlap(
            first, second, [(copies[first][key][0], post) for key in shared for post in copies[second][key]]
        )
        for first, second in combinations(splits, 2)
        if (shared := [key for key in copies[second] if key in copies[first]])
    ]
    # A post that was shared many times should vote for its labels once.
    distinct: dict[object, Document] = {}
    for key, posts in chain(*(by_key.items() for by_key in copies.values())):
        for post in posts:
            distinct.setdefault((key, _labelling(post)), post)
    return CheckReport(
        splits={name: _counted(documents) for name, documents in splits.items()},
        broken=broken,
        duplicates=sorted(duplicates, key=lambda group: (not group.labels_differ, -len(group.posts))),
        overlaps=overlaps,
        inconsistencies=find_inconsistencies(list(distinct.values())),
        limit=limit,
    )


def _read_splits(
    data: Source | Mapping[str, Source], tag_names: Sequence[str] | None
) -> tuple[dict[str, list[Document]], list[Repair]]:
    splits: dict[str, list[Document]] = {}
    broken: list[Repair] = []
    if isinstance(data, Mapping) and not holds_records(data):
        for name, source in data.items():
            splits[name], repairs = read_with_repairs(source, tag_names=tag_names)
            broken += repairs
    else:
        documents, broken = read_with_repairs(data, tag_names=tag_names)
        splits = by_file(documents)
    if not any(splits.values()):
        raise InputError("There are no posts to check. Give labelled files or Documents.")
    # A reader has already named the bad spans of the posts that it read.
    named = {repair.origin for repair in broken}
    for document in chain(*splits.values()):
        try:
            document.spans()
        except InputError as error:
            if document.origin not in named:
                broken.append(Repair("span that is unfit for training", document.origin, str(error)))
    return splits, broken


def _counted(documents: Sequence[Document]) -> Split:
    tokens = sum(len(document.words()) for document in documents)
    return Split(len(documents), tokens, dict(label_counts(documents).most_common()))


def _copies(documents: Sequence[Document]) -> dict[str, list[Document]]:
    by_key = defaultdict(list)
    for document in documents:
        by_key[duplicate_key(document.words())].append(document)
    return by_key


def _labelling(document: Document) -> tuple[tuple[str, str], ...]:
    # Copies may differ in their mentions, so a labelled one is no disagreement.
    names = (entity for entity in document.entities if not entity.text.startswith("@"))
    return tuple(sorted((duplicate_key([entity.text]), entity.label) for entity in names))
