"""Posts a second on one core, from raw text to entities with cold caches, beside peers in the same run."""

import gzip
import json
import os
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import harness

import mlner
from mlner.pairs import known_pairs
from mlner_preprocessing import split_words

# The slow peers get the first posts of the same shuffled list.
SPACY_POSTS, CRF_POSTS, TRANSFORMER_POSTS = 20_000, 20_000, 512


def read_posts(data: Path) -> list[str]:
    posts = []
    for file in sorted(data.glob("unlabelled/*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            posts += [json.loads(line)["text"] for line in lines]
    random.Random(0).shuffle(posts)
    return posts


def rate(work: Callable[[], object], count: int) -> float:
    started = time.perf_counter()
    work()
    return count / (time.perf_counter() - started)


def loaded() -> mlner.Tagger:
    for pair in known_pairs():
        mlner.predict("namaste", model=pair)
    return mlner.load()


def mlner_rate(data: Path, workers: int = 1) -> float:
    posts, tagger = read_posts(data), loaded()
    return rate(lambda: deque(tagger.predict(posts, workers=workers), maxlen=0), len(posts))


def network_rate(data: Path) -> float:
    """The word CNN, BiLSTM and output layer on ready vectors: no text, cache misses or decoding."""
    import numpy as np

    from mlner.model.decoding import length_buckets
    from mlner.model.network.runtime import DECODER, open_graph

    lengths = np.array([len(split_words(post)) for post in read_posts(data)], dtype=np.int32)
    graph = open_graph(mlner.load("hi-en").folders[0].read(DECODER))
    width = graph.get_inputs()[0].shape[2]
    vectors = np.random.default_rng(0).random(max(4096, lengths.max()) * width, dtype=np.float32)
    feeds = []
    for bucket in length_buckets(lengths.tolist()):
        shape = (lengths[bucket].max(), len(bucket), width)
        feeds.append({"vectors": vectors[: np.prod(shape)].reshape(shape), "lengths": lengths[bucket]})
    return rate(lambda: deque((graph.run(None, feed) for feed in feeds), maxlen=0), len(lengths))


def spacy_rate(data: Path) -> float:
    from peers import SpacyNer

    # Its speed does not depend on how long it was trained.
    nlp = SpacyNer(epochs=2).fit(mlner.read_corpus(data / "written/hi-en.train.jsonl")).nlp
    posts = read_posts(data)[:SPACY_POSTS]
    return rate(lambda: deque((doc.ents for doc in nlp.pipe(posts)), maxlen=0), len(posts))


def crfsuite_rate(data: Path) -> float:
    from peers import CrfSuite

    crf = CrfSuite().fit(mlner.read_corpus(data / "posts/hi-en.train.jsonl"))
    posts = read_posts(data)[:CRF_POSTS]
    return rate(lambda: crf.tag_tokens(map(split_words, posts)), len(posts))


def transformer_rate(data: Path) -> float:
    """XLM-R base with a tagging head, in float32, in batches of like length."""
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    name = "FacebookAI/xlm-roberta-base"
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=13).eval()
    posts = sorted(read_posts(data)[:TRANSFORMER_POSTS], key=len)

    @torch.inference_mode()
    def work() -> None:
        for start in range(0, len(posts), 16):
            model(
                **tokenizer(posts[start : start + 16], padding=True, truncation=True, return_tensors="pt")
            ).logits.argmax(-1)

    return rate(work, len(posts))


def single_post_milliseconds(data: Path) -> tuple[float, float]:
    tagger = loaded()
    times = [1000 / rate(lambda post=post: tagger.predict(post), 1) for post in read_posts(data)[:3000]]
    return median(times), quantiles(times, n=100)[-1]


def peak_megabytes(data: Path, copies: int) -> float:
    def posts() -> Iterator[str]:
        # Each copy has words that no earlier one had, as a longer stream would.
        for copy in range(copies):
            for document in chain.from_iterable(map(mlner.read_posts, sorted(data.glob("unlabelled/*.gz")))):
                yield document.text.replace("n", "n" + "bdghjklmr"[copy - 1], 1) if copy else document.text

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
    allowed: Sequence[int] = sorted(os.sched_getaffinity(0))[-cores:]
    with ProcessPoolExecutor(1, get_context("spawn"), os.sched_setaffinity, (0, allowed)) as process:
        return process.submit(measure, *arguments).result()


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument(
        "--runs", type=int, default=3, help="mlner and spaCy take turns this often; the median counts"
    )
    arguments = parser.parse_args()
    data = arguments.data
    turns = [(fresh(mlner_rate, data), fresh(spacy_rate, data)) for _ in range(arguments.runs)]
    ours, spacy = map(median, zip(*turns, strict=True))
    rates = {
        "mlner, auto": ours,
        "mlner, auto, two workers on two cores": fresh(mlner_rate, data, 2, cores=2),
        "mlner's network alone (the ceiling)": fresh(network_rate, data),
        "spaCy's default NER": spacy,
        "CRFsuite": fresh(crfsuite_rate, data),
        "XLM-R base": fresh(transformer_rate, data),
    }
    rows = [(name, f"{value:,.0f}", f"{value / spacy:.2f}") for name, value in rates.items()]
    harness.print_table(["System", "Posts a second", "Times spaCy"], rows)
    middle, slowest = fresh(single_post_milliseconds, data)
    rows = [
        ("One post, median", f"{middle:.2f} ms"),
        ("One post, 99th percentile", f"{slowest:.2f} ms"),
        ("Cold start to first result", f"{cold_start_seconds():.2f} s"),
        ("Peak memory, five pairs", f"{fresh(peak_megabytes, data, 1):.0f} MB"),
        ("Peak memory at ten times the posts", f"{fresh(peak_megabytes, data, 10):.0f} MB"),
    ]
    harness.print_table(["Measure", "Result"], rows)


if __name__ == "__main__":
    main()
