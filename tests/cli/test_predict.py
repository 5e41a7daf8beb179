import csv
import gzip
import io
import json
from pathlib import Path

import pytest

from mlner.formats.corpus import read_corpus
from mlner.output.output_file import OutputFile

OUTPUTS = ["out.jsonl", "out.csv", "out.conll", "out.html", "out.jsonl.gz"]


def write_posts(count=10, word="Pune"):
    lines = (json.dumps({"id": n, "text": f"{word} mein\nदिन {n}", "n": n}) + "\n" for n in range(count))
    Path("in.jsonl").write_text("".join(lines))


def test_texts_and_several_files(cli):
    result = cli("predict", "--text", "kal Pune", "--text", "")
    entity = {
        "text": "Pune",
        "label": "PER",
        "start": 4,
        "end": 8,
        "score": 0.9,
        "name": "Pune",
        "key": "Pune",
    }
    assert result.rows[0] == {"id": None, "text": "kal Pune", "language": "hi-en", "entities": [entity]}
    assert (len(result.rows), result.err, result.status) == (2, "", 0)
    Path("a.txt").write_text("Goa")
    Path("b.csv").write_text("id,text\n007,Agra\n")
    assert [(row["id"], row["text"]) for row in cli("predict", "a.txt", "b.csv").rows] == [
        (None, "Goa"), ("007", "Agra"),
    ]  # fmt: skip


def test_model_options(cli):
    Path("names.csv").write_text("name,label\namul,BRAND\n")
    result = cli("predict", "--text", "Ravi ka amul", "--names", "names.csv", "--min-score", "0.95")
    assert [(entity["text"], entity["label"]) for entity in result.rows[0]["entities"]] == [("amul", "BRAND")]


def test_notices_and_empty_rows_are_counted_but_only_bad_records_fail(cli):
    lines = (
        '{"data": [{"text": "Goa"}, {"text": "Diu"}]}\n\n{"limit": {"track": 3}}\n{"data": {"text": "a"}}\n'
    )
    Path("in").write_text(lines)
    result = cli("predict", "in")
    assert (result.status, len(result.rows)) == (0, 3)
    assert result.err.splitlines() == [
        "mlner: reading in as json.",
        "mlner: 3 posts, 2 entities; skipped 1 API notice, 1 empty row.",
    ]
    Path("in").write_text("{oops\n".join([lines, '{"text": "b"}']))
    result = cli("predict", "in")
    assert (result.status, len(result.rows)) == (1, 4)
    assert "in:5: not valid JSON" in result.err and "1 bad record." in result.err


def test_half_an_emoji_is_an_ordinary_post(cli):
    Path("in").write_text('{"text": "\\ud83d Goa \\ud83d"}')
    result = cli("predict", "in")
    assert (result.status, result.rows[0]["text"]) == (0, "\ufffd Goa \ufffd")
    assert result.rows[0]["entities"][0]["start"] == 2


def test_carried_fields_never_replace_ours(cli):
    record = {"id": 1, "text": "Goa", "language": "x", "input_language": "y", "entities": {"urls": []}}
    Path("in").write_text(json.dumps({**record, "user": {"id": 1712345678901234567}}))
    (row,) = cli("predict", "in", "--keep-all").rows
    assert (row["language"], row["input_input_language"], row["input_language"]) == ("hi-en", "x", "y")
    assert (row["entities"][0]["text"], row["input_entities"]) == ("Goa", {"urls": []})
    result = cli("predict", "in", "--keep", "user.id,plase")
    assert result.rows[0]["user.id"] == 1712345678901234567
    assert "no post has the field 'plase'" in result.err


def test_csv_has_a_row_a_post_and_no_formulas(cli):
    records = [{"text": "=cmd() Goa, Diu", "PER": "@x", "n": -4}, {"text": "a\nb", "late": 1}]
    Path("in").write_text(json.dumps(records))
    first, second = csv.DictReader(io.StringIO(cli("predict", "in", "--format", "csv", "--keep-all").out))
    assert (first["text"], first["PER"]) == ("'=cmd() Goa, Diu", "Goa; Diu")
    assert (first["input_PER"], first["n"]) == ("'@x", "-4")
    assert (second["text"], second["other_fields"]) == ("a\nb", '{"late": 1}')


def test_html_keeps_posts_and_fields_as_text(cli):
    Path("in").write_text(json.dumps({"id": "<i>", "text": "<img src=x onerror=f()> Goa", "<u>": "<script>"}))
    page = cli("predict", "in", "--format", "html", "--keep-all").out
    assert "&lt;img src=x" in page and "Goa <b" in page
    assert not any(tag in page for tag in ("<img", "<i>", "<u>", "<script"))


def test_conll_is_read_back_as_a_corpus(cli):
    write_posts(2)
    cli("predict", "in.jsonl", "-o", "out.conll", "--keep", "n")
    assert [(post.id, post.words(), post.tags()) for post in read_corpus("out.conll")] == [
        (n, ["Pune", "mein", "दिन", n], ["B-PER", "O", "O", "O"]) for n in "01"
    ]


def test_no_output_or_input_is_overwritten_unasked(cli):
    write_posts()
    Path("out.jsonl").write_text("mine")
    Path("link").symlink_to("in.jsonl")
    Path("odd.csv").write_text("a,b\n1,2\n")
    for arguments, cause in [
        (["in.jsonl", "-o", "out.jsonl"], "--overwrite"),
        (["in.jsonl", "-o", "link", "--overwrite"], "also an input"),
        (["in.jsonl", "-o", "out.jsonl", "--resume"], "other input or options"),
        (["in.jsonl", "absent", "-o", "out.jsonl", "--overwrite"], "no such file"),
        (["odd.csv", "-o", "out.jsonl", "--overwrite"], "--text-field"),
        (["in.jsonl", "-o", "out.jsonl", "--overwrite", "--workers", "0"], "--workers 0 is invalid"),
    ]:
        result = cli("predict", *arguments)
        assert result.status == 2 and cause in result.err
    assert Path("out.jsonl").read_text() == "mine"
    assert cli("predict", "in.jsonl", "-o", "out.jsonl", "--overwrite").status == 0
    assert len(Path("out.jsonl").read_text().splitlines()) == 10


def interrupted(cli, tagger, *command):
    tagger.batch_sizes, tagger.fail_after_batches = [], 2
    assert cli(*command).status == 130
    tagger.batch_sizes, tagger.fail_after_batches = [], None


@pytest.mark.parametrize("name", OUTPUTS)
def test_resume_tags_only_what_is_left(cli, tagger, small_batches, name):
    write_posts()
    cli("predict", "in.jsonl", "--keep-all", "-o", f"whole-{name}")
    command = ("predict", "in.jsonl", "--keep-all", "-o", name)
    interrupted(cli, tagger, *command)
    with Path(name).open("ab") as output:
        output.write(b'{"id": "6", "te')
    assert cli(*command, "--resume").status == 0
    assert sum(tagger.batch_sizes) == 4
    assert Path(name).read_bytes() == Path(f"whole-{name}").read_bytes()
    assert {path.name for path in Path().iterdir()} == {"in.jsonl", name, f"whole-{name}"}


@pytest.mark.parametrize("name", OUTPUTS)
def test_resume_finishes_a_file_cut_at_any_byte(cli, small_batches, name):
    write_posts()
    command = ("predict", "in.jsonl", "-o", name, "--resume")
    cli(*command)
    whole = Path(name).read_bytes()
    for size in (0, 1, len(whole) // 3, len(whole) // 2, len(whole) - 1, len(whole)):
        Path(name).write_bytes(whole[:size])
        assert cli(*command).status == 0
        assert Path(name).read_bytes() == whole
    assert not name.endswith(".gz") or len(gzip.decompress(whole).splitlines()) == 10


@pytest.mark.parametrize("finished", [False, True])
def test_resume_refuses_other_input_or_options(cli, tagger, small_batches, finished):
    write_posts()
    command = ("predict", "in.jsonl", "-o", "out.jsonl", "--resume")
    cli(*command) if finished else interrupted(cli, tagger, *command)
    before = Path("out.jsonl").read_bytes()
    for options in (["--min-score", "0.95"], ["--format", "csv"], ["--keep", "n"]):
        assert cli(*command, *options).status == 2
    for count, word in [(10, "Goa"), (2, "Pune")]:
        write_posts(count, word)
        result = cli(*command)
        assert result.status == 2 and "other input" in result.err
    assert Path("out.jsonl").read_bytes() == before


def test_two_runs_cannot_share_an_output(cli):
    write_posts()
    running = OutputFile(Path("out.jsonl"), {})
    running.write(b"", [])
    assert "Another run" in cli("predict", "in.jsonl", "-o", "out.jsonl", "--resume").err
    running.close()
