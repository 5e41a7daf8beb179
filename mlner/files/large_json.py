"""An export that is one JSON object of any size, read in pieces of its own shape."""

import re
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from mlner.files import text_file
from mlner.files.text_file import TextFile

# The lists that make a chat or a video's comments large.
_LONG_LISTS = ("messages", "comments")
_LONG_LIST = re.compile(rf'"(?:{"|".join(_LONG_LISTS)})"\s*:\s*\[')
_ITEMS_IN_A_PIECE = 1000


def is_large_export(file: TextFile) -> bool:
    """Whether the object that comes next is over the limit for a record, and holds one of the long lists."""
    chunks: list[str] = []
    size = lines = 0
    while size <= text_file.MAX_RECORD_LENGTH and (chunk := file.chunk(by_line=True)):
        ends_indented_object = lines > 0 and chunks[-1].endswith("\n") and chunk[0] in "{}"
        ends_only_line = lines == 0 and chunk.endswith(("}\n", "}\r\n"))
        chunks.append(chunk)
        size, lines = size + len(chunk), lines + chunk.endswith("\n")
        if ends_indented_object or ends_only_line:
            break
    file.put_back(chunks)
    return size > text_file.MAX_RECORD_LENGTH and _LONG_LIST.search("".join(chunks)) is not None


def export_pieces(file: TextFile) -> Iterator[tuple[int, Any]]:
    """The object as far as it is read, again and again, each time with only the new items of its lists."""
    import ijson

    def read(size: int) -> bytes:
        return file.chunk().encode(errors="surrogateescape") if size else b""

    line, count = file.line + 1, 0
    builder = ijson.ObjectBuilder()
    lists: list[list[Any]] = []
    item_path = None
    try:
        for path, event, value in ijson.parse(
            SimpleNamespace(read=read), use_float=True, multiple_values=True
        ):
            if event == "start_map" and path == item_path:
                if count == _ITEMS_IN_A_PIECE:
                    yield line, builder.value
                    for items in lists:
                        items.clear()
                    # The videos or chats before this one are done with too.
                    for items in _lists_along(builder.value, path):
                        del items[:-1]
                    lists, count = lists[-1:], 0
                count += 1
            builder.event(event, value)
            if event == "start_array" and item_path is None and path.rpartition(".")[2] in _LONG_LISTS:
                item_path = f"{path}.item"
                lists += _lists_along(builder.value, f"{path}.item")[-1:]
            elif event == "end_array" and f"{path}.item" == item_path:
                item_path = None
            elif event == "end_map" and not path:
                yield line, builder.value
                builder, lists, count = ijson.ObjectBuilder(), [], 0
    except (ijson.JSONError, UnicodeError):
        file.reject(line, "the export is cut off or is not valid JSON. Export it again.")


def _lists_along(value: Any, path: str) -> list[list[Any]]:
    """The lists that are open at `path`, outermost first."""
    lists = []
    for step in path.split("."):
        if isinstance(value, list):
            lists.append(value)
            value = value[-1] if value else {}
        else:
            value = value.get(step, {}) if isinstance(value, dict) else {}
    return lists
