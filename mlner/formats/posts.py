"""What `predict` takes, as Documents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mlner.document import Document

Post = str | Mapping[str, Any] | Document


def as_documents(posts: Iterable[Post]) -> Iterator[Document]:
    for post in posts:
        yield (
            post if isinstance(post, Document) else Document(post if isinstance(post, str) else post["text"])
        )
