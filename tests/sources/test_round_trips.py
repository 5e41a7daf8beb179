"""A post that is written in a source's layout comes back unchanged, with its id and time."""

import csv
import html
import io
import json
from datetime import UTC, datetime

import pyarrow
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import mlner
from mlner.sources.post_dates import post_time

WHEN = datetime(2024, 2, 13, 21, 15, tzinfo=UTC)
SECONDS, ISO, V1 = int(WHEN.timestamp()), "2024-02-13T21:15:00.000Z", "Tue Feb 13 21:15:00 +0000 2024"
PIECES = [*'ab ,;:"\t\n<>&=[{', "&amp;", "दिल्ली", "é", "లో\u200c", "😀", "\u2028", "@ravi ", "_x000D_", "…"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=8).map(lambda p: f"x{''.join(p)}."), min_size=1, max_size=4
)


def escaped(text):
    return html.escape(text, quote=False)


def garbled(text):
    return text.encode().decode("latin-1")


def tweet(id, text):
    return {"id": int(id), "id_str": id, "created_at": V1, "full_text": escaped(text)}


def youtube(id, **text):
    return {"kind": "youtube#comment", "id": id, "snippet": {**text, "publishedAt": ISO}}


def thread(comment):
    return {"kind": "youtube#commentThread", "snippet": {"topLevelComment": comment}}


def listing(things):
    return {"kind": "Listing", "data": {"children": things}}


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def workbook(posts):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [["Our posts"], ["id", "text", "date"], *([*post, ISO] for post in posts)]
        ):
            sheet.write_row(number, 0, row)
    return content.getvalue()


def parquet_file(posts):
    content = io.BytesIO()
    rows = [{"id": int(id), "text": text, "date": WHEN} for id, text in posts]
    parquet.write_table(pyarrow.Table.from_pylist(rows), content)
    return content.getvalue()


def chat(posts):
    messages = [
        {"id": int(id), "type": "message", "date": "2024-02-14T02:45:00", "date_unixtime": str(SECONDS),
         "text": [text[:1], {"type": "bold", "text": text[1:]}]}
        for id, text in posts
    ]  # fmt: skip
    return {"name": "Group", "type": "private_group", "id": 1, "messages": messages}


WITH_IDS = {
    "x v1": lambda posts: [tweet(*post) for post in posts],
    "x v2": lambda posts: {
        "data": [
            {"id": i, "text": "x…", "note_tweet": {"text": escaped(t)}, "created_at": ISO} for i, t in posts
        ],
        "includes": {},
    },
    "x archive": lambda posts: (
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": tweet(*p)} for p in posts], indent=2)
    ),
    "twarc-csv": lambda posts: table(
        [
            ["id", "created_at", "text", "__twarc.url"],
            *([i, ISO, escaped(t).replace("\n", "\\n"), ""] for i, t in posts),
        ]
    ),
    "twarc-csv as JSON": lambda posts: table(
        [["id", "created_at", "text"], *(map(json.dumps, [i, ISO, escaped(t)]) for i, t in posts)]
    ),
    "youtube": lambda posts: {
        "kind": "youtube#commentThreadListResponse",
        "items": [thread(youtube(i, textOriginal=t, textDisplay="x")) for i, t in posts],
    },
    "youtube HTML": lambda posts: [
        youtube(i, textDisplay=f"<b>{html.escape(t)}</b>".replace("\n", "<br>")) for i, t in posts
    ],
    "yt-dlp": lambda posts: {
        "id": "v",
        "title": "T",
        "comments": [{"id": i, "text": t, "timestamp": SECONDS} for i, t in posts],
    },
    "comment downloader": lambda posts: {
        "comments": [{"cid": i, "text": t, "time": "1 day ago", "time_parsed": SECONDS} for i, t in posts]
    },
    "takeout": lambda posts: table(
        [
            ["Comment ID", "Channel ID", "Comment Create Timestamp", "Comment Text"],
            *([i, "UC1", ISO, json.dumps([{"text": t[:1]}, {"text": t[1:]}])[1:-1]] for i, t in posts),
        ]
    ),
    "reddit table": lambda posts: table(
        [["id", "title", "selftext", "created_utc"], *([i, escaped(t), "", SECONDS] for i, t in posts)]
    ),
    "printed tweets": lambda posts: "".join(f"{tweet(*post)}\n" for post in posts),
    "reddit listing": lambda posts: listing(
        [{"kind": "t1", "data": {"id": i, "body": escaped(t), "created_utc": SECONDS}} for i, t in posts]
    ),
    "reddit dump": lambda posts: [
        {"id": i, "title": escaped(t), "selftext": "", "created_utc": str(SECONDS)} for i, t in posts
    ],
    "telegram": chat,
    "telegram account": lambda posts: {
        "about": "",
        "chats": {"list": [chat(posts[:1])]},
        "left_chats": {"list": [chat(posts[1:])]},
    },
    "wrapper": lambda posts: {
        "ok": True,
        "payload": {"rows": [{"id": i, "body": escaped(t), "date": ISO} for i, t in posts]},
    },
    "csv": lambda posts: table([["id", "date", "text"], *([i, ISO, t] for i, t in posts)]),
    "xlsx": workbook,
    "parquet": parquet_file,
}
WITHOUT_IDS = {
    "android": lambda texts: "".join(f"13/02/24, 9:15\u202fpm - Asha Rao: {text}\n" for text in texts),
    "iphone": lambda texts: "".join(f"[2/13/24, 9:15:00 PM] Asha: {text}\r\n" for text in texts),
    "messenger": lambda texts: {
        "participants": [],
        "messages": [
            {"sender_name": "A", "timestamp_ms": 1000 * SECONDS, "content": garbled(t)} for t in texts
        ],
    },
    "facebook posts": lambda texts: [
        {"timestamp": SECONDS, "data": [{"post": garbled(t)}], "title": "A posted."} for t in texts
    ],
    "facebook comments": lambda texts: {
        "comments_v2": [
            {"timestamp": SECONDS, "data": [{"comment": {"comment": garbled(t)}}], "title": "A commented."}
            for t in texts
        ]
    },
    "instagram posts": lambda texts: [
        {"media": [{"uri": "a.jpg", "creation_timestamp": SECONDS, "title": garbled(t)}]} for t in texts
    ],
    "instagram comments": lambda texts: [
        {"string_map_data": {"Comment": {"value": garbled(t)}, "Time": {"timestamp": SECONDS}}} for t in texts
    ],
}


@pytest.mark.parametrize("layout", [*WITH_IDS, *WITHOUT_IDS])
@given(texts=TEXTS)
def test_posts_come_back_unchanged(export, layout, texts):
    ids = [str(1712345678901234567 + number) if layout in WITH_IDS else None for number in range(len(texts))]
    content = WITH_IDS[layout](list(zip(ids, texts, strict=True))) if ids[0] else WITHOUT_IDS[layout](texts)
    result = export(content)
    assert (result.texts, result.ids, result.errors) == (texts, ids, [])
    assert {post_time(post, zone=UTC).replace(tzinfo=UTC) for post in result.posts} == {WHEN}


@pytest.mark.parametrize("layout", [*WITH_IDS, *WITHOUT_IDS])
def test_predict_takes_the_records_that_files_hold(export, tagger, layout):
    posts = [("1", "J&K दिल्ली"), ("2", "Goa")]
    content = WITH_IDS[layout](posts) if layout in WITH_IDS else WITHOUT_IDS[layout](dict(posts).values())
    from_file = export(content).posts
    tagged = mlner.predict(from_file if isinstance(content, str | bytes) else content, model=tagger)
    assert [(post.text, post.id, post.fields) for post in tagged] == [
        (text, post.id, post.fields) for (_, text), post in zip(posts, from_file, strict=True)
    ]
