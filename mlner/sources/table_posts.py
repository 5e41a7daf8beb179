"""Posts in a CSV or TSV export, with the columns found by name."""

import json
from collections.abc import Iterator
from contextlib import suppress

from mlner.document import Document
from mlner.errors import InputError, excerpt, option
from mlner.files import TextFile, as_id, find_header, matching, read_header, read_rows
from mlner.sources.post_fields import DATE_NAMES, ID_NAMES, TEXT_NAMES, Fields, text_field_remedy, text_names
from mlner.sources.tweets import restore_entities

_OTHER_USUAL_NAMES = (*ID_NAMES, *DATE_NAMES, "user", "username", "author", "lang", "language", "label")


def is_sure_header(line: str) -> bool:
    """Whether the line cannot be a post with commas in it, as `message, please` could."""
    return find_header(line, TEXT_NAMES, _OTHER_USUAL_NAMES) is not None


def table_posts(file: TextFile, fields: Fields) -> Iterator[tuple[int, Document]]:
    header = read_header(file, [fields.text] if fields.text else TEXT_NAMES)
    if not header.names:
        wanted = repr(fields.text) if fields.text else "the text (text, tweet, content, ...)"
        raise InputError(
            f"{file.name}: no header names a column for {wanted}. It starts {excerpt(file.peek()[0])}. "
            f"{text_field_remedy()}, or pass {option('format', 'text')} if each line is a post."
        )
    names: list[str] = []
    for number, name in enumerate(header.names, 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{number}")
    try:
        texts = matching(names, [fields.text]) if fields.text else text_names(names)
    except InputError as error:
        raise file.error(file.line, f"{error}. {text_field_remedy()}.") from None
    id_name = next(iter(matching(names, [fields.id] if fields.id else ID_NAMES)), "")
    if fields.id and not id_name:
        raise file.error(file.line, f"there is no column {fields.id!r}. It has {', '.join(names)}.")
    for line, cells in read_rows(file, header, free_text=True):
        row = dict(zip(names, cells, strict=False))
        text_name = next((name for name in texts if row.get(name)), texts[0])
        if not row.keys().isdisjoint(texts):
            post = Document(row.get(text_name, ""), id=as_id(row.get(id_name)))
            post.fields = fields.kept(row, (text_name, id_name))
            if fields.reuse_entities and "language" in row and "entities" in row:
                with suppress(ValueError, RecursionError):
                    restore_entities(post, row["language"], json.loads(row["entities"]))
            yield line, post
        elif cells:
            file.reject(line, "the row ends before its text. Put a text with a line break in double quotes.")
