"""Cross-validation: every post is scored by a model that was trained without it."""

import logging
import random
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, option
from mlner.evaluation.duplicates import duplicate_key
from mlner.evaluation.scoring.matching import score
from mlner.evaluation.scoring.report import Report
from mlner.evaluation.scoring.scores import total
from mlner.formats.corpus import Source, read_corpus
from mlner.model.seen_names import SeenNames, pack_names
from mlner.output.display import Block, Displayed, Table
from mlner.training.api import train


@dataclass(frozen=True, repr=False)
class CrossValidation(Displayed):
    folds: list[Report]
    # All the folds' predictions, scored together.
    pooled: Report

    @property
    def mean_f1(self) -> float:
        return fmean(fold.f1 for fold in self.folds)

    @property
    def standard_deviation(self) -> float:
        return stdev(fold.f1 for fold in self.folds)

    def to_dict(self) -> dict[str, Any]:
        return {
            "mean_f1": self.mean_f1,
            "standard_deviation": self.standard_deviation,
            "folds": [fold.to_dict() for fold in self.folds],
            "pooled": self.pooled.to_dict(),
        }

    def blocks(self) -> Iterator[Block]:
        yield from self.pooled.blocks()
        rows = [(fold.name, fold.precision, fold.recall, fold.f1, len(fold.per_post)) for fold in self.folds]
        yield Table(["fold", "precision", "recall", "entity F1", "posts"], rows)
        yield f"Mean entity F1 {self.mean_f1:.1f}, standard deviation {self.standard_deviation:.1f}"


def cross_validate(
    data: Source,
    *,
    language: str,
    folds: int = 5,
    seed: int = 0,
    label_map: Mapping[str, str] | None = None,
    types: Iterable[str] | None = None,
    task: str | None = None,
    mode: str | None = None,
    **training: Any,
) -> CrossValidation:
    """Train and score `folds` models, and keep none: `cross_validate("all.conll", language="hi-en").mean_f1`.

    The named options are as for `score`, and any others go to `train`. Returns a CrossValidation.
    An invalid option raises InputError before any training.
    """
    documents = read_corpus(data)
    if types is not None and not isinstance(types, str):
        types = list(types)
    choices: dict[str, Any] = {"label_map": label_map, "task": task, "mode": mode, "seed": seed}
    # A wrong option shows here, before minutes of training.
    perfect = score(documents, documents, types=types, **choices)
    parts = split_folds(documents, folds, seed, [post.gold for post in perfect.per_post])
    # A fold may lack a type that the whole corpus has, so it is told what to drop, not what to keep.
    choices["label_map"] = {**perfect.renamed, **dict.fromkeys(perfect.left_out, "O")}

    predicted: dict[int, Document] = {}
    reports = []
    for number, indices in enumerate(parts, 1):
        held_out = [documents[index] for index in indices]
        rest = [documents[index] for part in parts if part is not indices for index in part]
        with tempfile.TemporaryDirectory(prefix="mlner-fold-") as folder, _messages_of_fold(number):
            run = train(rest, language=language, output=Path(folder) / "model", seed=seed, **training)
            tagged = list(run.tagger.predict(held_out))
        predicted.update(zip(indices, tagged, strict=True))
        seen = SeenNames(pack_names(entity.text for post in rest for entity in post.entities))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataWarning)
            reports.append(score(held_out, tagged, seen=seen, name=str(number), **choices))
    in_order = [predicted[index] for index in range(len(documents))]
    pooled = score(documents, in_order, name=f"{folds}-fold cross-validation", **choices)
    return CrossValidation(reports, replace(pooled, unseen=total(r.unseen for r in reports if r.unseen)))


@contextmanager
def _messages_of_fold(number: int) -> Iterator[None]:
    """The folds would all say the same. None warns of its dev F1, which is no part of the result."""

    def is_shown(record: logging.LogRecord) -> bool:
        return number == 1 and not hasattr(record, "is_dev_note")

    with ExitStack() as filters:
        for logger in map(logging.getLogger, ("mlner.training.api", "mlner.training.job")):
            logger.addFilter(is_shown)
            filters.callback(logger.removeFilter, is_shown)
        yield


def split_folds(
    documents: Sequence[Document], folds: int, seed: int, entities: Sequence[int]
) -> list[list[int]]:
    """The indices in each fold. Copies of a post stay together, and every fold has some of the `entities`."""
    groups = defaultdict(list)
    for index, document in enumerate(documents):
        groups[duplicate_key(document.words())].append(index)
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    named = [group for group in order if any(entities[index] for index in group)]
    plain = [group for group in order if not any(entities[index] for index in group)]
    if not 2 <= folds <= len(named):
        raise InputError(
            f"{option('folds', folds)} is invalid. Use 2 or more, and at most the number of "
            f"different posts with entities ({len(named)})."
        )
    dealt = named + plain
    return [sorted(index for group in dealt[fold::folds] for index in group) for fold in range(folds)]
