"""The posts of a file or pipe, in whichever format it has."""

import gzip
import os
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from mlner.document import Document
from mlner.errors import DataWarning, InputError
from mlner.files.json_values import json_values, leading_value
from mlner.files.tally import EMPTY_ROW, NOTICE, Tally
from mlner.files.text_source import LONGEST_POST, TOO_LONG, TextSource, check_bytes, open_source
from mlner.sources import tweets
from mlner.sources.post_fields import Fields
from mlner.sources.posts import OnError
from mlner.sources.table_posts import is_sure_header, table_posts

INPUT_FORMATS = {"text": "text", "json": "json", "jsonl": "json", "csv": "table", "tsv": "table"}
_BY_SUFFIX = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".csv": "table", ".tsv": "table"}
_OBJECT_START = re.compile(r'(?:\[\s*)?\{\s*"[^"]*"\s*:')
_INDENTED_START = re.compile(r'(?:\[\s*(?:\{\s*)?|\{\s*)"[^"]*"\s*[:,]|\[\s*\{\s*(?:"|\Z)')
_NOT_TEXT = re.compile(
    "\\A(?:PK\x03\x04|PAR1|BZh\\d1AY|\udcff\udcfe|\udcfe\udcff|\\(\udcb5/)|\x00.?\x00.?\x00"
)

Numbered = Iterator[tuple[int, Document]]


def read_posts(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str = "utf-8",
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The posts of any file that `mlner predict` reads, lazily, with the other fields in `fields`.

    A bad record raises InputError, unless `on_error` is given: that is called, and reading goes on.
    """
    if format is not None and format not in INPUT_FORMATS:
        raise InputError(f"Unknown format {format!r}. Use one of {', '.join(INPUT_FORMATS)}.")

    def stop(error: InputError) -> None:
        raise InputError(f"{error} To read past bad records, pass on_error=print.") from None

    tally = Tally(on_error or stop)
    yield from read_files([os.fspath(path)], Fields(text_field, id_field), tally, format, encoding)
    if tally.skips():
        warnings.warn(f"{os.fspath(path)}: skipped {tally.skips()}.", DataWarning, stacklevel=2)


def read_files(
    paths: Iterable[str], fields: Fields, tally: Tally, format: str | None = None, encoding: str = "utf-8"
) -> Iterator[Document]:
    for path in paths:
        with open_source(path, encoding) as source:
            try:
                for line, post in _numbered_posts(source, fields, tally, format):
                    post.origin = f"{source.name}:{line}"
                    if len(post.text) <= LONGEST_POST:
                        yield post
                    else:
                        tally.reject(
                            post.origin, f"the post is over the limit of {LONGEST_POST:,} characters"
                        )
            except (EOFError, gzip.BadGzipFile, zlib.error):
                tally.reject(
                    source.origin(source.line + 1), "the gzip data is cut off or damaged from here on"
                )
            except UnicodeError:
                tally.reject(source.origin(source.line + 1), f"the text is not {encoding} from here on")


def _numbered_posts(source: TextSource, fields: Fields, tally: Tally, format: str | None) -> Numbered:
    while (first := source.line_start()) and not first.strip().strip("\ufeff"):
        tally.skipped[EMPTY_ROW] += 1
    if not first:
        return iter(())
    if _NOT_TEXT.search(first):
        raise InputError(
            f"{source.name} is not UTF-8 text. Save a spreadsheet as CSV UTF-8, unpack an archive, "
            "or pass --encoding utf-16 for Windows' Unicode text."
        )
    source.give_back(first.removeprefix("\ufeff"))
    suffix = Path(source.name.lower().removesuffix(".gz")).suffix
    kind = INPUT_FORMATS[format] if format else _BY_SUFFIX.get(suffix) or _recognise(source, fields)
    if kind == "json":
        return _json_posts(source, fields, tally)
    if kind == "table":
        return table_posts(source, fields, tally)
    return _plain_posts(source, fields, tally, only_text=format is not None)


def _recognise(source: TextSource, fields: Fields) -> str:
    """By the first line, since on a live pipe the second may be long in coming."""
    first = source.line_start()
    start = first.strip()
    if "".join(start.split()) in ("[", "{", "[{"):
        second = source.line_start()
        source.give_back(first, second)
        return "json" if _INDENTED_START.match(start + second) else "text"
    source.give_back(first)
    if start.startswith(("{", "[")):
        try:
            value, rest = leading_value(start)
        except InputError:
            return "json" if _OBJECT_START.match(start) else "text"
        if _OBJECT_START.match(start):
            return "json" if rest.lstrip(", ")[:1] in ("", "{") else "text"
        is_texts = isinstance(value, list) and not rest and all(isinstance(item, str) for item in value)
        return "json" if is_texts and len(value) > 1 else "text"
    return "table" if fields.text or is_sure_header(first, fields) else "text"


def _json_posts(source: TextSource, fields: Fields, tally: Tally) -> Numbered:
    for line, record in json_values(source, tally):
        posts = tweets.posts_in(record, fields)
        if not posts:
            tally.skipped[NOTICE] += 1
        for post in posts:
            if isinstance(post, Document):
                yield line, post
            else:
                tally.reject(source.origin(line), post)


def _plain_posts(source: TextSource, fields: Fields, tally: Tally, *, only_text: bool) -> Numbered:
    for line in source.lines():
        try:
            if line is None:
                raise InputError(TOO_LONG)
            check_bytes(line)
        except InputError as error:
            tally.reject(source.origin(), error)
            continue
        text = line.rstrip("\r\n").removeprefix("\ufeff")
        if not text or text.isspace():
            tally.skipped[EMPTY_ROW] += 1
        elif text[0] == "{" and not only_text and (posts := _tweets_on_line(text, fields)):
            yield from ((source.line, post) for post in posts)
        else:
            yield source.line, Document(text)


def _tweets_on_line(line: str, fields: Fields) -> list[Document]:
    """A capture of JSON that begins with a banner, or in the middle of a record, looks like plain text."""
    try:
        record, rest = leading_value(line)
    except InputError:
        return []
    found = tweets.posts_in(record, fields)
    posts = [post for post in found if isinstance(post, Document)]
    return posts if len(posts) == len(found) and not rest.strip() else []
