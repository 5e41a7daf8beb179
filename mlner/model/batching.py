"""Posts to batches."""

from collections.abc import Iterable, Iterator
from itertools import islice

from mlner.document import Document


def batches(posts: Iterable[Document], size: int = 4096) -> Iterator[list[Document]]:
    posts = iter(posts)
    while batch := list(islice(posts, size)):
        yield batch
