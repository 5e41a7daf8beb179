"""Which members of an export's zip archive hold its posts. Only those with a fitting name are opened."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO

from mlner.errors import InputError
from mlner.files import (
    BinaryFile,
    DataLog,
    FilePath,
    as_text,
    expanded,
    library_errors,
    open_binary,
    open_zip,
)
from mlner.sources.exports import meta, whatsapp, x_archive

_TELEGRAM_FILE = re.compile(r"(?:.*/)?result\.json")
_TELEGRAM_START = re.compile(r'"(?:about|personal_information|chats|left_chats|messages)":')
_TAKEOUT_FILE = re.compile(
    r"(?:.*/)?Takeout/[^/]+/(?:comments/comments(?:\(\d+\))?|live chats/live chats[^/]*)\.csv"
)
_START_BYTES = 16384
_NOT_CONTENT = re.compile(r"__MACOSX/.*|.*/|(?:.*/)?\.[^/]*")
_TEXT_FILE = re.compile(r"[^/]*\.txt")
_ATTACHMENT = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\..*")


def files_with_posts(
    binary: BinaryFile, log: DataLog
) -> Iterator[tuple[str, IO[bytes], x_archive.LongTexts]]:
    """Each one's name and content, with the archive's long tweets."""
    with open_zip(binary.content, binary.name) as archive:

        def opened(member: str) -> tuple[str, IO[bytes]]:
            with library_errors(binary.name, "a zip archive"):
                return f"{binary.name}/{member}", archive.open(member)

        def start_of(member: str) -> str:
            with library_errors(binary.name, "a zip archive"), archive.open(member) as content:
                return content.read(_START_BYTES).decode("utf-8-sig", errors="replace").lstrip()

        members = _content_of(archive.namelist())
        wanted = _members_with_posts(members, start_of)
        if not wanted:
            raise InputError(
                f"{binary.name} holds no tweets.js, WhatsApp chat, YouTube comments of Google Takeout, "
                "or JSON export of Telegram or Meta. Unpack it, and name the files to read."
            )
        notes = [member for member in members if x_archive.NOTE_FILES.fullmatch(member)]
        long_texts = _long_texts(map(opened, notes), log)
        for member in wanted:
            yield *opened(member), long_texts
        if unread := len(set(members) - {*wanted, *notes}):
            log.skipped["other archive file"] += unread


def long_texts_beside(name: str, log: DataLog) -> x_archive.LongTexts:
    """In an unpacked archive, the long tweets lie beside tweets.js."""
    paths = sorted(expanded(name).parent.glob("note-tweet*.js")) if name != "stdin" else []
    return _long_texts(((path, None) for path in paths), log)


def _long_texts(files: Iterable[tuple[FilePath, IO[bytes] | None]], log: DataLog) -> x_archive.LongTexts:
    long_texts = x_archive.LongTexts()
    for path, content in files:
        with open_binary(path, content=content) as binary, as_text(binary, log) as file:
            long_texts.add(file)
    return long_texts


def _content_of(members: Sequence[str]) -> list[str]:
    """The files of an archive, with part 2 before part 10."""

    def order(member: str) -> list[str]:
        return [
            part.zfill(20) if part.isdecimal() else part
            for part in re.split(r"(\d+)|\.\w+\Z", member)
            if part
        ]

    return sorted({member for member in members if not _NOT_CONTENT.fullmatch(member)}, key=order)


def _members_with_posts(members: Sequence[str], start_of: Callable[[str], str]) -> list[str]:
    """A name that anyone might give a file counts only if the content starts as the export's does."""

    def named(pattern: re.Pattern[str]) -> list[str]:
        return list(filter(pattern.fullmatch, members))

    if len(members) == 1:
        return list(members)
    # Takeout also holds the user's Drive, with files of any name.
    if named(_TAKEOUT_FILE) or any(member.startswith("Takeout/") for member in members):
        return named(_TAKEOUT_FILE)
    if tweets := named(x_archive.TWEET_FILES):
        return tweets
    # Someone may have renamed a WhatsApp chat, but not its attachments.
    for texts in (named(whatsapp.CHAT_FILES), named(_TEXT_FILE) if named(_ATTACHMENT) else []):
        if chats := [text for text in texts if whatsapp.starts_with_time(start_of(text))]:
            return chats
    if any(_TELEGRAM_START.search(start_of(member)) for member in named(_TELEGRAM_FILE)):
        return named(_TELEGRAM_FILE)
    posts, messages = named(meta.POST_FILES), named(meta.MESSAGE_FILES)
    if any(meta.FILE_START.search(start_of(member)) for member in posts + messages):
        # Private messages are read only from an export of nothing else.
        return posts or messages
    return []
