"""A short, seeded run of each fuzz target, with no Atheris."""

from random import Random

import pytest

from tests.fuzz import inputs
from tests.fuzz.targets import TARGETS, accepts

SEEDS, WORDS = inputs.seeds(), inputs.keywords()


@pytest.mark.parametrize("target", TARGETS)
def test_changed_inputs_are_read_or_refused(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    readable, random = [seed for seed in SEEDS if accepts(target, seed)], Random(0)
    assert readable
    for seed in random.choices(readable, k=200):
        at = random.randrange(1, len(seed) + 1)
        spliced = seed[:at] + random.choice(inputs.ODD_TEXTS).encode() + seed[at + random.randrange(3) :]
        changed = inputs.with_changed_json(seed, random, WORDS) or spliced
        accepts(target, random.randbytes(1) + changed[1:])
