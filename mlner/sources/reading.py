"""The posts of a file or pipe, in whichever format it has."""

import re
import warnings
from collections.abc import Iterable, Iterator

from mlner.document import Document
from mlner.errors import DataWarning, InputError, choose
from mlner.files import (
    EMPTY_ROW,
    DataLog,
    FilePath,
    OnError,
    TextFile,
    json_values,
    leading_value,
    open_text,
    suffix_of,
)
from mlner.sources import tweets
from mlner.sources.post_fields import Fields, text_field_remedy
from mlner.sources.table_posts import is_sure_header, table_posts

INPUT_FORMATS = {"text": "text", "json": "json", "jsonl": "json", "csv": "table", "tsv": "table"}
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".csv": "table", ".tsv": "table"}
_OBJECT_START = re.compile(r'(?:\[\s*)?\{\s*"[^"]*"\s*:')
_INDENTED_START = re.compile(r'(?:\[\s*(?:\{\s*)?|\{\s*)"[^"]*"\s*[:,]|\[\s*\{\s*(?:"|\Z)')
# In characters. X's longest post has 25,000.
MAX_POST_LENGTH = 250_000

Numbered = Iterator[tuple[int, Document]]


def read_posts(
    path: FilePath,
    *,
    format: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """Yield the posts of a file as Documents, with their other fields: `read_posts("tweets.jsonl.gz")`.

    `format` ("text", "json" or "csv"), `text_field` and `id_field` are recognised unless given. An unusable
    file raises InputError. So does a bad record, unless there is an `on_error` to call with it.
    """
    format = format and choose("format", format, INPUT_FORMATS)

    def stop(error: InputError) -> None:
        raise InputError(f"{error} To read past bad records, pass on_error=print.") from None

    log = DataLog(on_error or stop)
    yield from read_files([path], Fields(text_field, id_field), log, format, encoding)
    if log.skipped:
        warnings.warn(f"{path}: skipped {log.skips()}.", DataWarning, stacklevel=2)


def read_files(
    paths: Iterable[FilePath],
    fields: Fields,
    log: DataLog,
    format: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Document]:
    for path in paths:
        with open_text(path, log, encoding) as file:
            for line, post in _numbered_posts(file, fields, format):
                post.origin = file.origin(line)
                if len(post.text) <= MAX_POST_LENGTH:
                    yield post
                else:
                    file.reject(line, f"the post is over the limit of {MAX_POST_LENGTH:,} characters.")


def _numbered_posts(file: TextFile, fields: Fields, format: str | None) -> Numbered:
    while file.peek()[0].isspace() and file.peek()[0].endswith(("\r", "\n")):
        file.read_line()
        file.log.skipped[EMPTY_ROW] += 1
    if not file.peek()[0]:
        return iter(())
    kind = (
        INPUT_FORMATS[format] if format else _BY_SUFFIX.get(suffix_of(file.name)) or _recognise(file, fields)
    )
    if kind == "json":
        return _json_posts(file, fields)
    if kind == "table":
        return table_posts(file, fields)
    return _plain_posts(file, fields, only_text=format is not None)


def _recognise(file: TextFile, fields: Fields) -> str:
    """By the first line, since on a live pipe the second may be long in coming."""
    start = file.peek()[0].strip()
    if "".join(start.split()) in ("[", "{", "[{"):
        return "json" if _INDENTED_START.match(start + file.peek(2)[1]) else "text"
    if start.startswith(("{", "[")):
        try:
            value, rest = leading_value(start)
        except InputError:
            return "json" if _OBJECT_START.match(start) else "text"
        if _OBJECT_START.match(start):
            return "json" if rest.lstrip(", ")[:1] in ("", "{") else "text"
        is_texts = isinstance(value, list) and not rest and all(isinstance(item, str) for item in value)
        return "json" if is_texts and len(value) > 1 else "text"
    return "table" if fields.text or is_sure_header(start) else "text"


def _json_posts(file: TextFile, fields: Fields) -> Numbered:
    for line, record in json_values(file):
        posts = tweets.posts_in(record, fields)
        if not posts:
            file.log.skipped["API notice"] += 1
        for post in posts:
            if isinstance(post, Document):
                yield line, post
            else:
                file.reject(line, f"{post}. {text_field_remedy()}.")


def _plain_posts(file: TextFile, fields: Fields, *, only_text: bool) -> Numbered:
    for text in file:
        posts = _tweets_on_line(text, fields) if text[0] == "{" and not only_text else []
        for post in posts or [Document(text)]:
            yield file.line, post


def _tweets_on_line(line: str, fields: Fields) -> list[Document]:
    """A capture of JSON that begins with a banner, or in the middle of a record, looks like plain text."""
    try:
        record, rest = leading_value(line)
    except InputError:
        return []
    found = tweets.posts_in(record, fields)
    posts = [post for post in found if isinstance(post, Document)]
    return posts if len(posts) == len(found) and not rest.strip() else []
