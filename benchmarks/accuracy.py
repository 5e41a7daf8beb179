"""The shipped models beside CRFsuite and spaCy trained on the same posts; the normaliser; the audit."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import harness
from peers import CrfSuite, SpacyNer

import mlner
from mlner import Document
from mlner.evaluation.audit.api import builtin_names
from mlner.pairs import known_pairs, pair_normalizer
from mlner.tags import from_bio
from mlner.training.examples import Example
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.recipe import Recipe
from mlner.training.spelling_rules import agreement
from mlner_preprocessing import NAME_NORMALIZER

PAIRS = known_pairs()
PRECOG_LABELS = {"PERSON": "PER", "PLACE": "LOC", "ORGANISATION": "ORG"}
TagTokens = Callable[[list[list[str]]], list[list[str]]]


def f1(tag_tokens: TagTokens, gold: Sequence[Document], *, precog: bool = False) -> float:
    sentences = [document.words() for document in gold]
    predicted = []
    for words, tags in zip(sentences, tag_tokens(sentences), strict=True):
        # Precog's authors never label a hashtag.
        spans = [span for span in from_bio(tags) if not (precog and words[span.start].startswith("#"))]
        predicted.append(Document.from_tokens(words, spans))
    gold = [
        Document.from_tokens(words, document.spans()) for words, document in zip(sentences, gold, strict=True)
    ]
    if precog:
        return mlner.score(gold, predicted, label_map=PRECOG_LABELS, types=PRECOG_LABELS.values()).f1
    return mlner.score(gold, predicted).f1


def scores(data: Path, pair: str, tag_tokens: TagTokens) -> dict[str, float]:
    found = {
        kind: f1(tag_tokens, mlner.read_corpus(data / kind / f"{pair}.dev.jsonl"))
        for kind in ("posts", "written")
    }
    if pair == "hi-en":
        files = {
            part: mlner.read_corpus(data / f"benchmarks/precog-hi-en/{part}.conll")
            for part in ("train", "dev")
        }
        found["precog dev"] = f1(tag_tokens, files["dev"], precog=True)
        found["precog all"] = f1(tag_tokens, files["train"] + files["dev"], precog=True)
    return found


def peer_scores(recipe: Recipe, pair: str, peer: str, spacy_epochs: int) -> dict[str, float]:
    train, held_back = map(documents, recipe.examples_of([pair]))
    if peer == "CRFsuite":
        return scores(recipe.data.path, pair, CrfSuite().fit(train).tag_tokens)
    spacy = SpacyNer(epochs=spacy_epochs).fit(train, held_back)
    return scores(recipe.data.path, pair, spacy.tag_tokens)


def documents(examples: Sequence[Example]) -> list[Document]:
    return [Document.from_tokens(example.words, example.spans) for example in examples]


def print_comparison(systems: dict[str, dict[str, dict[str, float]]]) -> None:
    for kind in ("posts", "written"):
        rows = [[name, *(by_pair[pair][kind] for pair in PAIRS)] for name, by_pair in systems.items()]
        harness.print_table([f"{kind}/*.dev", *PAIRS, "Mean"], [[*row, fmean(row[1:])] for row in rows])
    rows = [
        [name, by_pair["hi-en"]["precog all"], by_pair["hi-en"]["precog dev"]]
        for name, by_pair in systems.items()
    ]
    harness.print_table(["precog-hi-en", "Both files", "Dev file"], rows)


def print_shipped_only(data: Path) -> None:
    reports = {
        kind: mlner.evaluate(sorted(data.glob(f"{kind}/*.dev.jsonl"))) for kind in ("posts", "written")
    }
    rows = [
        (kind, report.unseen_recall, f"{report.calibration_error:.3f}") for kind, report in reports.items()
    ]
    harness.print_table(["auto, all pairs", "Recall on unseen names", "Calibration error"], rows)

    audit = mlner.audit().recall_by("group", "casing")
    groups = dict.fromkeys(group for group, _ in audit)
    rows = [(group, audit[group, "cased"], audit[group, "lower"]) for group in groups]
    harness.print_table(["Audit recall", "Cased", "Lower case"], rows)

    lexicons = {pair: DataFolder(data).lexicon(pair, "dev") for pair in PAIRS}
    columns = [
        (*agreement(pair_normalizer(pair), words), *agreement(NAME_NORMALIZER, words))
        for pair, words in lexicons.items()
    ]
    names = [
        "Learnt rules: same key",
        "Learnt rules: shared key",
        "Hand rules: same key",
        "Hand rules: shared key",
    ]
    rows = [
        (name, *values, fmean(values)) for name, values in zip(names, zip(*columns, strict=True), strict=True)
    ]
    harness.print_table(["Dakshina lexicon dev, %", *PAIRS, "Mean"], rows)


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--peers", nargs="*", choices=["CRFsuite", "spaCy"], default=["CRFsuite", "spaCy"])
    parser.add_argument("--spacy-epochs", type=int, default=5)
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    recipe = Recipe(DataFolder(data), PAIRS, builtin_names())
    peers = {
        peer: {
            pair: harness.kept(
                work / f"{peer}.{pair}.json",
                partial(peer_scores, recipe, pair, peer, arguments.spacy_epochs),
            )
            for pair in PAIRS
        }
        for peer in arguments.peers
    }
    ours = {
        name: {pair: scores(data, pair, mlner.load(model or pair).tag_tokens) for pair in PAIRS}
        for name, model in (("mlner, pair named", None), ("mlner, auto", "auto"))
    }
    print_comparison(ours | peers)
    print_shipped_only(data)


if __name__ == "__main__":
    main()
