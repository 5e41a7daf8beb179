"""The posts inside a JSON object from no known source, such as the reply of someone's API."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mlner.files import Record, look_up, matching, value_of
from mlner.sources.post_fields import DATE_NAMES, ID_NAMES, SURE_TEXT_NAMES, TEXT_NAMES, AmbiguousError
from mlner.sources.serialised import parsed

_PAGE_KEYS = frozenset({
    "data", "statuses", "results", "result", "items", "records", "tweets", "posts", "tweet",
    "node", "_source",
})  # fmt: skip
# What a post may hold, and still be a post.
_PARTS = ("comments", "replies", "hashtags", "mentions", "attachments", "media", "tags")
_NOTICE_KEYS = frozenset({
    "limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning",
    "friends", "control", "errors", "error", "meta", "connection_issue",
})  # fmt: skip
_NOT_POSTS = _NOTICE_KEYS | {"includes", "entities", "__twarc", "warnings", "text", "text_entities"}
_STATUS_KEYS = ("status", "success", "ok", "code", "statuscode", "error")
_STATUS_WORDS = ("ok", "success", "error", "fail", "failed", "failure", "true", "false")
_MAX_DEPTH = 4

IsPost = Callable[[Record], bool]


def may_hold_posts(keys: tuple[str, ...]) -> bool:
    """False if a record with these keys and a text is a post, whatever lists it has."""
    if not _PAGE_KEYS.isdisjoint(keys):
        return True
    if matching(keys, SURE_TEXT_NAMES):
        return False
    return bool(matching(keys, ["message"])) or not matching(keys, (*ID_NAMES, *DATE_NAMES))


def may_be_status(keys: tuple[str, ...]) -> bool:
    return "statusCode" in keys or bool(matching(keys, ["message"]) and matching(keys, _STATUS_KEYS))


def frame_rows(record: Record) -> list[Record]:
    """The rows of a frame that pandas wrote as one object: by columns (its default), by index, or split."""
    names, rows = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if not all(isinstance(value, dict) for value in record.values()):
        return []
    if _is_index(record):
        return list(record.values())
    index = next(iter(record.values()))
    if _is_index(index) and all(column.keys() == index.keys() for column in record.values()):
        return [{name: column[at] for name, column in record.items()} for at in index]
    return []


def _is_index(keys: Record) -> bool:
    return all(str(key).isdecimal() for key in keys)


def unwrap(record: Record, is_post: IsPost) -> list[Any] | None:
    """The records that `record` wraps: none in an API notice. None if it is a post itself."""
    # AWS Lambda's reply has its JSON in a string.
    is_reply = "statusCode" in record and not matching(record, SURE_TEXT_NAMES)
    if is_reply and isinstance(body := parsed(str(record.get("body"))), list | dict):
        return body if isinstance(body, list) else [body]
    texts = [name for name in matching(record, TEXT_NAMES) if isinstance(record[name], str)]
    is_tagged = isinstance(record.get("entities"), list) and "language" in record
    if texts and (is_tagged or not may_hold_posts(tuple(record))):
        return None
    lists = dict(_post_lists(record, is_post))
    if texts and not _is_status_reply(record):
        # With no id or date, a `message` beside `comments` may only say that they were fetched.
        parts = _PARTS if texts != ["message"] or matching(record, (*ID_NAMES, *DATE_NAMES)) else ()
        if rivals := {path: items for path, items in lists.items() if path.partition(".")[0] not in parts}:
            raise _ambiguous(texts[:1], rivals)
        return None
    if len(lists) > 1:
        raise _ambiguous([], lists)
    if lists:
        return next(iter(lists.values()))
    for key in sorted(_PAGE_KEYS.intersection(record)):
        # Its items have no text, which each will report.
        if isinstance(record[key], list):
            return record[key]
        if isinstance(record[key], Mapping) and record[key]:
            return [record[key]]
    if matching(record, ID_NAMES):
        return None
    filled = [
        key for key, value in record.items() if key not in _NOT_POSTS and (hasattr(value, "dtype") or value)
    ]
    if texts:
        if unread := [key for key in filled if isinstance(record[key], list)]:
            raise AmbiguousError(f"its {texts[0]!r} is a status, and {unread[0]!r} has no usual text field")
        return []
    has_content = any(isinstance(record[key], str | list | dict) and key != "timestamp_ms" for key in filled)
    return None if has_content or "text" in record or _NOTICE_KEYS.isdisjoint(record) else []


def reach(record: Record, paths: tuple[str, ...]) -> Iterator[tuple[Record, tuple[str, ...]]]:
    """Each record that the paths lead to, with what is left of them. In a list, each item is a record."""
    steps = paths[0].split(".")
    for count in range(1, len(steps) + 1):
        prefix = ".".join(steps[:count])
        items = look_up(record, prefix)
        is_indexed = count < len(steps) and steps[count].isdecimal()
        if (
            isinstance(items, list)
            and not is_indexed
            and all(f"{p}.".startswith(f"{prefix}.") for p in paths)
        ):
            rest = tuple(path[len(prefix) + 1 :] for path in paths)
            for item in items:
                if isinstance(item, Mapping) and all(rest):
                    yield from reach(item, rest)
                else:
                    yield {prefix: item}, (prefix,)
            return
    yield record, paths


def _post_lists(record: Record, is_post: IsPost, depth: int = 1) -> Iterator[tuple[str, list[Any]]]:
    """The path of each list of posts inside the record, or of a lone post under a key such as `data`."""
    for key, value in record.items():
        if key in _NOT_POSTS:
            continue
        if isinstance(value, list):
            if any(_holds_post(item, is_post) for item in value):
                yield str(key), value
        elif isinstance(value, Mapping) and depth < _MAX_DEPTH:
            if key in _PAGE_KEYS and is_post(value):
                yield key, [value]
            else:
                yield from (
                    (f"{key}.{path}", found) for path, found in _post_lists(value, is_post, depth + 1)
                )


def _holds_post(item: object, is_post: IsPost) -> bool:
    if not isinstance(item, Mapping):
        return False
    inner = [item[key] for key in _PAGE_KEYS.intersection(item) if isinstance(item[key], Mapping)]
    return any(map(is_post, [item, *inner]))


def _is_status_reply(record: Record) -> bool:
    """Whether its only text is the `message` that an API sends beside a status or a page."""
    if matching(record, TEXT_NAMES) != matching(record, ["message"]):
        return False
    has_page = any(isinstance(record[key], list) for key in _PAGE_KEYS.intersection(record))
    statuses = [record[key] for key in matching(record, _STATUS_KEYS)]
    # "ok" is also a common post, so it counts only beside a list that a post would not have.
    if any(isinstance(value, list) and key not in _PARTS for key, value in record.items()):
        statuses.append(value_of(record, "message"))
    return has_page or any(
        str(value).lower() in _STATUS_WORDS or value in range(200, 600) for value in statuses
    )


def _ambiguous(own: list[str], lists: Mapping[str, list[Any]]) -> AmbiguousError:
    paths = list(own)
    for path, items in lists.items():
        first = next(item for item in items if isinstance(item, Mapping))
        paths.append(f"{path}.{next(iter(matching(first, TEXT_NAMES)), 'text')}")
    return AmbiguousError(f"the text could be {' or '.join(map(repr, paths))}")
