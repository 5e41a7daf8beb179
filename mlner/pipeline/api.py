"""`mlner.predict`."""

from collections.abc import Iterable, Iterator
from typing import Any, overload

from mlner.document import Document
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO
from mlner.sources.posts import Post


@overload
def predict(posts: Post, **options: Any) -> Document: ...
@overload
def predict(posts: Iterable[Post], **options: Any) -> Iterator[Document]: ...
def predict(
    posts: Post | Iterable[Post],
    *,
    model: Model = AUTO,
    **options: Any,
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
    return load(model).predict(posts, **options)
