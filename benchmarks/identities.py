"""How well `Entity.key` groups the mentions that the tagger finds, by B-cubed."""

import json
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean

import harness

import mlner
from mlner_preprocessing import NAME_NORMALIZER


def b_cubed(gold: Sequence[Hashable], predicted: Sequence[Hashable]) -> tuple[float, float, float]:
    """Precision, recall and F1 in percent, from each mention's gold and predicted group."""
    pairs = list(zip(gold, predicted, strict=True))
    both, gold_sizes, predicted_sizes = Counter(pairs), Counter(gold), Counter(predicted)
    precision = 100 * fmean(both[pair] / predicted_sizes[pair[1]] for pair in pairs)
    recall = 100 * fmean(both[pair] / gold_sizes[pair[0]] for pair in pairs)
    return precision, recall, harmonic_mean([precision, recall])


def found_mentions(data: Path, model: str = "auto") -> tuple[list[tuple[str, mlner.Entity]], int]:
    """The gold name and entity of each mention whose span the tagger finds, and how many are labelled."""
    rows = map(json.loads, (data / "identities.dev.jsonl").read_text(encoding="utf-8").splitlines())
    names = {(row["id"], row["start"], row["end"]): row["name"] for row in rows}
    files = [file for kind in ("posts", "topics") for file in sorted(data.glob(f"{kind}/*.dev.jsonl"))]
    posts = [mlner.Document(post.text, id=post.id) for post in mlner.read_corpus(files)]
    found = [
        (names[post.id, entity.start, entity.end], entity)
        for post in mlner.predict(posts, model=model)
        for entity in post.entities
        if (post.id, entity.start, entity.end) in names
    ]
    return found, len(names)


def print_identities(data: Path, model: str = "auto") -> None:
    found, total = found_mentions(data, model)
    gold = [name for name, _ in found]
    systems = {
        "Entity.key": [entity.key for _, entity in found],
        "Normal form alone": NAME_NORMALIZER.many([entity.text for _, entity in found]),
        "Lower-case text": [entity.text.lower() for _, entity in found],
    }
    harness.print_table(
        [f"B-cubed, {len(found):,} of {total:,} mentions", "Precision", "Recall", "F1"],
        [(name, *b_cubed(gold, keys)) for name, keys in systems.items()],
    )


if __name__ == "__main__":
    parser = harness.options(__doc__)
    parser.add_argument("--model", default="auto")
    arguments = parser.parse_args()
    print_identities(arguments.data, arguments.model)
