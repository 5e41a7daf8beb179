"""Fuzz one parser with Atheris. It stops at the first fault, and saves that input in build/fuzz."""

import argparse
import logging
import os
import random
import signal
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

from tests.fuzz import inputs

with atheris.instrument_imports(include=["mlner", "mlner_preprocessing"]):
    from tests.fuzz.targets import TARGETS, accepts

CPU_SECONDS_AN_INPUT = 3
JSON_TARGETS = ("records", "labelled-json", "manifest")
WORDS = inputs.keywords()


def prepared(target, folder):
    """libFuzzer's arguments. The corpus stays, so each run goes on from the last."""
    corpus, dictionary = folder / target, folder / f"{target}.dict"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(inputs.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped if len(word) <= 4 * 64))
    return [
        str(corpus),
        f"-dict={dictionary}",
        f"-max_len={inputs.MAX_LENGTH}",
        f"-artifact_prefix={corpus}-",
    ]


def mutated(data, max_size, seed):
    changed = inputs.with_changed_json(data, random.Random(seed), WORDS) if seed % 2 else None
    return changed[:max_size] if changed else atheris.Mutate(data, max_size)


def too_slow(*_):
    # Not an Exception, which a reader might turn into an InputError.
    raise SystemExit(f"An input took over {CPU_SECONDS_AN_INPUT} CPU seconds.")


def fuzz(target, seconds, arguments):
    runs, end = 0, time.process_time() + seconds

    def run(data):
        nonlocal runs
        if time.process_time() > end:
            print(f"{target}: no fault in {runs:,} inputs and {seconds} CPU seconds", flush=True)
            scratch.cleanup()
            # libFuzzer's own limit counts wall time, and it takes sys.exit for a fault.
            os._exit(0)
        runs += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_AN_INPUT)
        accepts(target, data)

    scratch = TemporaryDirectory()
    os.chdir(scratch.name)
    signal.signal(signal.SIGVTALRM, too_slow)
    atheris.Setup(
        ["fuzz", *arguments], run, **({"custom_mutator": mutated} if target in JSON_TARGETS else {})
    )
    atheris.Fuzz()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=600, help="CPU seconds (default: 600)")
    parser.add_argument("--folder", type=Path, default=inputs.ROOT / "build" / "fuzz")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()
    fuzz(options.target, options.seconds, prepared(options.target, options.folder.resolve()))
