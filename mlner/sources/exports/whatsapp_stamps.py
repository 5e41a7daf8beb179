"""The date and time that start a WhatsApp message, in the form of any device and region."""

import re
from datetime import date, datetime

MARKS = "\u200e\u200f\u202a\u202c\ufeff"
_DATE = (
    r"(?P<first>\d{1,4})(?P<separator>[-/.])[ \u200f]?(?P<second>\d{1,2})\u200f?"
    r"(?:[-/.][ \u200f]?(?P<third>\d{1,4}))"
)
_CLOCK = (
    r"(?P<before>[^\d\[\]:]{0,16}?)(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d))?"
    r"(?P<after>[^\d\[\]:-]{0,16}?)"
)
_ANDROID = re.compile(rf"[{MARKS}]*(?P<stamp>{_DATE}[,.،]?\s{_CLOCK})\s[-–]\s")
# Logs look much like an old iPhone's lines, so only its exact form counts.
_NO_LOG = r"(?=\d\d?[-/.]\d\d?[-/.]\d\d(?:,|\d\d,)?\s\d\d?[:.]\d\d[:.]\d\d(?i:\s[ap]\.?\s?m\.?)?:)"
IPHONE = (
    re.compile(rf"[{MARKS}]*\[(?P<stamp>{_DATE}[,.،]?\s{_CLOCK})\]\s"),
    re.compile(rf"[{MARKS}]*{_NO_LOG}(?P<stamp>{_DATE},?\s{_CLOCK}):\s"),
)
# Messages that were selected and copied: on a computer the clock comes first, and a phone gives no year.
_COPIED = [
    re.compile(rf"[{MARKS}]*\[(?P<stamp>{stamp})\]\s")
    for stamp in (rf"{_CLOCK},\s{_DATE}", rf"{_DATE}?,\s{_CLOCK}")
]
# Mostly CLDR's day periods, without spaces and dots, under the first of the twelve hours that each can mean.
_PERIODS = {
    0: "am vorm 上午 오전 午前 ص पूर्वाह्न पू सुबह मपू पहाट पहाटे सकाळ सकाळी बिहान পূৰ্বাহ্ন পূর্বাহ্ণ ভোর সকাল "
    "ਪੂਦੁ ਸਵੇਰੇ સવારે ପୂ ପୂର୍ବାହ୍ନ முற்பகல் முப அதிகாலை காலை ఉదయం ಪೂರ್ವಾಹ್ನ ಪೂ ಬೆಳಗ್ಗೆ പുലർച്ചെ രാവിലെ صبح",
    12: "pm nachm 下午 오후 午後 م अपराह्न अ दोपहर शाम मउ दुपार दुपारी संध्याकाळ संध्याकाळी साँझ অপৰাহ্ন অপরাহ্ণ "
    "দুপুর বিকাল সন্ধ্যা ਬਾਦੁ ਦੁਪਹਿਰੇ ਸ਼ਾਮੀਂ બપોરે સાંજે ଅ ଅପରାହ୍ନ பிற்பகல் பிப மதியம் மாலை "
    "మధ్యాహ్నం సాయంత్రం ಅಪರಾಹ್ನ ಅ ಮಧ್ಯಾಹ್ನ ಸಂಜೆ ഉച്ചയ്ക്ക് ഉച്ചതിരിഞ്ഞ് വൈകുന്നേരം സന്ധ്യ دوپہر سہپہر شام",
    18: "रात रात्र रात्री রাত রাত্রি ਰਾਤੀਂ રાત્રે இரவு రాత్రి ರಾತ್ರಿ രാത്രി رات",
}
_FIRST_HOUR = {word: hour for hour, words in _PERIODS.items() for word in words.split()}
# What may stand beside a 24-hour clock.
_NO_PERIOD = ("", "klo", "kl", "uhr", "h", "à", "às")


def layout_of(line: str) -> re.Pattern[str] | None:
    return next((layout for layout in (_ANDROID, *IPHONE, *_COPIED) if layout.match(line)), None)


def day_of(stamp: re.Match[str], *, day_first: bool) -> date | None:
    if stamp["third"] is None:
        return None
    first, second, third = (int(stamp[name]) for name in ("first", "second", "third"))
    if len(stamp["first"]) == 4:
        year, month, day = first, second, third
    else:
        year = third if third >= 100 else 2000 + third
        day, month = (first, second) if day_first else (second, first)
    try:
        return date(year, month, day)
    except ValueError:
        return None


def time_of(stamp: re.Match[str], *, day_first: bool) -> date | None:
    """The day alone, if a word beside the clock leaves the hour in doubt."""
    day, hour = day_of(stamp, day_first=day_first), int(stamp["hour"])
    period = re.sub(rf"[\s.,،{MARKS}]", "", stamp["before"] + stamp["after"]).lower()
    if day is None or (period not in _FIRST_HOUR and period not in _NO_PERIOD and 1 <= hour <= 12):
        return day
    if period in _FIRST_HOUR and hour <= 12:
        hour = (_FIRST_HOUR[period] + (hour - _FIRST_HOUR[period]) % 12) % 24
    try:
        return datetime(day.year, day.month, day.day, hour, int(stamp["minute"]), int(stamp["seconds"] or 0))
    except ValueError:
        return None


def shows_day_first(stamp: re.Match[str], previous: re.Match[str]) -> bool | None:
    """A number over 12 shows it, and so does a date that would otherwise go back in time."""
    if stamp["separator"] == "." or len(stamp["first"]) == 4:
        return True
    possible = []
    for day_first in (True, False):
        now, before = day_of(stamp, day_first=day_first), day_of(previous, day_first=day_first)
        if now and (before is None or now >= before):
            possible.append(day_first)
    return possible[0] if len(possible) == 1 else None
