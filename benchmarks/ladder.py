"""The ablation ladder: each rung adds one part to the network, trained from nothing on real posts."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import harness

import mlner
from mlner.output.plotting import new_figure

BOTTOM = {
    "characters": "none",
    "word_cnn": False,
    "crf": False,
    "hashed_features": False,
    "pretrained": False,
}
RUNGS: dict[str, dict[str, Any]] = {
    "Word CNN, no recurrence (Collobert)": BOTTOM | {"word_cnn": True, "recurrence": "none"},
    "LSTM": BOTTOM | {"recurrence": "lstm"},
    "BiLSTM": BOTTOM,
    "+ pretrained vectors": BOTTOM | {"pretrained": True},
    "+ character BiLSTM": BOTTOM | {"pretrained": True, "characters": "bilstm"},
    "character CNN in its place": BOTTOM | {"pretrained": True, "characters": "cnn"},
    "+ word CNN": {"pretrained": True, "crf": False, "hashed_features": False},
    "+ CRF layer": {"pretrained": True, "hashed_features": False},
    "+ hashed features (the default network)": {"pretrained": True},
}


def measure(data: Path, pair: str, switches: dict[str, Any], seed: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        train, output = data / "posts" / f"{pair}.train.jsonl", Path(scratch) / "model"
        run = mlner.train(
            train, language=pair, output=output, start=None, seed=seed, progress=False, **switches
        )
        return mlner.evaluate(data / "posts" / f"{pair}.dev.jsonl", model=run.tagger).f1


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--pair", default="hi-en")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--plot", type=Path, default=Path("docs/ladder.png"))
    arguments = parser.parse_args()
    scores = {
        name: [
            harness.kept(
                arguments.work / f"ladder.{arguments.pair}.{rung}.{seed}.json",
                partial(measure, arguments.data, arguments.pair, switches, seed),
            )
            for seed in range(arguments.seeds)
        ]
        for rung, (name, switches) in enumerate(RUNGS.items())
    }
    harness.print_table(
        ["Network", "F1"], [(name, harness.mean_and_spread(runs)) for name, runs in scores.items()]
    )

    figure = new_figure(7, 3.4)
    axes = figure.subplots()
    axes.bar_label(
        axes.barh(list(scores), [sum(runs) / len(runs) for runs in scores.values()]), fmt="%.1f", padding=3
    )
    axes.invert_yaxis()
    axes.set(xlabel=f"Strict F1 on real {arguments.pair} dev posts", xlim=(0, 100))
    figure.savefig(arguments.plot)


if __name__ == "__main__":
    main()
