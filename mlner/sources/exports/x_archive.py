"""The archive that X gives an account's owner: JSON arrays, each assigned to a JavaScript variable."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mlner.errors import InputError
from mlner.files import Record, TextFile, json_values, look_up
from mlner.sources.exports.x_api import tweet_post
from mlner.sources.post_dates import parse_time
from mlner.sources.post_fields import Found

NAME = "x-archive"
# A large archive has tweets-part1.js and so on. Until 2019 there was a file a month.
TWEET_FILES = re.compile(r"(?:.*/)?(?:tweets?(?:-part\d+)?|js/tweets/\d{4}_\d\d)\.js")
NOTE_FILES = re.compile(r"(?:.*/)?note-tweets?(?:-part\d+)?\.js")
_ASSIGNMENT = re.compile(r"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+)\s*=\s*")
_TWEET_VARIABLES = ("tweet", "tweets", "deleted_tweet", "deleted_tweets", "community_tweet")
_ADDRESSEES = re.compile(r"(?:@\w+ )*")
_LINK = re.compile(r"https?://\S*")
_CHARACTERS_COMPARED = 20


def recognises(first_line: str) -> bool:
    return _ASSIGNMENT.match(first_line) is not None


class LongTexts:
    """The whole text of each long tweet. note-tweet.js has no tweet ids, so time and opening words match."""

    def __init__(self) -> None:
        self._by_second: defaultdict[int, list[str]] = defaultdict(list)

    def add(self, file: TextFile) -> None:
        _read_assignment(file)
        for _, record in json_values(file):
            note = record if isinstance(record, dict) else {}
            text, second = look_up(note, "noteTweet.core.text"), _second(look_up(note, "noteTweet.createdAt"))
            if isinstance(text, str) and second:
                self._by_second[second].append(text)

    def completed(self, tweet: Found) -> Found:
        if not self._by_second or not isinstance(tweet.text, str) or "…" not in tweet.text:
            return tweet
        second = _second(tweet.record.get("created_at"))
        # A reply starts with the accounts that it answers, which its note leaves out.
        addressees = _ADDRESSEES.match(tweet.text)[0]  # type: ignore[index]
        opening = _opening(tweet.text.rpartition("…")[0])
        for near in (second, second - 1, second + 1):
            for text in self._by_second.get(near, ()):
                if _opening(text).startswith(opening):
                    own = _ADDRESSEES.match(text)[0]  # type: ignore[index]
                    return tweet._replace(text=addressees.removesuffix(own) + text)
        return tweet


def posts(file: TextFile, long_texts: LongTexts) -> Iterator[tuple[int, Found]]:
    variable = _read_assignment(file)
    if variable and variable not in _TWEET_VARIABLES:
        raise InputError(f"{file.name} is the {variable} file of an X archive. Name tweets.js, or the zip.")
    for line, record in json_values(file):
        tweet = record.get("tweet", record) if isinstance(record, dict) else record
        whole: Record = tweet if isinstance(tweet, dict) else {"text": tweet}
        yield line, long_texts.completed(tweet_post(whole, {}))


def _read_assignment(file: TextFile) -> str | None:
    """Read up to the JSON, and give the variable's name."""
    first = file.chunk(by_line=True)
    match = _ASSIGNMENT.match(first)
    rest = first[match.end() :] if match else first
    file.line += not rest
    file.put_back([rest])
    return (match[1] or match[2]) if match else None


def _second(time: Any) -> int:
    try:
        return int(parse_time(time).timestamp())
    except (ValueError, OverflowError, OSError):
        return 0


def _opening(text: str) -> str:
    # The two copies shorten their links differently.
    return _LINK.sub("", _ADDRESSEES.sub("", text, count=1)).strip()[:_CHARACTERS_COMPARED]
