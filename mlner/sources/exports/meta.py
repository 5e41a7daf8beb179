"""Meta's JSON export of Facebook, Messenger, Instagram and Threads: posts, comments and messages."""

import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from mlner.files import Record, look_up, objects_in
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import DELETED, NO_TEXT, SYSTEM_MESSAGE, Found, joined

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
# Anyone may name a file so, but only Meta starts it with these keys.
FILE_START = re.compile(
    rf'"(?:{"|".join(_LISTS)}|string_map_data|label_values|creation_timestamp|participants|sender_name)":'
    r'|"timestamp": ?\d+,\s*"(?:data|attachments|tags)":'
)
_FACEBOOK_KEYS = {"timestamp", "title", "data", "attachments", "tags"}
_TEXT_LABELS = ("Comment", "Caption", "Message")
_TIME_PATHS = (
    "timestamp_ms", "timestamp", "creation_timestamp", "media.0.creation_timestamp",
    "string_list_data.0.timestamp",
)  # fmt: skip
_BYTES = re.compile(r"(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})+")
# An Indic letter or an emoji, so written. No language has these runs.
_SURE_BYTES = re.compile(r"\xe0[\xa4-\xb5][\x80-\xbf]|\xf0\x9f[\x80-\xbf]{2}")
_USERNAME = re.compile(r"[a-z\d._]{1,30}")
# What the app writes in a member's name. No key tells these from a message.
_NOTICE = re.compile(
    r"[Ll]iked a message|[Rr]eacted \S{1,12} to your message ?"
    r"|(?:Audio call|Video chat) ended|The (?:video |audio )?(?:call|chat) ended\."
    r"|You are now connected on Messenger\.?"
    r"|You can now (?:message and call|call) each other and see .{1,100}"
)
# A member might also type the `sayable` ones, about someone else.
_EVENT = re.compile(
    r"(?P<who>.{1,60}?) (?:sent an attachment\.|[Ll]iked a message|[Rr]eacted \S{1,12} to your message ?"
    r"|unsent a message\.?|(?:un)?pinned a message\."
    r"|started an? (?:audio call|video chat|(?:video )?call\.)\.?"
    r"|(?:set|cleared) (?:the|your|(?:his|her|their) own) (?:nickname|quick reaction|emoji)\b.{0,200}\."
    r"|wasn't notified about this message because they're in quiet mode\."
    r"|(?P<sayable>missed (?:an? |your )(?:video |audio )?(?:call|chat)(?: (?:from|with) .{1,60})?\."
    r"|(?:left|created|joined) the (?:group|(?:video )?(?:call|chat))\.|named the group .{1,200}\."
    r"|(?:added .{1,200} to|removed .{1,200} from) the group\."
    r"|(?:changed|removed) the (?:group photo|group name|(?:chat )?theme)(?: to .{1,200})?\.))"
)
_PRONOUN = r"(?i:I|we|he|she|they|who)\b"
_NAME = re.compile(rf"(?!{_PRONOUN})\S+(?: [^\sa-z]\S*){{0,3}}")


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
    times = [look_up(item, path) for path in _TIME_PATHS] + _labelled(item, "timestamp")
    time = next(filter(None, times), None)
    skipped = None if text else NO_TEXT
    if item.get("isUnsent") or item.get("is_unsent"):
        skipped = DELETED
    elif "call_duration" in item or ("sender_name" in item and _is_system_line(text, item["sender_name"])):
        skipped = SYSTEM_MESSAGE
    return Found(record, text, ("content", "text"), "id", {**item, **chat, **time_field(time)}, skipped)


def _is_system_line(text: str, sender: object) -> bool:
    """The app calls the sender "You", or by a whole name, a first name, a nickname or a username."""
    event = _EVENT.fullmatch(text)
    if event is None:
        return bool(_NOTICE.fullmatch(text))
    who = event["who"]
    if who == "You" or f"{sender} ".startswith(f"{who} "):
        return True
    if text.endswith(" sent an attachment.") and who.count(" ") < 3 and not re.match(_PRONOUN, who):
        return True
    return bool(_NAME.fullmatch(who)) and (not event["sayable"] or who.startswith(f"{sender} "))


def _labelled(item: Record, key: str) -> list[Any]:
    """The values or times of Instagram's entries, whose labels are in the account's language."""
    entries = item.get("string_map_data")
    parts = objects_in(list(entries.values())) if isinstance(entries, dict) else []
    return [part[key] for part in parts if part.get(key)]


def _translated_comment(item: Record) -> str | None:
    """A comment has a time, and comes before the username of the post's owner. Either may be missing."""
    values = [value for value in _labelled(item, "value") if isinstance(value, str)]
    if len(values) not in (1, 2) or not _labelled(item, "timestamp"):
        return None
    if any(label in _TEXT_LABELS or "time" in str(label).lower() for label in item["string_map_data"]):
        return None
    return next(
        (value for value in values if not _USERNAME.fullmatch(value)), values[0] if values[1:] else None
    )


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
    yield _translated_comment(item)
    yield look_up(item, "string_list_data.0.value")
    for part in objects_in(item.get("label_values")):
        if part.get("label") in _TEXT_LABELS:
            yield part.get("value")


def _repaired(value: Any) -> Any:
    """Meta writes each byte of UTF-8 as a character of its own. A text that is not so written stays."""
    if isinstance(value, dict):
        return {_repaired(name): _repaired(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_repaired(item) for item in value]
    if not isinstance(value, str):
        return value
    # A tool that decomposes accents splits some of these characters in two.
    composed = normalize("NFC", value)
    return _BYTES.sub(_decoded, composed if _SURE_BYTES.search(composed) else value)


def _decoded(run: re.Match[str]) -> str:
    return run[0].encode("latin-1").decode(errors="replace")
