"""WhatsApp's "Export chat", from Android or iPhone, and copied messages, with the dates of any region."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from mlner.errors import excerpt, option
from mlner.files import TextFile
from mlner.sources.post_fields import DELETED, SYSTEM_MESSAGE, TIME_FIELD, Found

NAME = "whatsapp"
CHAT_FILES = re.compile(r"(?:.*/)?(?:_chat|[^/]*WhatsApp[^/]*)\.txt", re.IGNORECASE)
_MEDIA = "media message"
# iPhone starts with this mark whatever the app wrote itself, in any language.
_MARK = "\u200e"
_MARKS = "\u200e\u200f\u202a\u202c\ufeff"
_DATE = (
    r"(?P<first>\d{1,4})(?P<separator>[-/.])[ \u200f]?(?P<second>\d{1,2})\u200f?"
    r"(?:[-/.][ \u200f]?(?P<third>\d{1,4}))"
)
_CLOCK = (
    r"(?P<before>[^\d\[\]:]{0,12}?)(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d))?"
    r"(?P<after>[^\d\[\]:-]{0,16}?)"
)
_ANDROID = re.compile(rf"[{_MARKS}]*(?P<stamp>{_DATE}[,.،]?\s{_CLOCK})\s[-–]\s")
_IPHONE = re.compile(rf"[{_MARKS}]*\[(?P<stamp>{_DATE}[,.،]?\s{_CLOCK})\]\s")
# Messages that were selected and copied: on a computer the clock comes first, and a phone gives no year.
_COPIED = [
    re.compile(rf"[{_MARKS}]*\[(?P<stamp>{stamp})\]\s")
    for stamp in (rf"{_CLOCK},\s{_DATE}", rf"{_DATE}?,\s{_CLOCK}")
]
_SENDER = re.compile(r"(.{1,100}?):(?:\s|\Z)")
_MORNING = ("am", "vorm", "पूर्वाह्न", "पू", "सुबह", "मपू", "முற்பகல்", "ಪೂರ್ವಾಹ್ನ", "上午", "오전", "午前", "ص")
_AFTERNOON = (
    "pm",
    "nachm",
    "अपराह्न",
    "अ",
    "दोपहर",
    "शाम",
    "मउ",
    "பிற்பகல்",
    "ಅಪರಾಹ್ನ",
    "下午",
    "오후",
    "午後",
    "م",
)
_MEDIA_LINE = (
    r"<[^<>\d\n]{2,60}>|<[^<>:\n]{1,30}: [^<>\n]+\.\w{2,5}>|[^\n]{1,200}\.\w{2,5} \(file attached\)"
    r"|[A-Z]{3}-\d{8}-WA\d{4}\.\w* \([^()\n]+\)|(?:image|video|audio|sticker|GIF|document) omitted|null"
    r"|location: https://maps\.google\.com/\S+|live location shared|Missed (?:voice|video) call"
    r"|Waiting for this message"
)
_EDITED = re.compile(rf" ?{_MARK}?<This message was edited> *\Z")
_POLL_OPTION = re.compile(rf"^{_MARK}?OPTION: (.*) \([^()\n]*\) *$", re.MULTILINE)
_DELETED_TEXTS = (
    "This message was deleted", "You deleted this message",
    "यह मैसेज डिलीट कर दिया गया", "यह संदेश हटा दिया गया था",
)  # fmt: skip
# A system line has no sender, but a group's name in it may hold a colon.
_NOT_A_SENDER = r" (?:changed|created) (?:the |this )?(?:group|subject|community)\b|\A[^\"“]* [\"“][^\"”]*\Z"


@dataclass
class _Message:
    line: int
    stamp: re.Match[str]
    lines: list[str]

    def time(self, *, day_first: bool) -> datetime | None:
        if self.stamp["third"] is None:
            return None
        first, second, third = (int(self.stamp[name]) for name in ("first", "second", "third"))
        if len(self.stamp["first"]) == 4:
            year, month, day = first, second, third
        else:
            year = third if third >= 100 else 2000 + third
            day, month = (first, second) if day_first else (second, first)
        hour = int(self.stamp["hour"])
        period = re.sub(rf"[\s.{_MARKS}]", "", self.stamp["before"] + self.stamp["after"]).lower()
        if period in _MORNING or period in _AFTERNOON:
            hour = hour % 12 + 12 * (period in _AFTERNOON)
        try:
            return datetime(
                year, month, day, hour, int(self.stamp["minute"]), int(self.stamp["seconds"] or 0)
            )
        except ValueError:
            return None


def recognises(lines: list[str]) -> bool:
    """Whether the first line starts a message. One with no sender, as in a log, needs more to show it."""
    layout = _layout(lines[0])
    if layout is None:
        return False
    bodies = (line[stamp.end() :] for line in lines if (stamp := layout.match(line)))
    return any(_SENDER.match(body.rstrip()) or "end-to-end" in body for body in bodies)


def starts_with_time(line: str) -> bool:
    return _layout(line) is not None


def posts(file: TextFile) -> Iterator[tuple[int, Found]]:
    """Messages wait until a date shows whether the day or the month comes first."""
    day_first = None
    waiting: list[_Message] = []
    for message in _messages(file):
        if day_first is None:
            day_first = _shows_day_first(message, waiting[-1] if waiting else message)
        waiting.append(message)
        if day_first is not None:
            yield from ((held.line, _post(held, day_first)) for held in waiting)
            waiting.clear()
    yield from ((held.line, _post(held, None)) for held in waiting)


def _layout(line: str) -> re.Pattern[str] | None:
    return next((layout for layout in (_ANDROID, _IPHONE, *_COPIED) if layout.match(line)), None)


def _messages(file: TextFile) -> Iterator[_Message]:
    layout = _layout(file.peek()[0])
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


def _shows_day_first(message: _Message, previous: _Message) -> bool | None:
    """A number over 12 shows it, and so does a date that would otherwise go back in time."""
    if message.stamp["separator"] == "." or len(message.stamp["first"]) == 4:
        return True
    possible = []
    for day_first in (True, False):
        now, before = message.time(day_first=day_first), previous.time(day_first=day_first)
        if now and (before is None or now.date() >= before.date()):
            possible.append(day_first)
    return possible[0] if len(possible) == 1 else None


def _post(message: _Message, day_first: bool | None) -> Found:
    sender = _SENDER.match(message.lines[0])
    if sender is None or re.search(_NOT_A_SENDER, sender[1]):
        return Found({}, skipped=SYSTEM_MESSAGE)
    readings = {message.time(day_first=order) for order in (True, False) if day_first in (None, order)}
    time = readings.pop() if len(readings) == 1 else None
    record = {
        "sender": sender[1].strip(_MARKS).removeprefix("~").strip(),
        TIME_FIELD: time.isoformat() if time else " ".join(message.stamp["stamp"].split()),
    }
    body = "\n".join([message.lines[0][sender.end() :], *message.lines[1:]]).rstrip("\n")
    text, skipped = _written_text(_EDITED.sub("", body), on_iphone=message.stamp.re is _IPHONE)
    return Found(record, text, skipped=skipped)


def _written_text(body: str, *, on_iphone: bool) -> tuple[str, str | None]:
    """What the sender typed, or else the kind of message. A caption follows or precedes its media."""
    first, _, rest = body.partition("\n")
    if body.strip(f"{_MARKS}. ") in _DELETED_TEXTS:
        return "", DELETED
    if first.strip(f"{_MARKS} ") == "POLL:" and _POLL_OPTION.search(rest):
        return _POLL_OPTION.sub(r"\1", rest), None
    caption, mark, last = body.rstrip().rpartition(_MARK)
    if re.fullmatch(_MEDIA_LINE, first.strip(f"{_MARKS} ")):
        body = rest
    elif mark and re.fullmatch(_MEDIA_LINE, last):
        # A document's name and page count are the app's words too.
        body = "" if _MARK in caption or last == "document omitted" else caption.rstrip()
    elif on_iphone and body.startswith(_MARK):
        return "", SYSTEM_MESSAGE
    return body, None if body.strip() else _MEDIA
