from pathlib import Path

import pytest

import mlner


def test_the_command_names_flags_and_the_library_keywords(cli):
    Path("in.csv").write_text("a,b\n1,2\n")
    assert "--no-header, or pass --input-format text" in cli("predict", "in.csv").err
    with pytest.raises(mlner.InputError, match="header=False, or pass format='text'"):
        list(mlner.read_posts("in.csv"))


@pytest.mark.parametrize("command", ["predict", "count", "evaluate", "audit", "submit"])
def test_every_command_with_a_model_has_the_short_flags(cli, capsysbinary, command):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    assert {b"-m", b"-q"} <= set(capsysbinary.readouterr().out.replace(b",", b" ").split())


def test_a_long_run_shows_progress_unless_quiet(cli, small_batches, monkeypatch):
    monkeypatch.setattr("mlner.cli.post_stream._SECONDS_BEFORE_PROGRESS", -1)
    Path("in").write_bytes(b"Goa\n" * 7 + b"\xff\n")
    result = cli("predict", "in")
    assert "3 posts [" in result.err and result.err.count("mlner: in:8: not valid UTF-8") == 1
    assert "posts [" not in cli("predict", "in", "-q").err
