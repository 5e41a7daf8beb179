"""Teach a new type from 150 posts, and measure what it finds, what it invents and what it forgets."""

import tempfile
import time
import tomllib
from pathlib import Path
from random import Random
from typing import Any

import harness

import mlner
from mlner import Document, Entity
from mlner.tags import SHIPPED_LABELS

TYPES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
PAIR, POST_COUNT = "hi-en", 150
CAPITALISED_SHARE = 0.25


def filled(label: str, sentences: list[str], names: list[str], count: int, random: Random) -> list[Document]:
    posts = []
    for sentence, name in random.sample([(item, name) for item in sentences for name in names], count):
        if random.random() < CAPITALISED_SHARE:
            name = name[0].upper() + name[1:]
        start = sentence.index("{}")
        posts.append(Document(sentence.format(name), [Entity(name, label, start, start + len(name))]))
    return posts


def train_and_unseen(label: str, seed: int) -> tuple[list[Document], list[Document]]:
    parts, random = TYPES[label], Random(seed)
    plain = [Document(text) for text in parts["without"]]
    train = filled(label, parts["sentences"], parts["names"], POST_COUNT - len(plain), random) + plain
    return train, filled(label, parts["unseen_sentences"], parts["unseen_names"], POST_COUNT, random)


def measure(label: str, ordinary: list[Document], seed: int, **options: Any) -> dict[str, float]:
    train, unseen = train_and_unseen(label, seed)
    started = time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "model"
        tagger = mlner.train(train, language=PAIR, output=output, seed=seed, progress=False, **options).tagger
    seconds = time.process_time() - started
    found = list(tagger.predict(ordinary))
    return {
        # The ordinary posts do not label the type, so a true mention counts as false too.
        "false": sum(entity.label == label for post in found for entity in post.entities),
        "recall": mlner.score(unseen, tagger.predict(unseen), types=[label]).recall,
        "f1": mlner.score(ordinary, found, types=SHIPPED_LABELS).f1,
        "seconds": seconds,
    }


def main() -> None:
    parser = harness.options(__doc__)
    harness.add_start(parser)
    parser.add_argument("--types", nargs="+", choices=TYPES, default=list(TYPES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-rehearsal", action="store_true", help="train the defaults' column without it")
    arguments = parser.parse_args()
    ordinary = mlner.read_corpus(arguments.data / "posts" / f"{PAIR}.dev.jsonl")
    start = {"start": arguments.start} if arguments.start else {}
    rehearsal = {"rehearsal": 0} if arguments.no_rehearsal else {}
    before = mlner.evaluate(ordinary, model=arguments.start or PAIR).f1

    def row(label: str) -> list[object]:
        alone = measure(label, ordinary, arguments.seed, **start, **rehearsal)
        kept = measure(label, ordinary, arguments.seed, keep_types=True, **start)
        figures = [alone["false"], alone["recall"], kept["false"], kept["recall"], before - kept["f1"]]
        return [label, *figures, kept["seconds"]]

    print(f"The starting model's F1 on the {len(ordinary)} ordinary posts is {before:.1f}.")
    header = ["Type", "False spans", "Unseen recall", "`keep_types`: false spans", "unseen recall"]
    harness.print_table([*header, "fall in F1", "CPU seconds"], map(row, arguments.types))


if __name__ == "__main__":
    main()
