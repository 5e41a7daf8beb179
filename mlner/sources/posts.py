"""What `predict` takes in Python, as Documents."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError
from mlner.files import DataLog, OnError
from mlner.sources.post_fields import NESTED, Fields
from mlner.sources.records import RecordReader

Post = str | Mapping[str, Any] | Document


def is_one_post(posts: object) -> bool:
    """False for a collection or stream of posts, and for an API page, however few tweets it has."""
    if isinstance(posts, str | Document):
        return True
    if isinstance(posts, Mapping):
        try:
            found = [post for post in RecordReader(Fields()).find(posts) if post.skipped != NESTED]
        except (InputError, RecursionError):
            return True
        return len(found) == 1 and any(found[0].record is record for record in (posts, *posts.values()))
    if hasattr(posts, "columns"):
        raise InputError('A table is not a list of posts. Pass table["text"] or table.to_dict("records").')
    if isinstance(posts, bytes) or not isinstance(posts, Iterable):
        raise InputError(
            f"predict takes a text, a tweet dict or an iterable of them, not {type(posts).__name__}. "
            "For a file, pass mlner.read_posts(path)."
        )
    return False


def as_documents(
    posts: Iterable[Post], on_error: OnError | None = None, fields: Fields | None = None
) -> Iterator[Document]:
    """A Document for each post, and for each post of a page or export. A missing value is an empty post."""
    reader, log = RecordReader(fields or Fields()), DataLog()
    for number, post in enumerate(posts, 1):
        if isinstance(post, str):
            yield Document(post)
        elif isinstance(post, Document):
            yield post
        elif _is_missing(post):
            yield Document("")
        else:
            for document in reader.read(post):
                if isinstance(document, Document):
                    yield document
                elif isinstance(document, str):
                    log.skipped[document] += 1
                elif on_error:
                    on_error(InputError(f"Post {number}: {document}."))
                else:
                    remedy = 'Pass texts or dicts with a "text", or on_error=print to skip bad ones.'
                    raise InputError(f"Post {number}: {document}. {remedy}")
    if log.skipped:
        warnings.warn(f"Skipped {log.skips()}.", DataWarning, stacklevel=2)


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"
