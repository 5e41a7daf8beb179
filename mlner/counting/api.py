"""`mlner.count`, and the loop that it shares with the command."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import length_hint
from typing import Any

from mlner.counting.counts import EntityCounter, NameCount
from mlner.counting.periods import Calendar
from mlner.counting.result import Counts
from mlner.document import Document
from mlner.errors import DataWarning, InputError, check_minimum
from mlner.files import DataLog, FilePath, OnError, suffix_of
from mlner.names.name_list import NameList, Names
from mlner.pairs import UNDETERMINED
from mlner.pipeline.batching import Batches, batches
from mlner.pipeline.loading import Model, load
from mlner.pipeline.steps import Options
from mlner.pipeline.tagger import AUTO
from mlner.sources.post_fields import Fields, restore_entities, text_paths
from mlner.sources.posts import as_documents, is_one_post
from mlner.sources.reading import PostReader

_CORPUS_SUFFIXES = (".conll", ".conllu", ".bio", ".iob")
_FILE_NAME = re.compile(r"\S+\.(?:txt|jsonl?|ndjson|js|[ct]sv|xlsx|parquet|conllu?|gz|zip)", re.IGNORECASE)


@dataclass
class Tally:
    """Counts batches of posts. Those that are tagged already keep their entities, unless `tag_again`."""

    options: Options
    calendar: Calendar | None = None
    tag_again: bool = False

    def __post_init__(self) -> None:
        self.counter = EntityCounter(self.calendar.by if self.calendar else None)

    def run(
        self,
        source: Batches,
        tag: Callable[[Batches], Batches],
        on_counted: Callable[[Sequence[Document]], object] = len,
    ) -> None:
        def count_batch(posts: Sequence[Document]) -> None:
            for post in posts:
                self.counter.add(post.entities, self.calendar.period_of(post) if self.calendar else None)
            on_counted(posts)

        def untagged() -> Batches:
            with closing(source):
                for batch in source:
                    if tagged := [post for post in batch if _is_tagged(post)]:
                        count_batch(self.options.apply_to_tagged(tagged))
                    yield [post for post in batch if not _is_tagged(post)]

        with closing(tag(source if self.tag_again else untagged())) as tagged_batches:
            for batch in tagged_batches:
                count_batch(batch)


def count(
    posts: Any,
    *,
    by: str | None = None,
    top: int | None = None,
    types: str | Sequence[str] = (),
    text_field: str | None = None,
    date_field: str | None = None,
    date_format: str | None = None,
    timezone: str | None = None,
    model: Model | None = None,
    min_score: float = 0.0,
    names: Names | None = None,
    rules: bool = False,
    workers: int = 1,
    live: bool | None = None,
    on_error: OnError | None = None,
) -> Counts:
    """Count who and what the posts mention: `mlner.count("tweets.jsonl", by="week").plot()`.

    `posts` is a file, a pandas or polars frame, or whatever `mlner.predict` takes or gives. Tagged posts keep
    their entities unless a `model` is named. The options that are not below are those of `mlner.predict`.
    An invalid post or option raises InputError, and a DataWarning counts the posts with no clear date.

    Args:
        by: "day", "week" or "month". The other date options imply "day".
        top: Keep this many names of each type in each period. The default is all.
        types: Only these labels, such as ["PER", "ORG"].
        text_field: The text's field or column, in a file, frame or dict.
        date_field: The date's field or column. The default is `created_at`, `date` or the like.
        date_format: A strptime pattern, for dates such as 01/02/2024.
        timezone: Such as "Asia/Kolkata". By default a date counts as it is written.
    """
    check_minimum("top", top or 0, 0)
    dates = (date_field, date_format, timezone)
    calendar = Calendar(by or "day", *dates) if by or any(dates) else None
    tagger = load(AUTO if model is None else model)
    tally = Tally(Options(min_score, NameList.of(names, tagger.labels), rules), calendar, model is not None)
    fields = Fields(text_paths(text_field), keep=calendar.fields if calendar else (), reuse_entities=True)
    if isinstance(posts, os.PathLike) or (isinstance(posts, str) and _names_a_file(posts)):
        documents, live = _read(posts, fields, on_error), False
    else:
        posts = _as_posts(posts)
        documents = map(_restored, as_documents(posts, on_error, replace(fields, keep=None)))
        live = length_hint(posts, -1) < 0 if live is None else live
    tally.run(
        batches(documents, live=live), lambda source: tagger.tag_batches(source, tally.options, workers)
    )
    counts = Counts(
        tally.counter, top or None, types.split(",") if isinstance(types, str) and types else types
    )
    for note in filter(None, [*counts.notes, calendar.problem if calendar else None]):
        warnings.warn(note, DataWarning, stacklevel=2)
    return counts


def count_entities(posts: Iterable[Document], *, top: int | None = None) -> list[NameCount]:
    """The `top` names of each label in tagged Documents, as the rows of `mlner.count(posts, top=top)`."""
    return count(map(_as_labelled, posts), top=top, live=False).rows


def is_corpus(path: FilePath) -> bool:
    return suffix_of(path) in _CORPUS_SUFFIXES


def read_labelled(path: FilePath) -> Iterator[Document]:
    """The posts of a file of tokens and tags, to be counted from those tags."""
    from mlner.formats.corpus import read_corpus

    return map(_as_labelled, read_corpus(path))


def _is_tagged(post: Document) -> bool:
    return post.language is not None or bool(post.entities)


def _as_labelled(post: Document) -> Document:
    """A labelled post that has no entity must not pass for a raw one."""
    return post if _is_tagged(post) else post.tagged([], UNDETERMINED)


def _names_a_file(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text)) or os.path.isfile(text)  # noqa: PTH113 (it takes any text)


def _read(path: FilePath, fields: Fields, on_error: OnError | None) -> Iterator[Document]:
    log = DataLog(on_error)
    yield from read_labelled(path) if is_corpus(path) else PostReader(fields, log).read([path])
    if log.skipped:
        warnings.warn(f"{path}: skipped {log.skips()}.", DataWarning, stacklevel=2)


def _as_posts(posts: Any) -> Any:
    if hasattr(posts, "columns"):
        if not hasattr(posts, "to_dicts") and not hasattr(posts, "to_dict"):
            raise InputError(
                f"count takes a pandas or polars DataFrame, not {type(posts).__name__}. Collect it."
            )
        rows = posts.to_dicts() if hasattr(posts, "to_dicts") else posts.to_dict("records")
        return list(map(_frame_row, rows))
    if is_one_post(posts) or isinstance(posts, Mapping):
        return [posts]
    if isinstance(posts, Sequence) and any(
        isinstance(post, Document) and post.entities and post.language is None for post in posts
    ):
        return [_as_labelled(post) if isinstance(post, Document) else post for post in posts]
    return posts


def _frame_row(row: dict[str, Any]) -> dict[str, Any]:
    """A row of `with_entities` as the record that `predict` writes. An empty cell is an empty text."""
    row = {
        name: "" if value is None or type(value).__name__ == "NAType" else value
        for name, value in row.items()
    }
    entities = row.get("entities")
    if hasattr(entities, "tolist"):
        entities = entities.tolist()  # type: ignore[union-attr]
    return {"language": UNDETERMINED, **row, "entities": entities} if isinstance(entities, list) else row


def _restored(post: Document) -> Document:
    """`read_posts` leaves the results of `predict` among a post's fields."""
    fields = post.fields or {}
    if _is_tagged(post) or "language" not in fields or not isinstance(fields.get("entities"), list):
        return post
    post = post.tagged([], None)
    restore_entities(post, fields["language"], fields["entities"])
    return post
