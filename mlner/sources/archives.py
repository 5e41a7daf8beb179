"""Which members of an export's zip archive hold its posts. The others are never opened."""

import re
from collections.abc import Sequence

from mlner.errors import InputError
from mlner.sources.exports import meta, whatsapp, x_archive

_TELEGRAM_FILE = re.compile(r"(?:.*/)?result\.json")
# The first that matches counts. Meta's private messages are read only from an export of nothing else.
_EXPORTS = (x_archive.TWEET_FILES, whatsapp.CHAT_FILES, _TELEGRAM_FILE, meta.POST_FILES, meta.MESSAGE_FILES)
_NOT_CONTENT = re.compile(r"__MACOSX/.*|.*/|(?:.*/)?\.[^/]*")
_TEXT_FILE = re.compile(r"[^/]*\.txt")
_ATTACHMENT = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\..*")


def content_of(members: Sequence[str]) -> list[str]:
    """The files of an archive, with part 2 before part 10."""

    def order(member: str) -> list[str]:
        return [
            part.zfill(20) if part.isdecimal() else part
            for part in re.split(r"(\d+)|\.\w+\Z", member)
            if part
        ]

    return sorted({member for member in members if not _NOT_CONTENT.fullmatch(member)}, key=order)


def members_with_posts(name: str, members: Sequence[str]) -> list[str]:
    for pattern in _EXPORTS:
        if found := [member for member in members if pattern.fullmatch(member)]:
            return found
    # Someone may have renamed a WhatsApp chat, but not its attachments.
    texts = [member for member in members if _TEXT_FILE.fullmatch(member)]
    if len(texts) == 1 and any(map(_ATTACHMENT.fullmatch, members)):
        return texts
    if len(members) == 1:
        return list(members)
    raise InputError(
        f"{name} holds no tweets.js, WhatsApp chat, or JSON export of Telegram or Meta. "
        "Unpack it, and name the files to read."
    )
