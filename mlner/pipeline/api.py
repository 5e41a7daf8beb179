"""`mlner.predict`."""

from collections.abc import Iterable, Iterator
from typing import Any, overload

from mlner.document import Document
from mlner.names.name_list import Names
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO
from mlner.sources.posts import OnError, Post


@overload
def predict(  # type: ignore[overload-overlap]
    posts: Post,
    *,
    model: Model = ...,
    min_score: float = ...,
    names: Names | None = ...,
    rules: bool = ...,
) -> Document: ...
@overload
def predict(
    posts: Iterable[Post],
    *,
    model: Model = ...,
    min_score: float = ...,
    names: Names | None = ...,
    rules: bool = ...,
    live: bool | None = ...,
    workers: int = ...,
    on_error: OnError | None = ...,
) -> Iterator[Document]: ...
def predict(
    posts: Post | Iterable[Post],
    *,
    model: Model = AUTO,
    min_score: float = 0.0,
    names: Names | None = None,
    rules: bool = False,
    live: bool | None = None,
    workers: int = 1,
    on_error: OnError | None = None,
) -> Document | Iterator[Document]:
    """Find the entities in a text or tweet dict, or lazily and in order in an iterable or API page of them.

    Args:
        model: "auto" picks the pair for each post. Or a pair such as "hi-en", a model folder or a Tagger.
        min_score: Leave out entities that score lower, from 0 to 1.
        names: Your own names, as {"Amul": "ORG"}, a file of names and labels, or a NameList.
        rules: Also find entities by rule.
        live: Read `posts` in a thread, so that no result waits for a later post. By default that is
            done when `posts` has no length. Pass False for a source tied to its thread, as sqlite3 is.
        workers: How many processes tag.
        on_error: Called with the InputError of each bad post, which is then skipped rather than raised.
    """
    one_or_many: Any = posts
    return load(model).predict(
        one_or_many,
        min_score=min_score,
        names=names,
        rules=rules,
        live=live,
        workers=workers,
        on_error=on_error,
    )
