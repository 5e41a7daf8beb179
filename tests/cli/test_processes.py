"""Pipes, terminals, and signals, with real processes and a shipped model."""

import json
import os
import pty
import resource
import signal
import subprocess
import sys
import threading

import pytest

POSTS = ["kal Virat Kohli Mumbai mein tha", "", "Vijay padam Chennai la semma", "बारिश \ud83d दिल्ली में"]
COMMAND = [sys.executable, "-m", "mlner"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def start():
    processes = []
    # A suite that is run in the background ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*arguments, **options):
        process = subprocess.Popen([*COMMAND, *arguments], **{**PIPES, **options})
        # A hang must fail the test, not stop the suite.
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        processes.append((process, watchdog))
        return process

    yield start
    for process, watchdog in processes:
        watchdog.cancel()
        process.kill()


def answer(process, line):
    process.stdin.write(f"{line}\n".encode())
    process.stdin.flush()
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("options", [[], ["--workers", "2"]])
def test_a_quiet_pipe_is_answered_and_ctrl_c_ends_it(start, options):
    process = start("predict", *options)
    assert "Mumbai" in [entity["text"] for entity in answer(process, POSTS[0])["entities"]]
    assert answer(process, POSTS[2])["text"] == POSTS[2]
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert process.stderr.read().count(b"\n") == 2


def test_a_closed_pipe_ends_without_an_error(start):
    process = start("predict")
    answer(process, POSTS[0])
    process.stdout.close()
    process.stdin.write(b"Goa\n")
    process.stdin.flush()
    assert (process.wait(), process.stderr.read()) == (141, b"mlner: reading stdin as text.\n")


def test_a_terminal_gets_highlighted_text(start):
    ours, theirs = pty.openpty()
    process = start("predict", "--text", POSTS[0], stdout=theirs, env={**os.environ, "NO_COLOR": ""})
    assert process.wait() == 0
    assert b"Mumbai\x1b[0;2m LOC" in os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)


def test_resume_after_a_full_disk(start, tmp_path):
    posts, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    posts.write_text("id,text\n" + "".join(f"{number},Goa\n" for number in range(9000)))
    command = ("predict", posts, "--output", output, "--resume")
    process = start(
        *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))
    )
    assert process.wait() == 2 and b"--resume" in process.stderr.read()
    process = start(*command)
    assert process.wait() == 0 and b"posts already" in process.stderr.read()
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == list(map(str, range(9000)))
