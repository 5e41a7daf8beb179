"""Posts a second from raw text to resolved entities, with cold caches, beside peers in the same run."""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import harness

import mlner
from mlner.pairs import BASE, known_pairs, languages_folder
from mlner_preprocessing import split_words

POSTS_PER_PAIR = 15_000
# The slower runs get the first posts of the same shuffled list.
SPACY_POSTS, CRF_POSTS, TRANSFORMER_POSTS, OPTION_POSTS, SINGLE_POSTS = 4_000, 15_000, 128, 40_000, 2_000
LISTED_NAMES = 1_400


def write_posts(data: Path, file: Path, limit: int = POSTS_PER_PAIR) -> None:
    """Real posts of all the languages, as many of each as the limit and its files allow."""
    posts = []
    for pair in known_pairs():
        with gzip.open(data / f"topics/{pair}.unlabelled.jsonl.gz", "rt", encoding="utf-8") as lines:
            own = [json.loads(line)["text"] for line in lines]
        posts += random.Random(0).sample(own, min(len(own), limit))
    random.Random(0).shuffle(posts)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps({"text": post}) + "\n" for post in posts), encoding="utf-8")


def read_posts(file: Path, count: int | None = None) -> list[str]:
    return [json.loads(line)["text"] for line in file.read_text(encoding="utf-8").splitlines()[:count]]


def rate(work: Callable[[], object], count: int) -> float:
    started = time.perf_counter()
    work()
    return count / (time.perf_counter() - started)


def loaded() -> mlner.Tagger:
    for pair in known_pairs():
        mlner.predict("Virat Kohli", model=pair)
    return mlner.load()


def mlner_rate(file: Path, workers: int = 1) -> float:
    posts, tagger = read_posts(file), loaded()
    return rate(lambda: deque(tagger.predict(posts, workers=workers), maxlen=0), len(posts))


def single_post_rate(file: Path) -> float:
    posts, tagger = read_posts(file, SINGLE_POSTS), loaded()
    return rate(lambda: deque(map(tagger.predict, posts), maxlen=0), len(posts))


def option_rate(file: Path, option: str) -> float:
    rows = (languages_folder() / BASE / "names.tsv").read_text(encoding="utf-8").splitlines()
    names = mlner.NameList(dict(row.split("\t") for row in random.Random(0).sample(rows, LISTED_NAMES)))
    posts, tagger = read_posts(file, OPTION_POSTS), loaded()
    if option == "count":
        return rate(lambda: mlner.count(posts), len(posts))
    options = {"plain": {}, "rules": {"rules": True}, "names": {"names": names}}[option]
    return rate(lambda: deque(tagger.predict(posts, **options), maxlen=0), len(posts))


def spacy_rates(file: Path, data: Path) -> tuple[float, float]:
    """In batches, and one post at a time."""
    from peers import SpacyNer

    # Its speed does not depend on how long it was trained.
    nlp = SpacyNer(epochs=1).fit(mlner.read_corpus(data / "written/hi-en.train.jsonl")).nlp
    posts = read_posts(file, SPACY_POSTS + SINGLE_POSTS // 2)
    batched, single = posts[:SPACY_POSTS], posts[SPACY_POSTS:]
    return (
        rate(lambda: deque((doc.ents for doc in nlp.pipe(batched)), maxlen=0), len(batched)),
        rate(lambda: deque((nlp(post).ents for post in single), maxlen=0), len(single)),
    )


def crfsuite_rate(file: Path, data: Path) -> float:
    from peers import CrfSuite

    crf = CrfSuite().fit(mlner.read_corpus(data / "posts/hi-en.train.jsonl"))
    posts = read_posts(file, CRF_POSTS)
    return rate(lambda: crf.tag_tokens(map(split_words, posts)), len(posts))


def transformer_rate(file: Path) -> float:
    """XLM-R base with a tagging head, in float32, in batches of like length."""
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    name = "FacebookAI/xlm-roberta-base"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=13).eval()
    posts = sorted(read_posts(file, TRANSFORMER_POSTS), key=len)

    @torch.inference_mode()
    def work() -> None:
        for start in range(0, len(posts), 16):
            batch = tokenizer(posts[start : start + 16], padding=True, truncation=True, return_tensors="pt")
            model(**batch).logits.argmax(-1)

    return rate(work, len(posts))


def spark_rate(file: Path) -> float:
    """JSON Lines in and out on `local[2]`, from a running session whose workers have yet to start."""
    from pyspark.sql import SparkSession

    from mlner.spark import with_entities

    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    posts = spark.read.schema("text string").json(str(file))
    count = posts.count()
    writer = with_entities(posts).write.mode("overwrite")
    return rate(lambda: writer.json(str(file.with_name("spark"))), count)


def peak_megabytes(file: Path, copies: int) -> float:
    def posts() -> Iterator[str]:
        # Each copy has words that no earlier one had, as a longer stream would.
        for copy in range(copies):
            for post in mlner.read_posts(file):
                yield post.text.replace("a", "a" + "bdghjklmr"[copy - 1], 1) if copy else post.text

    deque(loaded().predict(posts()), maxlen=0)
    # Unlike ru_maxrss, this starts again with each program.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def cold_start_seconds() -> float:
    command = [sys.executable, "-m", "mlner", "predict", "--text", "kal Virat Kohli Mumbai mein tha"]
    return median(
        1 / rate(lambda: subprocess.run(command, check=True, capture_output=True), 1) for _ in range(5)
    )


def fresh(measure: Callable[..., Any], *arguments: object, cores: int = 1) -> Any:
    """Measured in a new process that may use only `cores` cores."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with ProcessPoolExecutor(1, get_context("spawn"), os.sched_setaffinity, (0, allowed)) as process:
        return process.submit(measure, *arguments).result()


def print_rates(title: str, rates: dict[str, float], *, against: str) -> None:
    rows = [(name, f"{value:,.0f}", f"{value / rates[against]:.2f}") for name, value in rates.items()]
    harness.print_table([title, "Posts a second", f"Times {against}"], rows)


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--runs", type=int, default=1, help="turns of mlner and spaCy; the median counts")
    parser.add_argument("--transformer", action="store_true", help="also time XLM-R base")
    arguments = parser.parse_args()
    data, file = arguments.data, arguments.work / "posts.jsonl"
    write_posts(data, file)

    turns = [(fresh(mlner_rate, file), *fresh(spacy_rates, file, data)) for _ in range(arguments.runs)]
    ours, spacy, spacy_single = map(median, zip(*turns, strict=True))
    rates = {"mlner": ours, "CRFsuite": fresh(crfsuite_rate, file, data), "spaCy": spacy}
    if arguments.transformer:
        rates["XLM-R base"] = fresh(transformer_rate, file)
    print_rates("One core", rates, against="spaCy")
    rates = {"mlner": fresh(single_post_rate, file), "spaCy": spacy_single}
    print_rates("One post at a time", rates, against="spaCy")
    rates = {option: fresh(option_rate, file, option) for option in ("plain", "rules", "names", "count")}
    print_rates("Option", rates, against="plain")
    # Workers are for large inputs, and their start is timed too.
    large = file.with_name("all-posts.jsonl")
    write_posts(data, large, sys.maxsize)
    rates = {"one worker": fresh(mlner_rate, large), "two workers": fresh(mlner_rate, large, 2, cores=2)}
    print_rates("Two cores", rates | {"Spark": fresh(spark_rate, large, cores=2)}, against="one worker")
    rows = [
        ("Cold start to the first result", f"{cold_start_seconds():.2f} s"),
        ("Peak memory with every language, on twice the posts", f"{fresh(peak_megabytes, file, 2):.0f} MB"),
    ]
    harness.print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
