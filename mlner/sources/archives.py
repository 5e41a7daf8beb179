"""Which members of an export's zip archive hold its posts. The others are never opened."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from mlner.errors import InputError
from mlner.files import BinaryFile, DataLog, FilePath, as_text, library_errors, open_binary, open_zip
from mlner.sources.exports import meta, whatsapp, x_archive

_TELEGRAM_FILE = re.compile(r"(?:.*/)?result\.json")
# The first that matches counts. Meta's private messages are read only from an export of nothing else.
_EXPORTS = (x_archive.TWEET_FILES, whatsapp.CHAT_FILES, _TELEGRAM_FILE, meta.POST_FILES, meta.MESSAGE_FILES)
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

        members = _content_of(archive.namelist())
        wanted = _members_with_posts(binary.name, members)
        notes = [member for member in members if x_archive.NOTE_FILES.fullmatch(member)]
        long_texts = _long_texts(map(opened, notes), log)
        for member in wanted:
            yield *opened(member), long_texts
        if unread := len(set(members) - {*wanted, *notes}):
            log.skipped["other archive file"] += unread


def long_texts_beside(name: str, log: DataLog) -> x_archive.LongTexts:
    """In an unpacked archive, the long tweets lie beside tweets.js."""
    paths = sorted(Path(name).expanduser().parent.glob("note-tweet*.js")) if name != "stdin" else []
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


def _members_with_posts(name: str, members: Sequence[str]) -> list[str]:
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
