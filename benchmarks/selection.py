"""Count the tagging errors in the posts that `select` picks, and in as many random posts."""

from collections import Counter
from collections.abc import Sequence

import harness

import mlner
from mlner import Document


def errors_in(posts: Sequence[Document], model: str) -> int:
    return len(mlner.score(posts, mlner.predict(posts, model=model)).mistakes)


def words_in(posts: Sequence[Document]) -> int:
    return sum(len(post.words()) for post in posts)


def measure(gold: list[Document], count: int, model: str) -> Counter[str]:
    by_id = {post.id: post for post in gold}
    unlabelled = [Document(post.text, id=post.id) for post in gold]
    chosen = [by_id[post.id] for post in mlner.select(unlabelled, count, model=model)]
    # What random posts hold on average.
    share = len(chosen) / len(gold)
    return Counter(
        errors=errors_in(chosen, model),
        random_errors=errors_in(gold, model) * share,
        words=words_in(chosen),
        random_words=words_in(gold) * share,
    )


def row(name: str, counts: Counter[str]) -> list[object]:
    ratio = counts["errors"] / counts["random_errors"]
    per_word = ratio * counts["random_words"] / counts["words"]
    return [name, counts["errors"], counts["random_errors"], f"{ratio:.2f}", f"{per_word:.2f}"]


def main() -> None:
    parser = harness.options(__doc__)
    harness.add_start(parser)
    parser.add_argument("--count", type=int, default=50, help="how many to pick from each file")
    arguments = parser.parse_args()
    results = {
        file.name.split(".")[0]: measure(mlner.read_corpus(file), arguments.count, arguments.start or "auto")
        for file in sorted((arguments.data / "topics").glob("*.dev.jsonl"))
    }
    results["All"] = sum(results.values(), Counter())
    header = ["Posts", f"Errors in {arguments.count} selected", "In random posts", "Ratio", "Ratio per word"]
    harness.print_table(header, (row(name, counts) for name, counts in results.items()))


if __name__ == "__main__":
    main()
