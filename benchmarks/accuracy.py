"""The shipped models on real posts, beside peers; language ID, false names, keys and the audit."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

import harness
from identities import print_identities
from peers import CrfSuite, SpacyNer

import mlner
from mlner import Document
from mlner.evaluation.audit.api import builtin_names
from mlner.pairs import known_pairs, pair_normalizer
from mlner.tags import from_bio
from mlner.training.examples import Example
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.spelling_rules import agreement
from mlner.training.shipped.training_data import TrainingData, of_pair
from mlner_preprocessing import NAME_NORMALIZER

PAIRS = known_pairs()
# Corpora that people labelled: the pair, the files, and their types in ours.
HUMAN_LABELLED = {
    "precog-hi-en": (
        "hi-en",
        ["train.conll", "dev.conll"],
        {"PERSON": "PER", "PLACE": "LOC", "ORGANISATION": "ORG"},
    ),
    "mahasocial-mr": ("mr-en", ["dev.tsv"], {"NEP": "PER", "NEL": "LOC", "NEO": "ORG"}),
}
Predict = Callable[[Sequence[Document]], list[Document]]
# By the name of a set of dev files, then by pair.
Scores = dict[str, dict[str, float]]


def dev_files(data: Path, kind: str) -> dict[str, Path]:
    return {pair: file for pair in PAIRS if (file := data / kind / f"{pair}.dev.jsonl").exists()}


def by_tokens(tag_tokens: Callable[[list[list[str]]], list[list[str]]]) -> Predict:
    def predict(documents: Sequence[Document]) -> list[Document]:
        predicted = []
        for document, tags in zip(documents, tag_tokens([item.words() for item in documents]), strict=True):
            offsets = document.token_offsets()
            edges = [
                (offsets[first][0], offsets[last - 1][1], label) for first, last, label in from_bio(tags)
            ]
            entities = [
                mlner.Entity(document.text[start:end], label, start, end) for start, end, label in edges
            ]
            predicted.append(Document(document.text, entities, tokens=document.tokens))
        return predicted

    return predict


def predict_with(model: str, documents: Sequence[Document]) -> list[Document]:
    return list(mlner.predict(documents, model=model))


def scores(data: Path, pair: str, predict: Predict) -> dict[str, float]:
    found = {}
    for kind in ("topics", "posts"):
        if file := dev_files(data, kind).get(pair):
            gold = mlner.read_corpus(file)
            found[kind] = mlner.score(gold, predict(gold)).f1
    for name, (corpus_pair, files, labels) in HUMAN_LABELLED.items():
        if corpus_pair == pair:
            gold = mlner.read_corpus([data / "benchmarks" / name / file for file in files])
            predicted = predict(gold)
            if name == "precog-hi-en":
                # Its authors never label a hashtag.
                for document in predicted:
                    document.entities = [item for item in document.entities if not item.text.startswith("#")]
            found[name] = mlner.score(gold, predicted, label_map=labels, types=labels.values()).f1
    return found


def documents(examples: Sequence[Example]) -> list[Document]:
    return [Document.from_tokens(example.words, example.spans) for example in examples]


def peer_scores(data: TrainingData, peer: str, pair: str) -> dict[str, float]:
    """A peer that learns from all of the pair's labels, those of the public corpora included."""
    train = documents(of_pair(data.labelled + data.corpora, pair))
    if peer == "CRFsuite":
        tagger = CrfSuite().fit(train)
    else:
        tagger = SpacyNer(epochs=5).fit(train, documents(of_pair(data.held_back, pair)))
    return scores(data.folder.path, pair, by_tokens(tagger.tag_tokens))


def print_comparison(systems: Mapping[str, Scores]) -> None:
    for kind in ("topics", "posts"):
        pairs = [pair for pair in PAIRS if kind in next(iter(systems.values()))[pair]]
        rows = [[name, *(by_pair[pair][kind] for pair in pairs)] for name, by_pair in systems.items()]
        harness.print_table([f"{kind}/*.dev", *pairs, "Mean"], [[*row, fmean(row[1:])] for row in rows])
    rows = [
        [name, *(by_pair[pair][corpus] for corpus, (pair, *_) in HUMAN_LABELLED.items())]
        for name, by_pair in systems.items()
    ]
    harness.print_table(["Human labels", *HUMAN_LABELLED], rows)


def print_by_pair(title: str, figures: Mapping[str, Mapping[str, float]]) -> None:
    rows = [[name, *by_pair.values(), fmean(by_pair.values())] for name, by_pair in figures.items()]
    harness.print_table([title, *next(iter(figures.values())), "Mean"], rows)


def right_language(pair: str, file: Path) -> float:
    return 100 * fmean(post.language == pair for post in mlner.predict(mlner.read_corpus(file)))


def false_dishes(data: TrainingData) -> dict[str, float]:
    """The share of complaints with an entity. They name only dishes that no training post does."""
    probes = tomllib.loads(Path(__file__).with_name("dishes.toml").read_text(encoding="utf-8"))
    examples = data.labelled + data.corpora + data.unlabelled
    text = "\n".join(f" {' '.join(example.words)} " for example in examples).lower()
    dishes = [dish for dish in probes["dishes"] if f" {dish} " not in text]
    print(f"\n{len(dishes)} of {len(probes['dishes'])} dishes are in no training post.")
    posts = {
        pair: [template.format(dish=dish) for template, dish in product(probes["templates"][pair], dishes)]
        for pair in PAIRS
    }
    return {pair: 100 * fmean(bool(post.entities) for post in mlner.predict(posts[pair])) for pair in PAIRS}


def print_shipped_only(data: TrainingData) -> None:
    path = data.folder.path
    languages = {pair: right_language(pair, file) for pair, file in dev_files(path, "topics").items()}
    print_by_pair("auto, %", {"Right language": languages, "Dishes with a false entity": false_dishes(data)})

    reports = {kind: mlner.evaluate(list(dev_files(path, kind).values())) for kind in ("topics", "posts")}
    rows = [(kind, item.unseen_recall, f"{item.calibration_error:.3f}") for kind, item in reports.items()]
    harness.print_table(["auto, all pairs", "Recall on unseen names", "Calibration error"], rows)

    audit = mlner.audit().recall_by("group", "casing")
    groups = dict.fromkeys(group for group, _ in audit)
    rows = [(group, audit[group, "cased"], audit[group, "lower"]) for group in groups]
    harness.print_table(["Audit recall", "Cased", "Lower case"], rows)

    lexicons = {pair: words for pair in PAIRS if (words := data.folder.lexicon(pair, "dev"))}
    figures: dict[str, dict[str, float]] = {}
    for name, normalizer_of in (
        ("Learnt rules", pair_normalizer),
        ("Fixed rules", lambda _: NAME_NORMALIZER),
    ):
        for pair, words in lexicons.items():
            for measure, share in zip(
                ("joined", "colliding"), agreement(normalizer_of(pair), words), strict=True
            ):
                figures.setdefault(f"{name}, {measure}", {})[pair] = share
    print_by_pair("Dakshina lexicon dev, %", figures)


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--peers", nargs="*", choices=["CRFsuite", "spaCy"], default=["CRFsuite"])
    arguments = parser.parse_args()
    data = TrainingData(DataFolder(arguments.data), PAIRS, builtin_names())
    systems = {
        name: {pair: scores(arguments.data, pair, partial(predict_with, model or pair)) for pair in PAIRS}
        for name, model in (("mlner, auto", "auto"), ("mlner, pair named", None))
    }
    for peer in arguments.peers:
        systems[peer] = {
            pair: harness.kept(arguments.work / f"{peer}.{pair}.json", partial(peer_scores, data, peer, pair))
            for pair in PAIRS
        }
    print_comparison(systems)
    print_shipped_only(data)
    print_identities(arguments.data)


if __name__ == "__main__":
    main()
