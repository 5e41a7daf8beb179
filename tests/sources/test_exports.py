import json
import unicodedata
from pathlib import Path

import pytest

import mlner
from mlner import DataWarning, InputError
from mlner.files import large_json, text_file

KOHLI, ROHIT = "kal Virat Kohli Mumbai mein tha", "Rohit Sharma Pune gaya"
WRAPPED = [("1", "Modi Delhi gaya"), ("2", "Goa chalo")]


@pytest.mark.parametrize(
    ("name", "source", "posts"),
    [
        ("tweets.js", "x-archive", [("100", KOHLI), ("101", ROHIT)]),
        (
            "twarc-csv-newline.csv",
            "twarc-csv",
            [("1", "aaj ka match\nVirat Kohli ne kamaal kiya\nMumbai mein"), ("2", "J&K mein baarish")],
        ),
        ("retweet-notice.jsonl", "x", [("2", ROHIT)]),
        ("whatsapp.txt", "whatsapp", [(None, KOHLI), (None, f"haan\n{ROHIT}")]),
        ("telegram-result.json", "telegram", [("1", KOHLI), ("2", ROHIT)]),
        ("ytdlp.info.json", "youtube", [("Ug1", KOHLI), ("Ug2", ROHIT)]),
        ("ycd.json", "youtube", [("Ug1", f"{KOHLI}\ufeff"), ("Ug1.x", f"\u200b@user-b\xa0{ROHIT}")]),
        ("reddit.ndjson", "reddit", [("a1", f"{ROHIT}\n{KOHLI}")]),
        ("api-wrapper-message.json", "json", WRAPPED),
        ("api-wrapper-meta.json", "json", WRAPPED),
        ("instagram-mojibake.jsonl", "meta", [(None, "कल मोदी दिल्ली आए")]),
    ],
)
def test_each_source_is_recognised_named_and_read(cli, inputs, name, source, posts):
    path = str(inputs / name)
    result = cli("predict", path)
    assert (result.status, [(row["id"], row["text"]) for row in result.rows]) == (0, posts)
    assert f"reading {path} as {source}." in result.err
    assert cli("predict", path, "--input-format", source).rows == result.rows


@pytest.mark.parametrize(
    ("name", "day"),
    [
        *(
            (name, "2024-01-01")
            for name in (
                "tweets.js",
                "whatsapp.txt",
                "telegram-result.json",
                "ytdlp.info.json",
                "ycd.json",
                "reddit.ndjson",
            )
        ),
        ("compact-dates.csv", "2024-03-05"),
    ],
)
def test_count_finds_each_source_s_dates(cli, inputs, name, day):
    result = cli("count", str(inputs / name), "--by-day")
    assert result.status == 0 and result.out.startswith(day)


@pytest.mark.parametrize(
    ("name", "remedy", "options", "first"),
    [
        ("data-row-as-header.csv", "--text-field", ["--text-field", "description"], "Amit Shah Goa gaya"),
        ("first-line-like-header.txt", "--input-format text", ["--input-format", "text"], "message, time"),
        ("utf16-no-bom.txt", "--encoding utf-16-le", ["--encoding", "utf-16-le"], "मोदी जी दिल्ली आए"),
    ],
)
def test_what_is_ambiguous_is_refused_before_any_output(cli, inputs, name, remedy, options, first):
    result = cli("predict", str(inputs / "tweets.js"), str(inputs / name))
    assert (result.status, result.out) == (2, "") and remedy in result.err
    assert cli("predict", str(inputs / name), *options).rows[0]["text"] == first


def test_a_withheld_tweet_is_a_notice_only_if_its_text_is_gone(cli, inputs, export, tagger):
    result = cli("predict", str(inputs / "withheld.jsonl"))
    assert (result.status, result.out) == (0, "") and "1 withheld-tweet notice" in result.err
    assert export({"text": "Goa", "withheld": {"country_codes": ["IN"]}}).texts == ["Goa"]
    with pytest.warns(DataWarning, match="withheld"):
        assert mlner.predict(json.loads((inputs / "withheld.jsonl").read_text()), model=tagger).entities == []


def archive_file(variable, records):
    return f"window.YTD.{variable}.part0 = {json.dumps(records, indent=2)}"


def archived(id, text):
    return {"tweet": {"id_str": id, "full_text": text, "created_at": "Mon Jan 01 10:00:00 +0000 2024"}}


def note(text):
    return {"noteTweet": {"createdAt": "2024-01-01T10:00:00.000Z", "core": {"text": text}}}


def test_an_archive_gives_its_parts_and_long_tweets_and_nothing_else(export, zipped, tmp_path):
    members = {
        "data/tweets-part10.js": archive_file("tweets", [archived("3", "Diu")]),
        "data/tweets-part2.js": archive_file("tweets", [archived("2", "Goa")]),
        "data/tweets.js": archive_file("tweets", [archived("1", "@mina kal Virat Ko… https://t.co/x")]),
        "data/note-tweet.js": archive_file("note_tweet", [note("another, in that second"), note(KOHLI)]),
        "data/direct-messages.js": archive_file("direct_messages", [{"text": "secret"}]),
        "data/deleted-tweets.js": archive_file("deleted_tweets", [archived("4", "gone")]),
    }
    result = export(zipped(members), "archive.zip")
    assert (result.texts, result.skipped) == ([f"@mina {KOHLI}", "Goa", "Diu"], {"other archive file": 2})
    for name, content in members.items():
        (tmp_path / Path(name).name).write_text(content)
    assert [post.text for post in mlner.read_posts(tmp_path / "tweets.js")] == [f"@mina {KOHLI}"]
    with pytest.raises(InputError, match=r"direct_messages file of an X archive. Name tweets.js"):
        list(mlner.read_posts(tmp_path / "direct-messages.js"))


def test_other_archives(export, zipped, inputs):
    messages = {"participants": [], "messages": [{"sender_name": "A", "content": "secret"}]}
    inbox = {"messages/inbox/a/message_1.json": messages, "messages/inbox/a/photos/1.jpg": "x"}
    posts = {"activity/posts/your_posts_1.json": [{"timestamp": 1704103200, "data": [{"post": "Goa"}]}]}
    assert export(zipped(inbox | posts)).texts == ["Goa"]
    assert export(zipped(inbox)).texts == ["secret"]
    assert len(export(zipped({"_chat.txt": (inputs / "whatsapp.txt").read_text(), "a.jpg": "x"})).texts) == 2
    assert export(zipped({"posts.csv": "text\nGoa\n", "__MACOSX/._posts.csv": "x"})).texts == ["Goa"]
    with pytest.raises(InputError, match="Unpack it"):
        export(zipped({"a.csv": "text\nGoa\n", "b.csv": "text\nDiu\n"}))
    with pytest.raises(InputError, match="Export the posts as JSON"):
        export("<!DOCTYPE html>\n<html>", "messages.html")


def test_youtube_replies(export):
    def comment(id):
        return {"id": id, "snippet": {"textOriginal": f"Goa {id}", "authorDisplayName": "@a"}}

    thread = {"snippet": {"topLevelComment": comment("a")}, "replies": {"comments": [comment("a.1")]}}
    result = export({"kind": "youtube#commentThreadListResponse", "items": [thread]})
    assert (result.ids, result.posts[1].fields["authorDisplayName"]) == (["a", "a.1"], "@a")
    video = {"id": "v", "title": "T", "description": "x", "extractor": "youtube", "webpage_url": "u"}
    assert export(video).skipped == {"commentless video": 1}
    assert export(video, text_field="title,description").texts == ["T\nx"]


def test_a_reddit_thread(export):
    def listing(*things):
        return {
            "kind": "Listing",
            "data": {"children": [{"kind": kind, "data": data} for kind, data in things]},
        }

    replies = listing(("t1", {"id": "c", "body": "Diu", "replies": ""}), ("more", {"children": ["z"]}))
    result = export(
        [
            listing(("t3", {"id": "a", "title": "J&amp;K", "selftext": "[removed]"})),
            listing(
                ("t1", {"id": "b", "body": "[deleted]", "replies": replies}),
                ("t1", {"id": "d", "body": "Goa"}),
            ),
        ]
    )
    assert (result.ids, result.texts) == (["a", "c", "d"], ["J&K", "Diu", "Goa"])
    assert result.skipped == {"deleted post": 1, '"load more" link': 1}
    assert export("id,title,selftext\na,Goa,Diu\nb,Agra,\n", "in.csv").texts == ["Goa\nDiu", "Agra"]
    assert export({"data": [{"title": "Goa", "selftext": "Diu"}], "metadata": {}}).texts == ["Goa\nDiu"]


def test_what_the_apps_wrote_is_counted_and_skipped(export):
    messages = [
        {"type": "service", "text": ""},
        {"type": "message", "text": ""},
        {"type": "message", "text": "Goa"},
    ]
    result = export({"name": "G", "type": "public_channel", "id": 1, "messages": messages})
    assert (result.texts, result.skipped) == (["Goa"], {"service message": 1, "textless post": 1})
    contents = [{"content": "Asha sent an attachment."}, {"photos": []}, {"content": "café"}]
    result = export({"participants": [], "messages": [{"sender_name": "Ã\x89", **more} for more in contents]})
    assert (result.texts, result.skipped) == (["café"], {"system message": 1, "textless post": 1})
    assert result.posts[0].fields["sender_name"] == "É"


@pytest.mark.parametrize("indent", [None, 1])
def test_an_export_over_the_record_limit_is_read_in_pieces(export, monkeypatch, indent):
    def chat(name):
        messages = [{"id": n, "type": "message", "text": [f"{name} ", {"text": str(n)}]} for n in range(7)]
        return {"name": name, "type": "personal_chat", "id": 1, "messages": messages}

    account = json.dumps({"about": "", "chats": {"list": [chat("Goa"), chat("Diu")]}}, indent=indent)
    whole = export(account).posts
    monkeypatch.setattr(text_file, "MAX_RECORD_LENGTH", 300)
    monkeypatch.setattr(text_file, "_CHUNK_SIZE", 50)
    monkeypatch.setattr(large_json, "_ITEMS_IN_A_PIECE", 3)
    assert len(whole) == 14 and export(account).posts == whole
    assert "cut off" in str(export(account[:-30]).errors[0])


POSTS = [{"id": 1, "text": "Goa", "title": "A"}, {"id": 2, "text": "Diu", "title": "B"}]


@pytest.mark.parametrize(
    ("record", "field", "texts"),
    [
        ({"code": 200, "message": "done", "data": {"total": 2, "list": POSTS}}, None, ["Goa", "Diu"]),
        ({"id": "request-1", "message": "success", "payload": POSTS}, None, ["Goa", "Diu"]),
        ({"hits": {"hits": [{"_source": post} for post in POSTS]}}, None, ["Goa", "Diu"]),
        ({"id": 7, "message": "ok", "reactions": []}, None, ["ok"]),
        ({"message": "done", "items": POSTS}, None, ["Goa", "Diu"]),
        ({"status": "ok", "message": "success", "results": []}, None, []),
        ({"status": "error", "message": "rate limit"}, None, []),
        ({"id": 7, "message": "Agra", "comments": {"data": POSTS}}, None, ["Agra"]),
        ({"a": POSTS, "b": POSTS}, "a.text", ["Goa", "Diu"]),
        ({"a": [{"b": POSTS}, {"b": POSTS[:1]}]}, "a[].b[*].text", ["Goa", "Diu", "Goa"]),
        ({"a": POSTS}, "a[1].text", ["Diu"]),
        ({"a": POSTS}, ["a.title", "a.text"], ["A\nGoa", "B\nDiu"]),
        ({"data": POSTS}, "title,text", ["A\nGoa", "B\nDiu"]),
        ({"lines": ["Goa", "Diu"]}, "lines", ["Goa", "Diu"]),
    ],
)
def test_wrappers_and_paths(export, record, field, texts):
    result = export(record, text_field=field)
    assert (result.texts, result.errors) == (texts, [])


@pytest.mark.parametrize(
    ("record", "choices"),
    [
        ({"a": POSTS, "b": POSTS}, "'a.text' or 'b.text'"),
        ({"id": 1, "message": "2 found", "rows": POSTS}, "'message' or 'rows.text'"),
        ({"message": "success", "rows": [{"words": "Goa"}]}, "'rows' has no usual text"),
    ],
)
def test_a_record_with_two_readings_is_refused(export, record, choices):
    with pytest.raises(InputError, match=f"{choices}.*text_field"):
        export(record)


@pytest.mark.parametrize(
    "options", [["--text-field", "words"], ["--sheet", "May"], ["--input-format", "xlsx"]]
)
def test_an_option_that_does_not_apply_is_refused(cli, inputs, options):
    result = cli("predict", str(inputs / "whatsapp.txt"), *options)
    assert result.status == 2 and f"Leave out {options[0]}" in result.err


def test_a_page_that_says_post_for_tweet(export):
    repost = {"id": "1", "text": "RT @a: Goa…", "referenced_posts": [{"type": "retweeted", "id": "2"}]}
    original = {"id": "2", "text": "Goa…", "note_post": {"text": "Goa chalo"}}
    assert export({"data": [repost], "includes": {"posts": [original]}}).texts == ["RT @a: Goa chalo"]
    assert export({"data": original}).texts == ["Goa chalo"]


def test_meta_s_encoding_is_repaired_without_meta_s_keys(export):
    texts = ["कल மதுரை", "Goa 😀"]
    records = [{"caption": text.encode().decode("latin-1")} for text in texts]
    assert export([*records, {"caption": "voilà Ã© ð"}]).texts == [*texts, "voilà Ã© ð"]


def test_a_tweet_with_an_empty_full_text_is_an_empty_post(export):
    result = export({"statuses": [{"id_str": "1", "full_text": ""}], "search_metadata": {}})
    assert (result.texts, result.errors) == ([""], [])


def test_meta_s_encoding_is_repaired_after_its_accents_were_decomposed(export):
    texts = [unicodedata.normalize("NFD", "पुणे 😀".encode().decode("latin-1")), "cafe\u0301 \u095b"]
    messages = [{"sender_name": "Asha", "timestamp_ms": 1709632800000, "content": text} for text in texts]
    assert export(messages).texts == ["पुणे 😀", texts[1]]
