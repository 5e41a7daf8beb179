"""Meta's JSON export of Facebook, Messenger, Instagram and Threads: posts, comments and messages."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from mlner.files import Record, look_up, objects_in
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import NO_TEXT, SYSTEM_MESSAGE, Found, joined

NAME = "meta"
_LISTS = (
    "comments_v2", "group_comments_v2", "group_posts_v2", "status_updates", "comments_media_comments",
    "comments_reels_comments", "comments_story_comments", "ig_stories", "ig_reels_media", "ig_igtv_media",
    "ig_archived_post_media", "text_post_app_text_posts",
)  # fmt: skip
SIGNATURES = [
    *({name} for name in _LISTS),
    {"participants", "messages"},
    {"sender_name", "timestamp_ms"},
    *({"timestamp", key} for key in ("data", "attachments", "label_values")),
    {"timestamp", "title"},
    {"string_map_data"},
    {"media"},
]
TEXT_FIELDS = ("content", "messages.content")
# In the export's zip.
POST_FILES = re.compile(
    r"(?:.*/)?(?:your_posts\w*|posts_\d+|comments(?:_\d+)?|(?:post|reels)_comments(?:_\d+)?|reels|stories"
    r"|group_posts_and_comments|your_comments_in_groups|threads_and_replies)\.json"
)
MESSAGE_FILES = re.compile(r"(?:.*/)?message_\d+\.json")
_FACEBOOK_KEYS = {"timestamp", "title", "data", "attachments", "tags"}
_TEXT_LABELS = ("Comment", "Caption", "Message")
_TIME_PATHS = (
    "timestamp_ms", "timestamp", "creation_timestamp", "media.0.creation_timestamp",
    "string_map_data.Time.timestamp", "string_map_data.Comment creation time.timestamp",
    "string_list_data.0.timestamp",
)  # fmt: skip
_BYTES = re.compile(r"(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})+")
# An Indic letter or an emoji, so written. No language has these runs.
_SURE_BYTES = re.compile(r"\xe0[\xa4-\xb5][\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}")
# What the app writes in a member's name.
_SYSTEM_TEXT = (
    r"(?:.{1,60} )?(?:sent an attachment\.|[Ll]iked a message|[Rr]eacted \S{1,12} to your message ?)"
    r"|.{1,60} (?:missed (?:an? |your ).{0,20}(?:call|chat).{0,60}|started an? (?:audio call|video chat)"
    r"|(?:left|created) the group\.|added .{1,200} to the group\.|named the group .{1,200}\.)"
    r"|You are now connected on Messenger\.?|(?:Audio call|Video chat) ended"
)


def recognises(record: Record) -> bool:
    if "text" in record:
        return False
    if "sender_name" in record or "string_map_data" in record or "label_values" in record:
        return True
    if "participants" in record:
        return any("sender_name" in item or "senderName" in item for item in _items(record)[:1])
    if "media" in record:
        return "creation_timestamp" in next(iter(objects_in(record["media"])), ())
    if "timestamp" in record:
        keys = {key for item in objects_in(record.get("data")) for key in item}
        is_own = all(key in ("post", "comment") or key.endswith("_timestamp") for key in keys)
        return is_own and record.keys() <= _FACEBOOK_KEYS and isinstance(record.get("data", []), list)
    return any(name in record for name in _LISTS)


def posts(record: Record) -> Iterator[Found]:
    if not any(name in record for name in (*_LISTS, "messages")):
        yield _post(record, {})
    chat = {"chat": _repaired(record.get("title", record.get("threadName")))} if "messages" in record else {}
    for item in _items(record):
        yield _post(item, chat)


def repaired_if_sure(text: str) -> str:
    """A record that was cut out of an export has lost Meta's keys, but not its encoding."""
    return _repaired(text) if _SURE_BYTES.search(text) else text


def _items(record: Record) -> list[dict[str, Any]]:
    return [item for name in (*_LISTS, "messages") for item in objects_in(record.get(name))]


def _post(record: Record, chat: Record) -> Found:
    item = _repaired(dict(record))
    text = joined(dict.fromkeys(text for text in _texts(item) if isinstance(text, str)))
    time = next(filter(None, (look_up(item, path) for path in _TIME_PATHS)), None)
    skipped = None if text else NO_TEXT
    if "call_duration" in item or ("sender_name" in item and re.fullmatch(_SYSTEM_TEXT, text)):
        skipped = SYSTEM_MESSAGE
    return Found(record, text, ("content", "text"), "id", {**item, **chat, **time_field(time)}, skipped)


def _texts(item: Record) -> Iterator[Any]:
    """What the member wrote. On Facebook, `title` is Meta's own "X commented on Y's post"."""
    yield item.get("content", item.get("text"))
    for part in objects_in(item.get("data")):
        yield from (part.get("post"), look_up(part, "comment.comment"))
    for attachment in objects_in(item.get("attachments")):
        yield from (look_up(part, "media.description") for part in objects_in(attachment.get("data")))
    if "media" in item or "uri" in item:
        yield from (part.get("title") for part in [item, *objects_in(item.get("media"))])
    yield from (look_up(item, f"string_map_data.{label}.value") for label in _TEXT_LABELS)
    yield look_up(item, "string_list_data.0.value")
    for part in objects_in(item.get("label_values")):
        if part.get("label") in _TEXT_LABELS:
            yield part.get("value")


def _repaired(value: Any) -> Any:
    """Meta writes each byte of UTF-8 as a character of its own. A text that is not so written stays."""
    if isinstance(value, dict):
        return {name: _repaired(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_repaired(item) for item in value]
    if not isinstance(value, str):
        return value
    # A tool that decomposes accents splits some of these characters in two.
    composed = normalize("NFC", value)
    return _BYTES.sub(_decoded, composed if _SURE_BYTES.search(composed) else value)


def _decoded(run: re.Match[str]) -> str:
    return run[0].encode("latin-1").decode(errors="replace")
