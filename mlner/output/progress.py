"""`<output>.progress`: the options of an unfinished output, and how many of its posts and bytes are done."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mlner.document import Document
from mlner.files import write_file


class Progress(NamedTuple):
    posts: int = 0
    posts_checksum: int = 0
    size: int = 0
    checksum: int = 0

    def after(self, posts: Sequence[Document], content: bytes = b"") -> "Progress":
        text = "".join([f"{post.id}\0{post.text}\0{post.fields}\0" for post in posts])
        return Progress(
            self.posts + len(posts),
            zlib.crc32(text.encode("utf-8", "surrogatepass"), self.posts_checksum),
            self.size + len(content),
            zlib.crc32(content, self.checksum),
        )

    def was_made_from(self, posts: Iterable[Document]) -> bool:
        seen = Progress()
        for post in posts:
            seen = seen.after([post])
        return (seen.posts, seen.posts_checksum) == (self.posts, self.posts_checksum)

    def starts(self, file: BinaryIO) -> bool:
        """Whether the file begins with the bytes that were written."""
        checksum, left = 0, self.size
        file.seek(0)
        while left > 0 and (piece := file.read(min(left, 2**20))):
            checksum, left = zlib.crc32(piece, checksum), left - len(piece)
        return (left, checksum) == (0, self.checksum)


def record_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.progress")


def read_progress(output: Path) -> tuple[Progress, dict[str, Any]] | None:
    """With the settings that it was made under. None if the record is missing or damaged."""
    try:
        record = json.loads(record_of(output).read_bytes())
        return Progress(*(int(record["done"][name]) for name in Progress._fields)), dict(record["settings"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def write_progress(output: Path, settings: Mapping[str, Any], done: Progress) -> None:
    write_file(record_of(output), json.dumps({"settings": settings, "done": done._asdict()}))
