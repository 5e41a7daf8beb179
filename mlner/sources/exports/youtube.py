"""YouTube comments and their replies, from the Data API, yt-dlp or youtube-comment-downloader."""

import html
import re
from collections.abc import Iterator

from mlner.files import Record, look_up, matching, objects_in
from mlner.sources.post_dates import time_field
from mlner.sources.post_fields import TEXT_NAMES, Found

NAME = "youtube"
SIGNATURES = [
    {"kind", "items"},
    {"snippet"},
    {"cid", "text"},
    {"extractor", "webpage_url"},
    {"_type", "entries"},
    {"comments", "id", "title"},
]
TEXT_FIELDS = ("text", "comments.text", "textOriginal", "textDisplay")
_TEXTS = ("textOriginal", "textDisplay")
_MARKUP = re.compile(r"</?(?:a|b|i|s|del|strike)(?: href=[^<>]*)?>")


def recognises(record: Record) -> bool:
    if "snippet" in record:
        snippet = record["snippet"]
        return isinstance(snippet, dict) and any(key in snippet for key in ("topLevelComment", *_TEXTS))
    if "items" in record:
        return str(record.get("kind")).startswith("youtube#comment")
    if "cid" in record or "extractor" in record or record.get("_type") == "playlist":
        return True
    # A blog post has a title and comments too, but also a text of its own.
    comments = objects_in(record.get("comments"))
    # A video's `caption` says only whether it has subtitles.
    texts = [
        name
        for name in matching(record, (*TEXT_NAMES, "selftext"))
        if str(record[name]).lower() not in ("true", "false")
    ]
    return bool(comments) and "text" in comments[0] and not texts


def recognises_table(row: Record) -> bool:
    return ("snippet" in row and recognises(row)) or {"cid", "text", "time_parsed"} <= row.keys()


def posts(record: Record) -> Iterator[Found]:
    if "items" in record:
        for item in objects_in(record["items"]):
            yield from _api_comments(item)
    elif "snippet" in record:
        yield from _api_comments(record)
    elif "cid" in record:
        # Its `time` is in words, such as "2 days ago".
        yield Found(record, record.get("text"), ("text",), "cid", time_field(record.get("time_parsed")))
    elif "text" in record:
        yield _yt_dlp_comment(record, {})
    else:
        for video in _videos(record):
            comments = objects_in(video.get("comments"))
            for comment in comments:
                yield _yt_dlp_comment(comment, {"video_id": video.get("id")})
            if not comments:
                yield Found(video, skipped="commentless video")


def _videos(record: Record) -> Iterator[Record]:
    """A channel's entries are its tabs, and theirs are the videos."""
    entries = objects_in(record.get("entries"))
    yield from (video for entry in entries for video in _videos(entry)) if entries else [record]


def _yt_dlp_comment(comment: Record, video: Record) -> Found:
    id_name = "cid" if "cid" in comment else "id"
    time = time_field(comment.get("timestamp", comment.get("time_parsed")))
    return Found(comment, comment.get("text"), ("text",), id_name, {**video, **time})


def _api_comments(resource: Record) -> Iterator[Found]:
    top = look_up(resource, "snippet.topLevelComment")
    first = top if isinstance(top, dict) else resource
    for comment in [first, *objects_in(look_up(resource, "replies.comments"))]:
        snippet = comment["snippet"] if isinstance(comment.get("snippet"), dict) else {}
        text = snippet.get("textOriginal")
        if text is None and isinstance(shown := snippet.get("textDisplay"), str):
            text = html.unescape(_MARKUP.sub("", re.sub(r"<br ?/?>", "\n", shown)))
        extra = {**snippet, **time_field(snippet.get("publishedAt"))}
        yield Found(comment, text, (*_TEXTS, "snippet"), "id", extra)
