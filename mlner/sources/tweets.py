"""One JSON record to its post: X API v1.1 and v2, twarc's lines, and any object with a text."""

import re
from collections.abc import Mapping
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import InputError
from mlner.files import Record, as_id, look_up, matching, objects_in
from mlner.sources.post_fields import ID_NAMES, TEXT_NAMES, Fields, text_names

_PAGE_KEYS = ("data", "statuses", "results", "tweets", "posts", "tweet")
_NOTICE_KEYS = frozenset({
    "limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning",
    "friends", "control", "errors", "meta", "connection_issue",
})  # fmt: skip
# A dict is named first because that check is the quicker one.
_OBJECT = (dict, Mapping)
_RETWEET_PREFIX = re.compile(r"RT @\w+: ")


def posts_in(record: Any, fields: Fields) -> list[Document | InputError]:
    """For each tweet in the record, its post or what is wrong with it. Empty for an API notice."""
    found, included = unpack(record, fields) if isinstance(record, _OBJECT) else ([record], {})
    posts: list[Document | InputError] = []
    for tweet in found:
        try:
            posts.append(_as_document(tweet, fields, included))
        except InputError as error:
            posts.append(error)
    return posts


def unpack(record: Record, fields: Fields) -> tuple[list[Any], Mapping[str, Record]]:
    """A record's tweets (many in a page, none in an API notice), and the tweets they refer to, by id."""
    if fields.text is None:
        if "text" in record or "full_text" in record:
            return [record], {}
    elif look_up(record, fields.text) is not None:
        return [record], {}
    for key in _PAGE_KEYS:
        tweets = record.get(key)
        if isinstance(tweets, list | dict) and (key in ("data", "tweet") or not matching(record, TEXT_NAMES)):
            included = objects_in(look_up(record, "includes.tweets"))
            by_id = {str(tweet.get("id")): tweet for tweet in included}
            return tweets if isinstance(tweets, list) else [tweets], by_id
    is_notice = not _NOTICE_KEYS.isdisjoint(record) and not matching(record, TEXT_NAMES + ID_NAMES)
    return [] if is_notice else [record], {}


def _as_document(record: Any, fields: Fields, included: Mapping[str, Record]) -> Document:
    if isinstance(record, str):
        return Document(record)
    if not isinstance(record, _OBJECT):
        raise InputError(f"a post is a text or an object with a text, not {repr(record)[:40]}")
    text_name = fields.text or _text_name(record)
    id_name = fields.id or next(iter(matching(record, ID_NAMES)), None)
    text = look_up(record, text_name)
    if not isinstance(text, str):
        if isinstance(text, float) and text != text:
            text = ""
        elif text_name in record:
            raise InputError(f"its {text_name!r} is {repr(text)[:40]}, not a text")
        else:
            names = ", ".join(map(str, record))[:120] or "none"
            raise InputError(f"no {text_name!r} among its fields ({names})")
    post_id = as_id(look_up(record, id_name)) if id_name else None
    post = Document(text, [], post_id, None, fields.kept(record, (text_name, id_name)))
    # X's `entities` is an object. A list holds offsets into the text, which must then stay as it is.
    if isinstance(entities := record.get("entities"), list):
        if fields.reuse_entities and "language" in record:
            restore_entities(post, record["language"], entities)
    elif fields.text in (None, "text", "full_text"):
        post.text = _unescape(_whole_text(record, text, included))
    return post


def restore_entities(post: Document, language: object, entities: Any) -> None:
    """Give `post` the results that `mlner predict` wrote for it."""
    try:
        post.entities = [
            Entity(str(e["text"]), str(e["label"]), e["start"], e["end"], float(e["score"])) for e in entities
        ]
    except (KeyError, TypeError, ValueError):
        return
    post.language = str(language)


def _text_name(record: Record) -> str:
    names = text_names(record) or ["text"]
    return next((name for name in names if isinstance(record.get(name), str) and record[name]), names[0])


def _whole_text(tweet: Record, text: str, included: Mapping[str, Record]) -> str:
    """A retweet is `RT @user: ` and the whole of the tweet that it repeats."""
    if text.startswith("RT @") or text.endswith("…"):
        original = _retweeted(tweet, included)
        whole = original and _long_text(original, original.get("full_text") or original.get("text"))
        if isinstance(whole, str) and whole:
            prefix = _RETWEET_PREFIX.match(text)
            return prefix[0] + whole if prefix else whole
    return _long_text(tweet, text)


def _long_text(tweet: Record, short: Any) -> Any:
    if "note_tweet" in tweet or "extended_tweet" in tweet:
        for path in ("note_tweet.text", "note_tweet", "extended_tweet.full_text"):
            if isinstance(text := look_up(tweet, path), str) and text:
                return text
    return short


def _retweeted(tweet: Record, included: Mapping[str, Record]) -> Record | None:
    if isinstance(original := tweet.get("retweeted_status"), dict):
        return original
    for reference in objects_in(tweet.get("referenced_tweets")):
        if reference.get("type") == "retweeted":
            # twarc's flattened lines put the tweet itself in the reference.
            return included.get(str(reference.get("id")), reference)
    return None


def _unescape(text: str) -> str:
    # X escapes these three only. `html.unescape` would also turn the `&copy=` of a link into ©.
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&") if "&" in text else text
