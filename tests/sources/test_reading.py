import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mlner
from mlner import InputError
from mlner.files import DataLog, json_records, text_file
from mlner.sources.post_fields import Fields, text_paths
from mlner.sources.reading import PostReader

reusing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
WHOLE = "kal Pune mein baarish thi aur Goa mein dhoop"
CUT = "kal Pune mein…"


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The (id, text) of each post in a file with this content, and the reports of bad records."""
    monkeypatch.chdir(tmp_path)

    def read(content, name="in", format=None, encoding="utf-8", text=None, id=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        posts = PostReader(Fields(text_paths(text), id), DataLog(errors.append), format, encoding).read(
            [name]
        )
        return [(post.id, post.text) for post in posts], list(map(str, errors))

    return read


RETWEET = {"id": "9", "text": f"RT @mina: {CUT}", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
LONG_TWEET = {"id": "1", "text": CUT, "note_tweet": {"text": WHOLE}}
V1_TWEET = {"id": 1, "id_str": "1", "text": CUT, "extended_tweet": {"full_text": WHOLE}}


@pytest.mark.parametrize(
    ("record", "post"),
    [
        (LONG_TWEET, ("1", WHOLE)),
        (V1_TWEET, ("1", WHOLE)),
        ({"id": 1, "text": CUT, "full_text": WHOLE}, ("1", WHOLE)),
        ({"data": LONG_TWEET, "matching_rules": []}, ("1", WHOLE)),
        ({"statuses": [V1_TWEET], "search_metadata": {}}, ("1", WHOLE)),
        ({"id": 9, "text": f"RT @mina: {CUT}", "retweeted_status": V1_TWEET}, ("9", f"RT @mina: {WHOLE}")),
        ({"data": [RETWEET], "includes": {"tweets": [LONG_TWEET]}}, ("9", f"RT @mina: {WHOLE}")),
        (
            {**RETWEET, "referenced_tweets": [{"type": "retweeted", **LONG_TWEET}]},
            ("9", f"RT @mina: {WHOLE}"),
        ),
        (RETWEET, ("9", f"RT @mina: {CUT}")),
        ({**LONG_TWEET, "referenced_tweets": [{"type": "quoted", "id": "2", "text": "Agra"}]}, ("1", WHOLE)),
        (
            {"id": 1712345678901234567, "text": "J&amp;K &amp;lt;3 a&copy=1"},
            ("1712345678901234567", "J&K &lt;3 a&copy=1"),
        ),
        ({"text": "J&amp;K", "entities": []}, (None, "J&amp;K")),
        ({"Tweet ID": 4, "Content": "Goa"}, ("4", "Goa")),
    ],
)
def test_tweets_give_their_whole_text_and_own_id(read, record, post):
    assert read(json.dumps(record)) == ([post], [])


@pytest.mark.parametrize(
    "line",
    [
        "{Pune} aaj",
        "[Breaking] Goa",
        "[1]",
        "{}",
        '{"a": 1} is JSON, Ravi',
        "message, please",
        "Pune, Goa",
        "[",
    ],
)
def test_a_line_that_only_looks_structured_is_a_post(read, line):
    assert read(f"{line}\nAgra\n") == ([(None, line), (None, "Agra")], [])


def test_json_after_a_banner_is_still_read_as_tweets(read):
    assert read('connected\n{"id": 1, "text": "Goa"}\n')[0] == [(None, "connected"), ("1", "Goa")]


LAYOUTS = [
    lambda records: "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in records),
    lambda records: json.dumps(records),
    lambda records: json.dumps(records, indent=2, ensure_ascii=False),
    lambda records: json.dumps({"data": records}, indent=1),
    lambda records: "[\n" + ",\n".join(map(json.dumps, records)) + "\n]\n",
    lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
]
TEXTS = st.lists(st.text('ab क"\\{}[],;\t\n\r\u2028😀', max_size=30), min_size=1, max_size=6)


@reusing_fixtures
@given(TEXTS, st.sampled_from(LAYOUTS), st.integers(16, 60), st.booleans())
def test_every_json_layout_gives_the_same_posts(read, monkeypatch, texts, layout, piece, zipped):
    monkeypatch.setattr(text_file, "_CHUNK_SIZE", piece)
    records = [{"id": number, "text": text, "user": {"tags": [text]}} for number, text in enumerate(texts)]
    content = layout(records).encode()
    expected = [(str(number), text) for number, text in enumerate(texts)]
    assert read(gzip.compress(content) if zipped else content) == (expected, [])


@reusing_fixtures
@given(TEXTS, st.sampled_from(",;\t"))
def test_a_table_gives_back_what_was_written(read, texts, separator):
    expected = [(str(number), f"x{text}") for number, text in enumerate(texts)]
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text", "n"), *((*row, 0) for row in expected)])
    assert read(table.getvalue()) == (expected, [])


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("in", b"Pune\nGo\xff\nAgra\n", 2, "not valid UTF-8"),
        ("in", b'{"text": "Pune"}\n{"text": "\xe0\xa4"}\n{"text": "Agra"}', 2, "not valid UTF-8"),
        ("in", b'{"text": "Go\n{"text": "Pune"}\n{"text": "Agra"}', 1, "not valid JSON"),
        ("in", b'{"text": "Pune"}\n{"text": null}\n{"text": "Agra"}', 2, "not a text"),
        ("in", b'{"text": "Pune"}\n' + b"[" * 100_000 + b'\n{"text": "Agra"}', 2, "nested too deeply"),
        ("in", b'{"data": [{"text": "Pune"}, {"id": 1}, {"text": "Agra"}]}', 1, "no 'text'"),
        ("in", b'[{"text": "Pune"},\n{"text": Goa},\n{"text": "Agra"}]', 2, "not valid JSON"),
        ("in", b'[{"text": "Pune"},\n{"text": "Agra"},\n{"te', 3, "not valid JSON"),
        ("in", b'[{"text": "Pune"},\n{"text": "Agra"},', 2, "cut off"),
        ("in.csv", b'n,text\n1,Pune\n2,"Goa\n3,Agra\n', 3, "not closed"),
        ("in.csv", b"n,text\n1,Pune\n2,Goa,Diu\n3,Agra\n", 3, "3 cells"),
        ("in.csv", b"n,text\n1,Pune\n2,G\xf6a\n3,Agra\n", 3, "not valid UTF-8"),
        ("in", gzip.compress(b"Pune\nAgra\n")[:-4], 3, "gzip data is cut off"),
        ("in", b"Pune\n" + b"a" * 250_001 + b"\nAgra", 2, "limit of 250,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_reported_and_the_rest_are_read(read, name, content, line, cause):
    posts, (error,) = read(content, name)
    assert [text for _, text in posts] == ["Pune", "Agra"]
    assert error.startswith(f"{name}:{line}: ") and cause in error


@pytest.mark.parametrize("layout", LAYOUTS[:3])
def test_an_oversized_record_is_read_past(read, monkeypatch, layout):
    monkeypatch.setattr(text_file, "_CHUNK_SIZE", 50)
    for module in (text_file, json_records):
        monkeypatch.setattr(module, "MAX_RECORD_LENGTH", 200)
    posts, (error,) = read(layout([{"text": "Pune"}, {"text": '}\\"' * 300}, {"text": "Agra"}]))
    assert posts == [(None, "Pune"), (None, "Agra")]
    assert "over the limit" in error


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffsep=;\r\nTweet ID;Full Text\r\n1;Pune, aaj\r\n;\r\n2;Goa\r\n",
        'Export of May\n\n"TEXT", "ID"\n"Pune, aaj", 1\nTEXT,ID\nGoa, 2',
        "id\ttweet\t\n1\tPune, aaj\t\n2\tGoa\n",
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read(content, "in.csv") == ([("1", "Pune, aaj"), ("2", "Goa")], [])


def test_quotation_marks_in_an_unquoted_tsv_are_text(read):
    texts = ['"Jailer" semma', '"arre', "Goa", 'haan"']
    content = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    assert [text for _, text in read(content)[0]] == texts


def test_one_column_may_hold_commas(read):
    assert read('text\nPune, aaj\n"Goa, kal"\n', "in.csv") == ([(None, "Pune, aaj"), (None, "Goa, kal")], [])


def test_columns_by_option(read):
    assert read("nr,words\n7,Goa\n", text="Words", id="nr")[0] == [("7", "Goa")]
    assert read('{"a": {"b": "Goa"}, "nr": 7}', text="a.b", id="nr")[0] == [("7", "Goa")]
    assert read("id\ttext\n7\tगोवा\n".encode("utf-16"), encoding="utf-16")[0] == [("7", "गोवा")]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("nr,words\n7,Goa\n", "text_field="),
        ("tweet,comment\nGoa,Diu\n", "'tweet' or 'comment'"),
        ("id,text\n".encode("utf-16"), "encoding='utf-16'"),
        (gzip.compress(b"id,text and more")[:-9], "cut off or damaged"),
        (b"PK\x03\x04sheet", "cannot be read as a zip archive or workbook"),
    ],
)
def test_an_unusable_file_names_the_remedy(read, content, advice):
    with pytest.raises(InputError, match=advice):
        read(content, "in.csv")


def test_read_posts_stops_at_a_bad_record_unless_told_otherwise(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"text": "Goa", "lang": "hi"}\n{"text"\n')
    with pytest.raises(InputError, match=r"in.jsonl:2: .*on_error"):
        list(mlner.read_posts(path))
    assert [post.fields for post in mlner.read_posts(path, on_error=str)] == [{"lang": "hi"}]
