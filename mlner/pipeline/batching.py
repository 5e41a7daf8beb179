"""Posts to batches that close by size or, on a live source, by time."""

import contextvars
import threading
from collections.abc import Generator, Iterable

from mlner.document import Document

MAX_BATCH_SIZE = 4096
MAX_BATCH_CHARACTERS = 600_000
# A long post may have a token for each character, and several such would take too much memory together.
_LONG_POST, _LONG_POST_WEIGHT = 10_000, 3
# How long a post waits for others to share its batch.
_GATHERING_SECONDS = 0.005

Batches = Generator[list[Document], None, None]


def batches(posts: Iterable[Document], *, live: bool = False) -> Batches:
    """Batches in order. An error in `posts` is raised after the posts that came before it.

    A `live` source is read in a thread, and gives one empty batch each time it falls quiet.
    """
    return _timed_batches(posts) if live else _full_batches(posts)


def _weight(post: Document) -> int:
    length = len(post.text)
    return length * _LONG_POST_WEIGHT if length > _LONG_POST else length


def _is_full(batch: list[Document], characters: int) -> bool:
    return len(batch) >= MAX_BATCH_SIZE or characters >= MAX_BATCH_CHARACTERS


def _full_batches(posts: Iterable[Document]) -> Batches:
    batch: list[Document] = []
    characters = 0
    try:
        for post in posts:
            batch.append(post)
            characters += _weight(post)
            if _is_full(batch, characters):
                yield batch
                batch, characters = [], 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch


def _timed_batches(posts: Iterable[Document]) -> Batches:
    inbox = _Inbox()
    # A daemon, because nothing can wake a thread that waits on a quiet source.
    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(inbox.fill, posts), name="mlner-reader", daemon=True).start()
    try:
        while inbox.wait():
            yield inbox.take()
            if not inbox.wait(_GATHERING_SECONDS):
                yield []
    finally:
        inbox.close()
    if inbox.error is not None:
        inbox.error.add_note(
            "mlner read the posts in a thread. If they are tied to their own, pass live=False."
        )
        raise inbox.error


class _Inbox:
    """At most one batch, which one thread fills while another tags the batch before it."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self._posts: list[Document] = []
        self._characters = 0
        self._full = self._closed = False
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)

    def fill(self, posts: Iterable[Document]) -> None:
        try:
            for post in posts:
                with self._lock:
                    self._posts.append(post)
                    self._characters += _weight(post)
                    self._full = _is_full(self._posts, self._characters)
                    if self._full or len(self._posts) == 1:
                        self._changed.notify_all()
                        self._changed.wait_for(lambda: self._closed or not self._full)
                    if self._closed:
                        return
        except BaseException as error:
            self.error = error
        finally:
            self.close()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether there is a post, once there is one or the source or the time has run out."""
        with self._lock:
            self._changed.wait_for(lambda: self._posts or self._closed, seconds)
            return bool(self._posts)

    def take(self) -> list[Document]:
        with self._lock:
            self._changed.wait_for(lambda: self._full or self._closed, _GATHERING_SECONDS)
            posts, self._posts, self._characters, self._full = self._posts, [], 0, False
            self._changed.notify_all()
            return posts

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._changed.notify_all()
