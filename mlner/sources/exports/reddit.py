"""Reddit submissions and comments: the API's listings with their replies, and the lines of a dump."""

from collections.abc import Iterator

from mlner.files import Record, objects_in
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import DELETED, Found, joined, unescape

NAME = "reddit"
SIGNATURES = [
    {"kind", "data"},
    {"title", "selftext"},
    {"title", "subreddit", "created_utc"},
    *({"body", key} for key in ("subreddit", "link_id", "created_utc")),
]
TEXT_FIELDS = ("body",)
_POST_KINDS = ("t1", "t3")
_REMOVED = (
    "[deleted]",
    "[removed]",
    "[deleted by user]",
    "[ Removed by Reddit ]",
    "[ Removed by moderator ]",
)


def recognises(record: Record) -> bool:
    if "kind" in record and "data" in record:
        return record["kind"] in ("Listing", "more", *_POST_KINDS) and isinstance(record["data"], dict)
    return "text" not in record


def posts(record: Record) -> Iterator[Found]:
    # A thread can be deeper than Python's recursion limit allows.
    waiting = [record]
    while waiting:
        thing = waiting.pop()
        is_wrapped = "kind" in thing and isinstance(thing.get("data"), dict)
        kind, data = (thing["kind"], thing["data"]) if is_wrapped else (None, thing)
        if kind == "Listing":
            waiting += reversed(objects_in(data.get("children")))
        elif kind is None or kind in _POST_KINDS:
            yield _post(data)
            waiting += objects_in([data.get("replies")])
        else:
            yield Found(data, skipped='"load more" link' if kind == "more" else "other Reddit object")


def _post(data: Record) -> Found:
    names = [name for name in ("title", "selftext", "body") if isinstance(data.get(name), str)]
    if not names:
        return Found(data, None, ("body",))
    parts = [data[name] for name in names]
    text = joined(part for part in parts if part not in _REMOVED)
    skipped = DELETED if any(parts) and not text else None
    return Found(
        data, unescape(text), (*names, "replies"), "id", time_field(data.get("created_utc")), skipped
    )
