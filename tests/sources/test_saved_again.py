"""Posts that a script or pandas saved in another shape than their source's."""

import io
import json

import numpy
import pandas
import pytest

import mlner
from mlner import DataWarning, InputError
from mlner.sources.posts import as_documents, is_one_post

V1_TWEETS = [
    {"id_str": "1", "text": "J&amp;K se…", "extended_tweet": {"full_text": "J&amp;K se Goa"}},
    {"id_str": "2", "text": "RT @ravi: Pune…", "retweeted_status": {"text": "Pune se Diu"}},
]
V2_TWEETS = [
    {"id": "1", "text": "J&amp;K se…", "note_tweet": {"text": "J&amp;K se Goa"}},
    {
        "id": "2",
        "text": "RT @ravi: P…",
        "referenced_tweets": [{"type": "retweeted", "text": "Pune se Diu"}] * 2,
    },
]
WHOLE = ["J&K se Goa", "RT @ravi: Pune se Diu"]
SAVED = {
    "csv": lambda tweets: pandas.DataFrame(tweets).to_csv(),
    "flat csv": lambda tweets: pandas.json_normalize(tweets).to_csv(),
    "capitals": lambda tweets: pandas.json_normalize(tweets).rename(columns=str.upper).to_csv(),
    "flat lines": lambda tweets: pandas.json_normalize(tweets).to_json(orient="records", lines=True),
    "parquet": lambda tweets: pandas.DataFrame(tweets).to_parquet(),
    "by columns": lambda tweets: pandas.DataFrame(tweets).to_json(),
    "by index": lambda tweets: pandas.DataFrame(tweets).to_json(orient="index"),
    "split": lambda tweets: pandas.DataFrame(tweets).to_json(orient="split"),
    "printed": lambda tweets: "\n".join(map(str, tweets)),
    "encoded twice": lambda tweets: "\n".join(json.dumps(json.dumps(tweet)) for tweet in tweets),
    "lambda": lambda tweets: {"statusCode": 200, "body": json.dumps(tweets)},
}


@pytest.mark.parametrize("tweets", [V1_TWEETS, V2_TWEETS])
@pytest.mark.parametrize("shape", SAVED)
def test_tweets_stay_whole(export, tweets, shape):
    result = export(SAVED[shape](tweets))
    assert (result.ids, result.texts, result.errors) == (["1", "2"], WHOLE, [])


@pytest.mark.parametrize("tweets", [V1_TWEETS, V2_TWEETS])
def test_the_records_of_a_frame_have_arrays_and_missing_values(tweets):
    frame = pandas.read_parquet(io.BytesIO(SAVED["parquet"](tweets))).assign(full_text=float("nan"))
    assert [post.text for post in as_documents(frame.to_dict("records"))] == WHOLE


@pytest.mark.parametrize("layout", ["id,text\n1,{}\n", "{}\n"])
def test_a_text_that_was_written_as_bytes(export, layout):
    text = "पुणे\nGoa's"
    assert export(layout.format(text.encode())).texts == [text]
    assert export(layout.format("b'day in 'Goa'")).texts == ["b'day in 'Goa'"]


@pytest.mark.parametrize(
    ("table", "posts"),
    [
        (",Id,Title,Self Text\n0,a,Goa,Diu\n1,b,Leh,\n", {"a": "Goa\nDiu", "b": "Leh"}),
        ("title,score,id,comms_num,body\nGoa,1,a,2,Diu\nLeh,1,b,2,\n", {"a": "Goa\nDiu", "b": "Leh"}),
        ("post_id,comment_id,body,subreddit\na,c,Diu,x\na,d,[deleted],x\n", {"c": "Diu"}),
        ("post_id,id,title,body,subreddit\na,c,Goa,Diu,x\n", {"c": "Diu"}),
        ("post_id,comment_id,title,selftext,comment_body\na,c,Goa,Leh,Diu\n", {"c": "Diu"}),
        ("id,title,selftext,body\na,Goa,Leh,\nc,,,Diu\n", {"a": "Goa\nLeh", "c": "Diu"}),
        ("id,title,body,parent_id,subreddit\na,Goa,Leh,,x\nc,Goa,Diu,a,x\n", {"a": "Goa\nLeh", "c": "Diu"}),
        ("id,post_id,title,body,subreddit\n1,a,Goa,Leh,x\n", {"1": "Goa\nLeh"}),
        ("id,title,selftext,body,comment\na,Goa,Leh,Leh,checked\n", {"a": "Goa\nLeh"}),
        ("Id,Title,Body,CreatedUtc\na,Goa,Leh,2024-03-05\n", {"a": "Leh"}),
        ("post_id,comment_id,text\na,,Goa\na,c,Diu\n", {"a": "Goa", "c": "Diu"}),
        ("id,post_id,title,text\nc,a,Goa,Diu\n", {"c": "Diu"}),
    ],
)
def test_tables_of_submissions_and_comments(export, table, posts):
    result = export(table, "in.csv")
    assert dict(zip(result.ids, result.texts, strict=True)) == posts


def test_a_source_may_be_named_for_a_table_and_a_named_column_is_read_alone(export):
    table = "id,title,body,subreddit\na,Goa,Diu,x\n"
    assert export(table, format="reddit").texts == ["Goa\nDiu"]
    assert export(table, text_field="body").texts == ["Diu"]
    assert export("id_str,text,full_text\n1,goa,Goa!\n", text_field="text").texts == ["goa"]


def test_a_null_text_in_a_table_of_tweets_is_an_empty_post(export):
    result = export(SAVED["parquet"]([{"id_str": "1", "text": "Goa"}, {"id_str": "2"}]))
    assert (result.texts, result.errors) == (["Goa", ""], [])


def test_a_row_that_ends_before_its_text_is_a_bad_record(export):
    result = export("title,selftext\nGoa,Diu\nLeh\n", "in.csv")
    assert result.texts == ["Goa\nDiu"] and "in.csv:3: the row ends before" in str(*result.errors)


def test_a_table_of_telegram_messages(export):
    text = ["Goa ", {"type": "bold", "text": "chalo"}]
    message = {"id": 1, "type": "message", "date": "2024-03-05T10:00:00", "date_unixtime": 1709632800}
    table = pandas.DataFrame([{**message, "text": text}, {**message, "text": "[1, 2]"}]).to_csv()
    assert export(table).texts == ["Goa chalo", "[1, 2]"]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("Comment ID,Channel ID,Comment create timestamp,Post ID,Comment text", {}),
        ("Live Chat ID,Channel ID,Live Chat Create Timestamp,Price,Live Chat Text", {}),
        ("आईडी,चैनल,समय,पोस्ट,टिप्पणी", {"text_field": "टिप्पणी"}),
    ],
)
@pytest.mark.parametrize("wrapper", ["%s", '{"takeoutSegments":[%s]}'])
def test_google_takeout(export, header, options, wrapper):
    cell = (wrapper % r'{"text":"Goa\u0027s"},{"text":"\n"},{"emoji":{}},{"text":"Diu"}').replace('"', '""')
    (post,) = export(f'{header}\nUg1,UC{"a" * 22},2024-08-17T20:04:52.096+00:00,,"{cell}"\n', **options).posts
    assert (post.id, post.text, post.fields["created_at"]) == (
        "Ug1",
        "Goa's\nDiu",
        "2024-08-17T20:04:52+00:00",
    )


def test_takeout_s_first_comment_may_have_no_text(export):
    table = (
        'Comment ID,Channel ID,Comment Create Timestamp,Comment Text\na,UC1,,\nb,UC1,,"{""text"":""Goa""}"\n'
    )
    assert (export(table).texts, export(table).skipped) == (["Goa"], {"textless post": 1})


def test_every_video_of_a_channel_is_read(export):
    tab = {"_type": "playlist", "entries": [{"id": "v", "comments": [{"id": "c", "text": "Goa"}]}]}
    assert export({"_type": "playlist", "entries": [tab, tab]}).texts == ["Goa", "Goa"]


@pytest.mark.parametrize(
    "post",
    [
        {"id": "a", "text": "Goa", "replies": {"data": [{"body": "Diu"}]}},
        {"id": "a", "title": "Goa", "selftext": "", "comments": [{"text": "Diu"}]},
    ],
)
def test_comments_inside_a_post_are_counted(export, post):
    assert (export(post).texts, export(post).skipped) == (["Goa"], {"nested comment": 1})
    assert is_one_post(post)


def test_comments_may_be_in_an_array_from_a_frame():
    assert is_one_post({"text": "Goa", "replies": {"data": numpy.array([{"text": "a"}, {"text": "b"}])}})


def test_a_printed_record_has_only_fields_that_json_can_hold(export):
    lines = [
        "banner",
        '{"text": "Goa", "x": NaN}',
        "{'text': 'Leh', 'x': 1e999}",
        "{'text': 'Diu', 'x': {b'a': 1}}",
    ]
    posts = export("\n".join(lines)).posts[1:]
    assert [(post.text, post.fields) for post in posts] == [
        ("Goa", {"x": None}),
        ("Leh", {"x": None}),
        (lines[3], None),
    ]


def test_a_message_beside_comments_may_be_a_status(export):
    with pytest.raises(InputError, match=r"'message' or 'comments\.text'"):
        export({"message": "Comments fetched", "comments": [{"text": "Goa"}]})
    assert export({"id": 5, "message": "Goa", "post": True}).texts == ["Goa"]


def test_a_header_of_one_column_is_no_post(export):
    assert export(pandas.Series(["Goa\nDiu"], name="text").to_csv()).texts == ["Goa\nDiu"]
    with pytest.raises(InputError, match="could be a table's header or a post"):
        export("text\nGoa\n")


def test_ids_from_mongodb_and_rounded_ones(export):
    assert export({"id": {"$numberLong": "17"}, "text": "Goa"}).ids == ["17"]
    with pytest.warns(DataWarning, match="in:2: a spreadsheet or pandas has rounded the ids"):
        export('{"id": 1, "text": "Goa"}\n{"id": 1.712345679e+18, "text": "Diu"}\n')


@pytest.mark.parametrize(
    ("name", "save", "kind"),
    [("a.tar.gz", "to_csv", "tar"), ("a", "to_feather", "Feather"), ("a", "to_pickle", "pickle")],
)
def test_other_binary_files_are_refused_by_name(tmp_path, name, save, kind):
    getattr(pandas.DataFrame({"text": ["Goa"]}), save)(tmp_path / name)
    with pytest.raises(InputError, match=f"is a {kind}"):
        next(mlner.read_posts(tmp_path / name))
