"""An earlier output stays whole until its replacement is finished."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mlner.files import replacing
from mlner.output.output_file import OutputFile

EARLIER = b"last week's results\n"
PREDICT = ("predict", "in.jsonl", "--overwrite", "-o")


@pytest.fixture(autouse=True)
def posts_file(write, small_batches):
    write("in.jsonl", "".join(f'{{"id": {number}, "text": "kal Pune {number}"}}\n' for number in range(10)))


def earlier(name):
    Path(name).write_bytes(EARLIER)
    return Path(name)


def file_names():
    return sorted(path.name for path in Path().iterdir())


def interrupt(cli, tagger, *command):
    tagger.batch_sizes, tagger.fail_after_batches = [], 2
    assert cli(*command).status == 130
    tagger.batch_sizes, tagger.fail_after_batches = [], None


@pytest.mark.parametrize("command", ["predict", "count"])
@pytest.mark.parametrize("name", ["old.jsonl", "old.csv", "old.xlsx"])
@pytest.mark.parametrize("source", [["in.jsonl", "--text-field", "nope"], ["empty.txt"]])
def test_a_run_that_read_no_post_replaces_nothing(cli, command, name, source):
    Path("empty.txt").touch()
    old = earlier(name)
    assert cli(command, *source, "-o", name, "--overwrite").status == 2
    assert old.read_bytes() == EARLIER
    assert file_names() == ["empty.txt", "in.jsonl", name]


@pytest.mark.parametrize("name", ["old.jsonl", "old.csv", "old.html", "old.jsonl.gz"])
def test_an_interrupted_replacement_leaves_the_old_file_and_resumes_exactly(cli, tagger, name):
    cli(*PREDICT, f"whole-{name}")
    old = earlier(name)
    interrupt(cli, tagger, *PREDICT, name)
    assert old.read_bytes() == EARLIER
    assert cli("predict", "in.jsonl", "-o", name, "--resume", "--min-score", "0.95").status == 2
    assert old.read_bytes() == EARLIER
    assert cli("predict", "in.jsonl", "-o", name, "--resume").status == 0
    assert sum(tagger.batch_sizes) == 4
    assert old.read_bytes() == Path(f"whole-{name}").read_bytes()
    assert file_names() == ["in.jsonl", name, f"whole-{name}"]


@pytest.mark.parametrize("replaces", [True, False])
def test_resume_can_be_added_to_the_same_command(cli, tagger, replaces):
    cli(*PREDICT, "whole.jsonl")
    output = earlier("old.jsonl") if replaces else Path("new.jsonl")
    interrupt(cli, tagger, *PREDICT, output.name)
    assert cli(*PREDICT, output.name, "--resume").status == 0
    assert sum(tagger.batch_sizes) == 4
    assert output.read_bytes() == Path("whole.jsonl").read_bytes()


def test_resume_with_overwrite_replaces_a_file_that_it_had_not_begun_to(cli):
    old = earlier("old.jsonl")
    assert cli(*PREDICT, old.name, "--resume").status == 0
    assert len(old.read_bytes().splitlines()) == 10


def test_an_interrupted_count_of_a_file_leaves_the_old_counts(cli, tagger):
    old = earlier("old.csv")
    interrupt(cli, tagger, "count", "in.jsonl", "--overwrite", "-o", "old.csv")
    assert old.read_bytes() == EARLIER


def test_starting_again_leaves_nothing_of_unfinished_runs(cli, tagger):
    cli(*PREDICT, "whole.jsonl")
    interrupt(cli, tagger, *PREDICT, "old.jsonl", "--keep-all")
    interrupt(cli, tagger, *PREDICT, "old.jsonl", "--min-score", "0.95")
    assert cli(*PREDICT, "old.jsonl").status == 0
    assert Path("old.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert file_names() == ["in.jsonl", "old.jsonl", "whole.jsonl"]


@pytest.mark.parametrize("name", ["old.jsonl", "old.xlsx"])
def test_a_private_file_stays_private_and_a_link_stays_a_link(cli, name):
    target = earlier("target")
    target.chmod(0o600)
    Path(name).symlink_to(target)
    assert cli(*PREDICT, name).status == 0
    assert Path(name).is_symlink() and target.read_bytes() != EARLIER
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_file_that_another_run_is_writing_is_not_replaced(cli):
    with closing(OutputFile(Path("old.jsonl"), {})) as running:
        running.write(EARLIER, [])
        assert "Another run" in cli(*PREDICT, "old.jsonl").err
    assert Path("old.jsonl").read_bytes() == EARLIER


def test_a_file_can_be_piped_into_its_own_replacement(stored_model):
    # Larger than a pipe's buffer and the reader's, so that `cat` is still reading when the output begins.
    count = 3000
    Path("b.jsonl").write_text("".join(f'{{"text": "Goa", "note": "{n:01000}"}}\n' for n in range(count)))
    command = [sys.executable, "-m", "mlner", "predict", "-m", stored_model("network-1")]
    with subprocess.Popen(["cat", "b.jsonl"], stdout=subprocess.PIPE) as cat:
        subprocess.run([*command, "-o", "b.jsonl", "--overwrite"], stdin=cat.stdout, check=True)
    assert Path("b.jsonl").read_text().count('"entities"') == count


def test_a_name_may_start_with_a_tilde(cli):
    Path("~$posts.txt").write_text("Goa chalo\n")
    assert cli("predict", "~$posts.txt", "-o", "~$out.jsonl").status == 0
    assert cli("convert", "~$out.jsonl", "-o", "~$out.conll").status == 0
    assert Path("~$out.conll").read_text().startswith("Goa\t")


@pytest.mark.parametrize("command", ["predict", "count"])
def test_a_link_to_itself_is_no_output(cli, command):
    Path("out.csv").symlink_to("out.csv")
    assert "leads back to itself" in cli(command, "--text", "Goa", "-o", "out.csv").err


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(OSError, match=r"out\.csv'"), replacing(tmp_path / "out.csv"):
        raise OSError(28, "No space left on device")
