"""WhatsApp's "Export chat", from Android or iPhone, and copied messages, with the dates of any region."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mlner.errors import excerpt, option
from mlner.files import TextFile
from mlner.sources.exports.whatsapp_stamps import IPHONE, MARKS, layout_of, shows_day_first, time_of
from mlner.sources.post_fields import DELETED, SYSTEM_MESSAGE, TIME_FIELD, Found

NAME = "whatsapp"
# An iPhone numbers its attachments.
CHAT_FILES = re.compile(r"(?:.*/)?(?:_chat|(?!0\d{7}-)(?=[^/]*WhatsApp)[^/]*)\.txt", re.IGNORECASE)
_MEDIA = "media message"
# iPhone starts with this mark whatever the app wrote itself, in any language.
_MARK = "\u200e"
_SENDER = re.compile(r"(.{1,100}?):(?:\s|\Z)")
_LOG_LEVEL = re.compile(
    r"(?:[\w.]{1,60}(?:\.| - ))?\[?(?:trace|debug|info|warn|warning|error|fatal|critical)(?:[]:]| - )",
    re.IGNORECASE,
)
_MEDIA_LINE = (
    # <Media omitted>, in any language. Other words in plain Latin letters were typed.
    r"<(?=[^<>\n]{0,60}(?:(?i:med[iy]|omit)|[^\0-~]))[^<>\d\n]{2,60}>|<[^<>:\n]{1,30}: [^<>\n]+\.\w{2,5}>"
    r"|[^\n]{1,200}\.\w{2,5} (?:\(file attached\)|<\u200e?attached>)"
    r"|[A-Z]{3}-\d{8}-WA\d{4}\.\w* \([^()\n]+\)|(?:image|video|audio|sticker|GIF|document) omitted|null"
    r"|location: https://maps\.google\.com/\S+|live location shared|Missed (?:group )?(?:voice|video) call"
    r"|Waiting for this message"
)
# In any language, a document's name stands twice: on Android's next line, or before an iPhone's attachment.
_DOCUMENT = re.compile(
    rf"[{MARKS}]?(?P<name>.{{1,200}})"
    r"(?:(?P<suffix>\.\w{0,5}) \([^()\n]{1,60}\)\n(?P=name)(?P=suffix)?"
    r"| \u200e?<[^<>:\n]{1,30}: \d{8}-(?P=name)(?:\.\w{2,5})?>) *(?:\n|\Z)"
)
# A shared place, with its name and address. The app's label is "location", or one word of another script.
_PLACE = re.compile(
    r"(?:.+\n.+\n)?(?:location|[^\0-~]{1,20}): https://maps\.google\.com/\?q=-?[\d.]+,-?[\d.]+"
    r"|.{1,300}: https://foursquare\.com/v/[\da-f]+"
)
_EDITED = re.compile(rf" ?{_MARK}?<This message was edited> *\Z")
_POLL_OPTION = re.compile(rf"^{_MARK}?OPTION: (.*) \([^()\n]*\) *$", re.MULTILINE)
_DELETED_TEXT = re.compile(
    r"This message was deleted(?: by an admin| by admin(?:[ \u202f\xa0][^\s,?!]+){0,4})?"
    r"|You deleted this message(?: as admin)?|यह मैसेज डिलीट कर दिया गया|यह संदेश हटा दिया गया था"
)
# A system line has no sender, but a group's name in it may hold a colon.
_NOT_A_SENDER = r" (?:changed|created) (?:the |this )?(?:group|subject|community)\b|\A[^\"“]* [\"“][^\"”]*\Z"


@dataclass
class _Message:
    line: int
    stamp: re.Match[str]
    lines: list[str]


def recognises(lines: list[str]) -> bool:
    """Whether the first line starts a message. One with no sender, as in a log, needs more to show it."""
    layout = layout_of(lines[0])
    if layout is None:
        return False
    bodies = [line[stamp.end() :].rstrip() for line in lines if (stamp := layout.match(line))]
    if 2 * sum(bool(_LOG_LEVEL.match(body)) for body in bodies) > len(bodies):
        return "end-to-end" in bodies[0]
    return any(_SENDER.match(body) or "end-to-end" in body for body in bodies)


def starts_with_time(line: str) -> bool:
    return layout_of(line) is not None


def posts(file: TextFile) -> Iterator[tuple[int, Found]]:
    """Messages wait until a date shows whether the day or the month comes first."""
    day_first = None
    waiting: list[_Message] = []
    for message in _messages(file):
        if day_first is None:
            day_first = shows_day_first(message.stamp, (waiting[-1] if waiting else message).stamp)
        waiting.append(message)
        if day_first is not None:
            yield from ((held.line, _post(held, day_first)) for held in waiting)
            waiting.clear()
    yield from ((held.line, _post(held, None)) for held in waiting)


def _messages(file: TextFile) -> Iterator[_Message]:
    layout = layout_of(file.peek()[0])
    if layout is None:
        problem = f"{excerpt(file.peek()[0])} does not start with a WhatsApp message's date and time."
        raise file.error(file.line + 1, f"{problem} Remove it, or leave out {option('format')}.")
    message = None
    for line in iter(file.read_line, ""):
        if not file.accepts(line, file.line):
            continue
        # The other layout inside a message is a quotation that someone pasted.
        if stamp := layout.match(line):
            if message:
                yield message
            message = _Message(file.line, stamp, [line[stamp.end() :].rstrip("\r\n")])
        elif message:
            message.lines.append(line.rstrip("\r\n"))
    if message:
        yield message


def _post(message: _Message, day_first: bool | None) -> Found:
    sender = _SENDER.match(message.lines[0])
    if sender is None or re.search(_NOT_A_SENDER, sender[1]):
        return Found({}, skipped=SYSTEM_MESSAGE)
    readings = {
        time_of(message.stamp, day_first=order) for order in (True, False) if day_first in (None, order)
    }
    time = readings.pop() if len(readings) == 1 else None
    record = {
        "sender": sender[1].strip(MARKS).removeprefix("~").strip(),
        TIME_FIELD: time.isoformat() if time else " ".join(message.stamp["stamp"].split()),
    }
    body = "\n".join([message.lines[0][sender.end() :], *message.lines[1:]]).rstrip("\n")
    text, skipped = _written_text(_EDITED.sub("", body), on_iphone=message.stamp.re in IPHONE)
    return Found(record, text, skipped=skipped)


def _written_text(body: str, *, on_iphone: bool) -> tuple[str, str | None]:
    """What the sender typed, or else the kind of message. A caption follows or precedes its media."""
    first, _, rest = body.partition("\n")
    if _DELETED_TEXT.fullmatch(body.strip(f"{MARKS}. ")):
        return "", DELETED
    if _PLACE.fullmatch(body.strip(f"{MARKS} ")):
        return "", _MEDIA
    if first.strip(f"{MARKS} ") == "POLL:" and _POLL_OPTION.search(rest):
        return _POLL_OPTION.sub(r"\1", rest), None
    caption, mark, last = body.rstrip().rpartition(_MARK)
    if document := _DOCUMENT.match(body):
        body = body[document.end() :]
    elif re.fullmatch(_MEDIA_LINE, first.strip(f"{MARKS} ")):
        body = rest
    elif mark and re.fullmatch(_MEDIA_LINE, last):
        # A document's name and page count are the app's words too.
        body = "" if _MARK in caption or last == "document omitted" else caption.rstrip()
    elif on_iphone and body.startswith(_MARK):
        return "", SYSTEM_MESSAGE
    return body, None if body.strip() else _MEDIA
