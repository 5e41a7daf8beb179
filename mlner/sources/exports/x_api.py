"""X API v1.1 and v2: tweets, pages of them, and twarc's lines, flattened or not."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mlner.files import Record, look_up, matching, objects_in
from mlner.sources.post_fields import ID_NAMES, Found, has_text, unescape
from mlner.sources.serialised import decoded

NAME = "x"
# Newer replies say "post" for "tweet".
_LONGER_TEXT_KEYS = frozenset(
    {"note_tweet", "note_post", "extended_tweet", "retweeted_status", "referenced_tweets", "referenced_posts"}
)
_LONG_TEXT_PATHS = ("note_tweet.text", "note_post.text", "note_tweet", "extended_tweet.full_text")
# `pandas.json_normalize` joins the names of nested fields with dots.
_FLAT_RETWEET = "retweeted_status."
_FLAT_KEYS = frozenset({*_LONG_TEXT_PATHS, f"{_FLAT_RETWEET}text", f"{_FLAT_RETWEET}full_text"})
_LONG_TEXT_KEYS = frozenset({*_LONG_TEXT_PATHS, "note_post", "extended_tweet"})
_TWEET_KEYS = (
    *_LONGER_TEXT_KEYS, *_FLAT_KEYS, "id_str", "edit_history_tweet_ids", "edit_history_post_ids",
    "conversation_id", "withheld", "__twarc",
)  # fmt: skip
SIGNATURES = [
    *({text, key} for text in ("text", "full_text") for key in _TWEET_KEYS),
    *({"data", key} for key in ("includes", "matching_rules", "__twarc")),
    {"statuses", "search_metadata"},
]
TEXT_FIELDS = ("text", "full_text", "data.text")
# Without these, a tweet's own text is all there is.
OTHER_TEXT_KEYS = _LONGER_TEXT_KEYS | _FLAT_KEYS | {"data", "statuses"}
# The columns that a table of tweets is read by.
COLUMNS = ("text", "full_text", *_TWEET_KEYS, *(_FLAT_RETWEET + path for path in _LONG_TEXT_PATHS))
WITHHELD = "withheld-tweet notice"
_RETWEET_PREFIX = re.compile(r"RT @\w+: ")
# What X puts in the place of a tweet that it does not show.
_NOTICE = re.compile(
    r"(?:RT @\w+: )?(?:@?\w+['’]s account|This (?:Tweet|Post)(?: from @\w+)?) "
    r"(?:has been withheld (?:in|due to) .{1,300}Learn more\b.{0,60}"
    r"|is temporarily unavailable(?: because it violates the \w+ Media Policy)?\.(?: Learn more\.)?)",
    re.IGNORECASE,
)


def recognises(record: Record) -> bool:
    """Another API may have `data` and `includes` too, with its text under another name."""
    if "text" in record or "full_text" in record:
        return True
    tweets = record.get("data")
    first = next(iter(tweets), None) if isinstance(tweets, list) else tweets
    return "statuses" in record or (isinstance(first, Mapping) and not first.keys().isdisjoint(TEXT_FIELDS))


def recognises_table(row: Record) -> bool:
    """Other tables have a `conversation_id` too."""
    has_own_column = any(key in row for key in _TWEET_KEYS if key != "conversation_id")
    return has_own_column and ("text" in row or "full_text" in row)


def posts(record: Record) -> Iterator[Found]:
    if "text" in record or "full_text" in record:
        yield tweet_post(record, {})
        return
    tweets = record.get("data", record.get("statuses", record.get("tweet", record)))
    originals = objects_in(look_up(record, "includes.tweets")) or objects_in(
        look_up(record, "includes.posts")
    )
    included = {str(tweet.get("id")): tweet for tweet in originals}
    for tweet in tweets if isinstance(tweets, list) else [tweets]:
        yield tweet_post(tweet if isinstance(tweet, Mapping) else {"text": tweet}, included)


def tweet_post(tweet: Record, included: Mapping[str, Record]) -> Found:
    name, text = _text_name(tweet), whole_text(tweet, included)
    if not isinstance(text, str):
        return Found(tweet, text, (name,))
    id_name = "id_str" if "id_str" in tweet else next(iter(matching(tweet, ID_NAMES)), None)
    return Found(tweet, unescape(text), (name,), id_name, None, WITHHELD if is_notice(text) else None)


def whole_text(tweet: Record, included: Mapping[str, Record]) -> Any:
    """A retweet's is `RT @user: ` and the whole of the tweet that it repeats."""
    text, original = _long_text(tweet), _retweeted(tweet, included)
    if isinstance(text, str) and original and isinstance(whole := _long_text(original), str) and whole:
        prefix = _RETWEET_PREFIX.match(text)
        return prefix[0] + whole if prefix else whole
    return decoded(text) if isinstance(text, str) else text


def is_notice(text: str) -> bool:
    return ("withheld" in text or "unavailable" in text) and _NOTICE.fullmatch(text) is not None


def _text_name(tweet: Record) -> str:
    is_full = has_text(tweet, "full_text") or ("full_text" in tweet and "text" not in tweet)
    return "full_text" if is_full else "text"


def _long_text(tweet: Record) -> Any:
    if not _LONG_TEXT_KEYS.isdisjoint(tweet):
        for path in _LONG_TEXT_PATHS:
            if isinstance(text := look_up(tweet, path), str) and text:
                return text
    return tweet.get(_text_name(tweet))


def _retweeted(tweet: Record, included: Mapping[str, Record]) -> Record | None:
    if isinstance(original := tweet.get("retweeted_status"), dict):
        return original
    if has_text(tweet, f"{_FLAT_RETWEET}text") or has_text(tweet, f"{_FLAT_RETWEET}full_text"):
        return {key.removeprefix(_FLAT_RETWEET): tweet[key] for key in tweet if key.startswith(_FLAT_RETWEET)}
    for reference in objects_in(tweet.get("referenced_tweets")) or objects_in(tweet.get("referenced_posts")):
        if reference.get("type") in ("retweeted", "reposted"):
            # twarc's flattened lines put the tweet itself in the reference.
            return included.get(str(reference.get("id")), reference)
    return None
