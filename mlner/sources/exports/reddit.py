"""Reddit submissions and comments: the API's listings, the lines of a dump, and tables made with PRAW."""

from collections.abc import Iterator

from mlner.files import Record, matching, objects_in, value_of
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import DELETED, ID_NAMES, Found, has_text, joined, unescape

NAME = "reddit"
SIGNATURES = [
    {"kind", "data"},
    {"title", "selftext"},
    {"title", "subreddit", "created_utc"},
    *({"body", key} for key in ("subreddit", "link_id", "created_utc")),
]
TEXT_FIELDS = ("body",)
_THREAD_NAMES = ("replies", "comments")
_POST_KINDS = ("t1", "t3")
# People name the columns of their own tables.
_BODY_NAMES = ("selftext", "posttext", "body")
_COMMENT_NAMES = ("commentbody", "commenttext", "comment")
_COUNT_NAMES = ("numcomments", "commsnum", "totalcomments")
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


def recognises_table(row: Record) -> bool:
    if matching(row, ["text"]):
        return False
    is_listing = len(matching(row, ("title", "score"))) == 2 and matching(row, _COUNT_NAMES)
    has_own_column = is_listing or matching(row, ("selftext", "subreddit", "linkid", "createdutc"))
    return bool(has_own_column and matching(row, (*_BODY_NAMES, *_COMMENT_NAMES)))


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
            for name in _THREAD_NAMES:
                waiting += reversed(objects_in(data.get(name)) or objects_in([data.get(name)]))
        else:
            yield Found(data, skipped='"load more" link' if kind == "more" else "other Reddit object")


def _post(data: Record) -> Found:
    names = [name for name in _text_names(data) if isinstance(data[name], str)]
    if not names:
        return Found(data, None, ("body",))
    parts = [data[name] for name in names]
    text = joined(part for part in parts if part not in _REMOVED)
    skipped = DELETED if any(parts) and not text else None
    id_name = next((name for name in matching(data, ID_NAMES) if data[name] not in ("", None)), None)
    threads = [name for name in _THREAD_NAMES if name == "replies" or objects_in(data.get(name))]
    time = time_field(value_of(data, "created_utc", "created"))
    return Found(data, unescape(text), (*names, *threads), id_name, time, skipped)


def _text_names(data: Record) -> list[str]:
    """A comment's row may repeat the title and text of its submission, which are then no part of it."""
    has_parent = matching(data, ("selftext", "commentid", "parentid", "linkid"))
    is_comment = has_parent or len(matching(data, ("id", "postid"))) == 2
    own = matching(data, (*_COMMENT_NAMES, "body") if is_comment else _COMMENT_NAMES)
    comment = [name for name in own if has_text(data, name)][:1]
    return comment or matching(data, ("title", *_BODY_NAMES)) or matching(data, (*_COMMENT_NAMES, "text"))[:1]
