"""Reddit submissions and comments: the API's listings, the lines of a dump, and tables made with PRAW."""

from collections.abc import Iterator

from mlner.files import Record, as_id, matching, objects_in, value_of
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import DELETED, ID_NAMES, NESTED, TIME_FIELD, Found, has_text, joined, unescape

NAME = "reddit"
SIGNATURES = [
    {"kind", "data"},
    {"title", "selftext"},
    {"title", "subreddit", "created_utc"},
    *({"body", key} for key in ("subreddit", "link_id", "created_utc")),
]
TEXT_FIELDS = ("body",)
_POST_KINDS = ("t1", "t3")
# People name the columns of their own tables.
_BODY_NAMES = ("selftext", "posttext", "body")
_COMMENT_NAMES = ("commentbody", "commenttext")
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
    if matching(row, ("text", "fulltext")):
        return False
    is_listing = len(matching(row, ("title", "score"))) == 2 and matching(row, _COUNT_NAMES)
    has_own_column = is_listing or matching(row, ("selftext", "subreddit")) or "created_utc" in row
    return bool(has_own_column and matching(row, (*_BODY_NAMES, *_COMMENT_NAMES, "comment")))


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
            yield from (Found(comment, skipped=NESTED) for comment in objects_in(data.get("comments")))
        else:
            yield Found(data, skipped='"load more" link' if kind == "more" else "other Reddit object")


def _post(data: Record) -> Found:
    names = [name for name in _text_names(data) if isinstance(data[name], str)]
    if not names:
        return Found(data, None, ("body",))
    parts = [data[name] for name in names]
    text = joined(part for part in dict.fromkeys(parts) if part not in _REMOVED)
    skipped = DELETED if any(parts) and not text else None
    id_name = next(iter(matching(data, ID_NAMES)), None)
    time = time_field(value_of(data, "created_utc", TIME_FIELD, "created"))
    return Found(data, unescape(text), (*names, "replies"), id_name, time, skipped)


def _text_names(data: Record) -> list[str]:
    """A comment's row may repeat the title and text of its submission, which are then no part of it."""
    is_comment = not matching(data, ("title", "selftext")) or _is_comment(data)
    own = matching(data, (*_COMMENT_NAMES, "body", "comment") if is_comment else _COMMENT_NAMES)
    comment = [name for name in own if has_text(data, name)][:1]
    return comment or matching(data, ("title", *_BODY_NAMES)) or own


def _is_comment(data: Record) -> bool:
    """Beside a `post_id`, an `id` in digits is only the row's number."""
    own_id, post_id = as_id(value_of(data, "id")), as_id(value_of(data, "postid"))
    has_parent = any(as_id(data[name]) for name in matching(data, ("commentid", "parentid", "linkid")))
    return has_parent or bool(own_id and post_id and own_id != post_id and not own_id.isdecimal())
