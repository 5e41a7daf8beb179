"""Posts at the size limit, of kinds that are easy to handle in quadratic time or in gigabytes."""

import json
import resource
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

import mlner
from mlner.sources.intake import MAX_POST_LENGTH

NEIGHBOURS = ["kal Virat Kohli Mumbai mein tha", "15 Aug ko Pune aao"]
UNITS = {
    "emoji": "😀",
    "flags": "🇮🇳",
    "joined emoji": "👨\u200d",
    "marks": "\u0301\u0323",
    "Indic marks": "\u094d\u093c",
    "numbers": "12 ",
    "a token a character": "a.",
}
# A watchdog, not a measurement: in quadratic time, one such post takes many minutes.
MAX_CPU_SECONDS = 120
# The peak of this program alone. `ru_maxrss` starts from that of the process that started it.
COMMAND = """
import sys
from mlner.cli import main
status = main(sys.argv[1:])
print(*[line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")])
sys.exit(status)
"""


def many_names():
    random = Random(0)
    words = ("".join(random.choices("bdghjkmnprs", k=4)).title() + "wal" for _ in range(20_000))
    return " ".join(f"{word} ji ne" for word in words)


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads the peak memory from Linux")
def test_long_posts_stay_under_600_mb_and_leave_their_neighbours_intact(tmp_path):
    long = {kind: f"Ravi ne kaha a{unit * MAX_POST_LENGTH}" for kind, unit in UNITS.items()}
    long["names"] = many_names()
    texts = [text for post in long.values() for text in (post[:MAX_POST_LENGTH], *NEIGHBOURS)]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    (tmp_path / "names.csv").write_text("name,label\nji ne,WORDS\n")
    arguments = "predict in.jsonl --model hi-en --rules --names names.csv --output out.jsonl"
    run = subprocess.run(
        [sys.executable, "-c", COMMAND, *arguments.split()],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS)),
    )
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) * 1024 < 600e6
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert [row["text"] for row in rows] == texts
    for at, text in enumerate(NEIGHBOURS, 1):
        alone = [entity.to_dict() for entity in mlner.predict(text, model="hi-en", rules=True).entities]
        assert [row["entities"] for row in rows[at::3]] == [alone] * len(long)
    numbers = dict(zip(long, rows[::3], strict=True))["numbers"]["entities"]
    assert numbers[-1]["end"] > MAX_POST_LENGTH - 3


def test_a_line_that_is_scored_in_windows_gets_the_scores_of_one_pass(stored_model, monkeypatch):
    model = mlner.load(stored_model("network-1")).model
    lines = [Random(0).choices(" ".join(NEIGHBOURS).split(), k=length) for length in (1000, 3, 600)]

    def scores():
        return {
            line: emissions[: lengths[row], row]
            for bucket, emissions, lengths in model.scored_buckets(lines)
            for row, line in enumerate(bucket)
        }

    whole = scores()
    monkeypatch.setattr("mlner.model.sequence_model._WINDOW", 300)
    windowed = scores()
    for line in range(len(lines)):
        np.testing.assert_allclose(windowed[line], whole[line], atol=1e-3)
