import csv
import io
import sys
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from pyarrow import parquet

import mlner
from mlner import DataWarning, InputError
from mlner.files import compressed


@pytest.mark.parametrize(
    "content",
    [
        "1,kal Pune gaye\n2,Goa chalo\n",
        "1,tweet,kal Pune gaye\n2,reply,Goa chalo\n",
        "asha,text,kal Pune gaye\nravi,text,Goa chalo\n",
        "id,kind,words\n1,time,tweet\n2,a,b\n",
        "who,kind,words\nasha,tweet,Pune\n",
        "kal Pune gaye\ncomment\nGoa chalo\n",
    ],
)
def test_a_row_of_data_is_never_a_header(export, content):
    with pytest.raises(InputError, match=r"text_field=.*header=False"):
        export(content, "in.csv")


def test_columns_by_number_and_joined(export):
    assert export('1;"Pune; kal"\n2;Goa\n', text_field="2", header=False).texts == ["Pune; kal", "Goa"]
    assert export("head,rest\nGoa,Diu\nAgra,\n", text_field="head,rest").texts == ["Goa\nDiu", "Agra"]
    assert export("text,Number of likes\nGoa chalo,2\n", "in.csv").texts == ["Goa chalo"]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("id,created_at", "1,2024-01-01T10:00:00.000Z"),
        ("created_at", "2024-01-01T10:00:00.000Z"),
        ("id,public_metrics.like_count", "1,0"),
    ],
)
def test_twarc_s_table_is_known_by_few_columns(export, columns, cells):
    content = f"{columns},text\n{cells},J&amp;K\\nGoa\n"
    assert export(content).texts == ["J&K\nGoa"]
    assert export(content, format="csv").texts == ["J&amp;K\\nGoa"]


@pytest.mark.filterwarnings("always::mlner.DataWarning")
def test_escapes_in_any_other_table_stay_and_are_pointed_out_once(cli):
    Path("in.csv").write_text("tweet_id,tweet\n1,a & b\n2,J&amp;K\n3,Goa\\nDiu\n")
    result = cli("predict", "in.csv")
    assert [row["text"] for row in result.rows] == ["a & b", "J&amp;K", "Goa\\nDiu"]
    assert result.err.count("--input-format twarc-csv") == 1 and "in.csv:3: &amp;" in result.err
    rows = cli("predict", "in.csv", "--input-format", "twarc-csv").rows
    assert [(row["id"], row["text"]) for row in rows] == [("1", "a & b"), ("2", "J&K"), ("3", "Goa\nDiu")]
    assert "twarc-csv" not in cli("predict", "in.csv", "--input-format", "csv").err


def test_a_table_of_youtube_comment_downloader_keeps_its_ids(export):
    assert export("cid;text;time\nUg1;Goa chalo;2 days ago\n").ids == ["Ug1"]


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_a_workbook_reads_as_the_same_csv(export):
    rows = [
        ["May"],
        [],
        [None, "ID", "Text", "date"],
        [None, 7, "Goa\nDiu", datetime(2024, 3, 5, 10)],
        [],
        [None, 8, 2024],
    ]
    content = workbook(Notes=[["About this file"]], May=rows, June=[["text"], ['"a", b\tc']])
    result = export(content)
    assert (result.ids, result.texts) == (["7", "8", None], ["Goa\nDiu", "2024", '"a", b\tc'])
    assert result.posts[0].fields["date"] == "2024-03-05T10:00:00"
    assert str(result.posts[1].origin).endswith("in[May]:6")
    assert len(export(content, sheet="june").posts) == 1
    with pytest.raises(InputError, match="no sheet 'July'"):
        export(content, sheet="July")
    with pytest.warns(DataWarning, match="rounded the ids"):
        export(workbook(May=[["id", "text"], [1712345678901234567, "Goa"]]))


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_compressed_files_in_and_out(cli, export, small_batches, suffix):
    content = compressed(b"words\n" + b"Goa\n" * 9, Path(f"in{suffix}"))
    Path(f"in.csv{suffix}").write_bytes(content)
    assert cli("predict", f"in.csv{suffix}", "--text-field", "words", "-o", f"out.csv{suffix}").status == 0
    assert [post.text for post in mlner.read_posts(f"out.csv{suffix}")] == ["Goa"] * 9
    assert b"language" not in Path(f"out.csv{suffix}").read_bytes()[:12]
    Path("cut").write_bytes(content[:-6])
    result = cli("predict", "cut")
    assert result.status > 0 and "cut off or damaged" in result.err


def test_zstandard_with_the_long_window_of_reddit_s_dumps(export):
    zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert export(packer.compress(b'{"body": "Goa"}\n') + packer.flush()).texts == ["Goa"]


@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_written_tables_keep_text_as_text_and_are_counted(cli, tagger, small_batches, name):
    texts = ["=cmd() Goa", "<r><t>Goa</t></r>", "a\r\nb\x01 _x000D_", "007", "https://example.org", " दिल्ली"]
    rows = [(str(1712345678901234567 + number), text, "2024-03-05") for number, text in enumerate(texts)]
    with Path("in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "date"), *rows])
    assert cli("predict", "in.csv", "--keep", "date", "-o", name).status == 0
    assert [(post.id, post.text, post.fields["date"]) for post in mlner.read_posts(name)] == rows
    if name.endswith("xlsx"):
        assert {cell.data_type for cell in openpyxl.load_workbook(name).active["B"]} == {"s"}
    else:
        assert parquet.read_table(name)["entities"][0].as_py()[0]["start"] == 7
    tagger.batch_sizes.clear()
    assert cli("count", name, "-o", f"counts-{name}").status == 0 and not tagger.batch_sizes
    assert next(mlner.read_posts(f"counts-{name}", text_field="name")).text == "Goa"
    assert "--resume cannot" in cli("predict", "in.csv", "-o", name, "--resume").err


def test_an_interrupted_workbook_leaves_the_old_one(cli, tagger):
    Path("out.xlsx").write_text("old")
    tagger.fail_after_batches = 0
    assert cli("predict", "--text", "Goa", "-o", "out.xlsx", "--overwrite").status == 130
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.xlsx", "old")]


@pytest.mark.filterwarnings("always::mlner.DataWarning")
def test_a_post_too_long_for_a_cell_is_whole_in_a_sheet_of_its_own(cli):
    long = "a" + "😀" * 40_000
    result = cli("predict", "--text", "Goa", "--text", long, "--text", "Diu", "-o", "out.xlsx")
    assert (
        result.status == 0 and "'Long cells 1' has the whole of 1 longer one, first Sheet1!B3" in result.err
    )
    book = openpyxl.load_workbook("out.xlsx")
    assert [cell.value for cell in book["Sheet1"]["B"]] == ["text", "Goa", "a" + "😀" * 16_382 + "…", "Diu"]
    _, *parts = book["Long cells 1"].values
    assert {place for place, _ in parts} == {"Sheet1!B3"} and "".join(part for _, part in parts) == long


def test_a_full_sheet_goes_on_in_another(cli, monkeypatch):
    monkeypatch.setattr("mlner.output.workbook._MAX_ROWS", 3)
    Path("in.txt").write_text("a\nb\nc\nd\ne\n")
    assert cli("predict", "in.txt", "-o", "out.xlsx").status == 0
    assert openpyxl.load_workbook("out.xlsx").sheetnames == ["Sheet1", "Sheet2", "Sheet3"]
    assert [post.text for post in mlner.read_posts("out.xlsx")] == list("abcde")


@pytest.mark.parametrize(
    ("id", "time", "text"),
    [
        (1765000000000000001, "2024-03-05 18:32:46+05:30", "J&K\nGoa"),
        (1765000000000000001, "2021-03-05 18:32:46", "J&amp;K\\nGoa"),
        (7, "2010-11-04 01:42:54", "J&amp;K\\nGoa"),
    ],
)
def test_a_table_of_tweets_that_was_saved_again_is_known_by_its_ids(export, id, time, text):
    assert export(f"id,created_at,text\n{id},{time},J&amp;K\\nGoa\n").texts == [text]


@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods"])
def test_other_kinds_of_workbook(export, inputs, suffix):
    result = export((inputs / f"sheet.{suffix}").read_bytes())
    assert result.ids == ["1765000000000000001", "2"]
    assert result.texts == ["J&K mein  barf\nGulmarg chalo 😀", "चेन्नई में बारिश"]
    assert result.posts[0].fields["date"].startswith("2024-03-05T10:00:00")


def test_parquet_without_its_extra_names_the_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    Path("in").write_bytes(b"PAR1\x15\x04")
    for arguments in (["in"], ["--text", "Goa", "-o", "out.parquet"]):
        assert '".[parquet]"' in cli("predict", *arguments).err
