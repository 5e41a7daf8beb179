"""What the benchmarks share: their options, one core, kept results and Markdown tables."""

import argparse
import json
import logging
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

# Set before NumPy or TensorFlow is imported: each benchmark imports this module first.
for variable in (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
):
    os.environ.setdefault(variable, "1")

from mlner import DataWarning  # noqa: E402

# The quirks of the benchmark files are known; `mlner check` lists them.
warnings.simplefilter("ignore", DataWarning)
# No figure here is a run's own dev F1, so the notes on it do not apply.
logging.getLogger("mlner.training").setLevel(logging.ERROR)


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--work", type=Path, default=Path("build/benchmarks"), help="where results are kept")
    return parser


def add_start(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--start", metavar="MODEL", help="a model to use in place of the shipped ones")


def kept(file: Path, measure: Callable[[], Any]) -> Any:
    """The result of `measure`, taken from `file` if an earlier run left it there."""
    if not file.exists():
        result = measure()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(result))
    return json.loads(file.read_text())


def mean_and_spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f} ± {stdev(values):.1f}" if len(values) > 1 else f"{values[0]:.1f}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(
            f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in row)} |",
            flush=True,
        )
