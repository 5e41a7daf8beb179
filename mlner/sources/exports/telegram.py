"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timezone
from typing import Any

from mlner.files import Record, look_up, objects_in
from mlner.sources.post_dates import parse_time, time_field
from mlner.sources.post_fields import NO_TEXT, TIME_FIELD, Found, joined

NAME = "telegram"
SIGNATURES = [
    {"type", "messages"},
    {"chats"},
    {"left_chats"},
    {"type", "id", "date", "text"},
]
TEXT_FIELDS = ("text", "messages.text")
_CHAT_TYPES = (
    "saved_messages", "replies", "verification_codes", "personal_chat", "bot_chat", "private_group",
    "private_supergroup", "public_supergroup", "private_channel", "public_channel",
)  # fmt: skip


def recognises(record: Record) -> bool:
    if "messages" in record:
        return record.get("type") in _CHAT_TYPES
    if "text" in record:
        return record.get("type") in ("message", "service")
    return any(isinstance(look_up(record, f"{key}.list"), list) for key in ("chats", "left_chats"))


def recognises_table(row: Record) -> bool:
    return "date_unixtime" in row and "text" in row and recognises(row)


def posts(record: Record) -> Iterator[Found]:
    chats = [chat for key in ("chats", "left_chats") for chat in objects_in(look_up(record, f"{key}.list"))]
    if "messages" in record:
        chats = [dict(record)]
    elif "chats" not in record and "left_chats" not in record:
        yield _post(record, {})
    for chat in chats:
        for message in objects_in(chat.get("messages")):
            yield _post(message, {"chat": chat.get("name"), "chat_id": chat.get("id")})


def _post(message: Record, chat: Record) -> Found:
    if message.get("type") == "service":
        return Found(message, skipped="service message")
    text = _plain(message.get("text"))
    if isinstance(poll := message.get("poll"), dict):
        parts = [
            text,
            poll.get("question"),
            *(answer.get("text") for answer in objects_in(poll.get("answers"))),
        ]
        text = joined(part for part in map(_plain, parts) if isinstance(part, str))
    skipped = NO_TEXT if text == "" else None
    return Found(message, text, ("text", "text_entities"), "id", {**chat, **_time(message)}, skipped)


def _plain(text: Any) -> Any:
    """A text with links or styles is a list of its pieces."""
    if isinstance(text, list):
        return "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in text)
    return text


def _time(message: Record) -> dict[str, Any]:
    """`date` is the exporting computer's local time. With `date_unixtime`, it gives that zone too."""
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        local = parse_time(message["date"]).replace(tzinfo=UTC)
        offset = local - datetime.fromtimestamp(int(message["date_unixtime"]), UTC)
        return {TIME_FIELD: local.replace(tzinfo=timezone(offset)).isoformat()}
    return time_field(message.get("date"))
