"""The posts inside a JSON object from no known source, such as the reply of someone's API."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mlner.files import Record, look_up, matching
from mlner.sources.post_fields import DATE_NAMES, ID_NAMES, SURE_TEXT_NAMES, TEXT_NAMES, AmbiguousError

PAGE_KEYS = frozenset(
    {"data", "statuses", "results", "result", "items", "records", "tweets", "posts", "tweet"}
)
_NOTICE_KEYS = frozenset({
    "limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning",
    "friends", "control", "errors", "error", "meta", "connection_issue",
})  # fmt: skip
_NOT_POSTS = _NOTICE_KEYS | {"includes", "entities", "__twarc", "warnings"}
_STATUS_KEYS = ("status", "success", "ok", "code", "statuscode", "error")
_STATUS_WORDS = ("ok", "success", "error", "fail", "failed", "failure", "true", "false")
_MAX_DEPTH = 4

IsPost = Callable[[Record], bool]


def unwrap(record: Record, is_post: IsPost) -> list[Any] | None:
    """The records that `record` wraps: none in an API notice. None if it is a post itself."""
    has_text = any(isinstance(record[name], str) for name in matching(record, TEXT_NAMES))
    has_id = bool(matching(record, ID_NAMES))
    if has_text and has_id and matching(record, SURE_TEXT_NAMES):
        return None
    lists = dict(_post_lists(record, is_post))
    pages = [path for path in lists if path.partition(".")[0] in PAGE_KEYS]
    if has_text and not _is_status_reply(record):
        is_dated = bool(matching(record, DATE_NAMES))
        if not lists or (not pages and (has_id or is_dated or matching(record, SURE_TEXT_NAMES))):
            return None
        raise _ambiguous(matching(record, TEXT_NAMES)[:1], lists)
    if len(lists) > 1:
        raise _ambiguous([], lists)
    if lists:
        return next(iter(lists.values()))
    for key in sorted(PAGE_KEYS.intersection(record)):
        # Its items have no text, which each will report.
        if isinstance(record[key], list):
            return record[key]
        if isinstance(record[key], Mapping) and record[key]:
            return [record[key]]
    if has_text:
        return None if has_id else []
    others = [value for key, value in record.items() if key not in _NOT_POSTS and key != "timestamp_ms"]
    is_notice = not _NOTICE_KEYS.isdisjoint(record) and not any(
        isinstance(v, str | list | dict) and v for v in others
    )
    return [] if is_notice and not has_id else None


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
            if any(isinstance(item, Mapping) and is_post(item) for item in value):
                yield str(key), value
        elif isinstance(value, Mapping) and depth < _MAX_DEPTH:
            if key in PAGE_KEYS and is_post(value):
                yield key, [value]
            else:
                yield from (
                    (f"{key}.{path}", found) for path, found in _post_lists(value, is_post, depth + 1)
                )


def _is_status_reply(record: Record) -> bool:
    """Whether its only text is the `message` that an API sends beside a status or a page."""
    only_message = matching(record, TEXT_NAMES) == matching(record, ["message"])
    has_page = any(isinstance(record[key], list) for key in PAGE_KEYS.intersection(record))
    return only_message and (has_page or _says_status(record))


def _says_status(record: Record) -> bool:
    values = (record[key] for key in matching(record, _STATUS_KEYS))
    return any(str(value).lower() in _STATUS_WORDS or value in range(200, 600) for value in values)


def _ambiguous(own: list[str], lists: Mapping[str, list[Any]]) -> AmbiguousError:
    paths = list(own)
    for path, items in lists.items():
        first = next(item for item in items if isinstance(item, Mapping))
        paths.append(f"{path}.{next(iter(matching(first, TEXT_NAMES)), 'text')}")
    return AmbiguousError(f"the text could be {' or '.join(map(repr, paths))}")
