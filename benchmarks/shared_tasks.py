"""Train each preset on the public benchmarks with its defaults, and score it on text it has not seen."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import harness

import mlner
from mlner import Document
from mlner.evaluation.duplicates import duplicate_key


class Task(NamedTuple):
    train: str
    # Without one, `mlner.train` splits its own off.
    dev: str | None
    # Without one, the last sixth of the training file is held back.
    final: str | None


TASKS = {
    "gluecos-hi-en": Task("train.conll", "dev.conll", "test.conll"),
    "iecsil-hi": Task("v1_train.hi", None, None),
    "reddy-te": Task("train.conll", None, "test.conll"),
    "naamapadam-kn": Task("kn_val.json", None, "kn_test.json"),
    "precog-hi-en": Task("train.conll", None, "dev.conll"),
    "ilner-hi": Task("train.conll", "dev.conll", "test.conll"),
    "ilner-te": Task("train.conll", "dev.conll", "test.conll"),
    "hiner-hi": Task("train.conll", None, "dev.conll"),
    "multiner-ta": Task("train.conll", None, "dev.conll"),
}


def train_and_final(folder: Path, task: Task) -> tuple[list[Document], list[Document]]:
    train = mlner.read_corpus(folder / task.train)
    if task.final:
        return train, mlner.read_corpus(folder / task.final)
    cut = len(train) * 5 // 6
    held_back = {duplicate_key(document.words()) for document in train[cut:]}
    return [document for document in train[:cut] if duplicate_key(document.words()) not in held_back], train[
        cut:
    ]


def measure(folder: Path, seed: int, options: dict[str, Any]) -> dict[str, float]:
    task = TASKS[folder.name]
    train, final = train_and_final(folder, task)
    started = time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        run = mlner.train(
            train,
            dev=folder / task.dev if task.dev else None,
            language=folder.name.split("-")[1],
            output=Path(scratch) / "model",
            seed=seed,
            progress=False,
            **options,
        )
        seconds = time.process_time() - started
        report = mlner.evaluate(
            final, model=run.tagger, task="iecsil" if folder.name == "iecsil-hi" else None
        )
    return {"score": report.tokens.accuracy if report.tokens else report.f1, "seconds": seconds}


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--presets", nargs="+", default=["default", "paper", "crf"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--ensemble", type=int, default=1, metavar="N", help="networks in the default preset")
    harness.add_start(parser)
    arguments = parser.parse_args()

    def result(name: str, preset: str, number: int) -> dict[str, float]:
        options: dict[str, Any] = {"preset": preset}
        if preset == "default" and arguments.start:
            options["start"] = arguments.start
        if preset == "default" and arguments.ensemble > 1:
            options["ensemble"] = arguments.ensemble
        # No two ensembles share a member.
        seed = number * options.get("ensemble", 1)
        variant = "-".join(Path(str(value)).name for value in options.values())
        return harness.kept(
            arguments.work / f"{name}.{variant}.{seed}.json",
            partial(measure, arguments.data / "benchmarks" / name, seed, options),
        )

    def row(name: str) -> Iterator[str]:
        yield name
        yield "token accuracy" if name == "iecsil-hi" else "entity F1"
        seconds = []
        for preset in arguments.presets:
            runs = [result(name, preset, number) for number in range(arguments.seeds)]
            seconds.append(max(run["seconds"] for run in runs))
            yield harness.mean_and_spread([run["score"] for run in runs])
        yield " / ".join(f"{longest:.0f}" for longest in seconds)

    header = ["Benchmark", "Measure", *arguments.presets, "Longest run, CPU seconds"]
    harness.print_table(header, (list(row(name)) for name in arguments.tasks))


if __name__ == "__main__":
    main()
