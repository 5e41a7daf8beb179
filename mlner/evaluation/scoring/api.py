"""`mlner.evaluate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mlner.document import Document
from mlner.errors import InputError, option
from mlner.evaluation.scoring.matching import by_file, score, scoring_mode
from mlner.evaluation.scoring.report import Report
from mlner.files import FilePath
from mlner.formats.corpus import Source, read_corpus
from mlner.formats.submissions import read_submission
from mlner.model.seen_names import SeenNames, pack_names, read_seen_names
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO, Tagger


def evaluate(
    data: Source,
    *,
    model: Model = AUTO,
    submission: FilePath | Sequence[FilePath] | None = None,
    label_map: Mapping[str, str] | None = None,
    types: Iterable[str] | None = None,
    task: str | None = None,
    mode: str | None = None,
    train: Source | None = None,
    min_score: float = 0.0,
    seed: int = 0,
) -> Report:
    """Score a model or a `submission` file, as a Report: `evaluate("test.conll", model="hi-en").f1`.

    `data` is labelled files or Documents. `train` is the training data, for recall on unseen names where the
    model does not record it. `min_score` is as for `predict`; the other options and the errors are `score`'s.
    """
    mode = scoring_mode(mode, task)
    if submission is not None and (model != AUTO or min_score):
        raise InputError(f"A submission is scored as it is. Leave out the model and {option('min_score')}.")
    gold = read_corpus(data)
    seen = None
    if train is not None:
        seen = SeenNames(pack_names(entity.text for post in read_corpus(train) for entity in post.entities))
    if submission is None:
        tagger = load(model)
        name, model_labels = model_name(tagger), tagger.labels
        predicted = list(tagger.predict(gold, min_score=min_score))
        seen = seen or read_seen_names(tagger.folders)
    else:
        files = [submission] if isinstance(submission, str | os.PathLike) else list(submission)
        name, model_labels = ", ".join(map(str, files)), None
        gold, predicted = _submitted(files, gold, strict=mode == "strict")
    choices: dict[str, Any] = {"label_map": label_map, "types": types, "task": task, "mode": mode}
    return score(gold, predicted, seen=seen, model_labels=model_labels, name=name, seed=seed, **choices)


def model_name(tagger: Tagger) -> str:
    return Path(tagger.source).name


def _submitted(
    files: Sequence[FilePath], gold: list[Document], *, strict: bool
) -> tuple[list[Document], list[Document]]:
    parts = [gold] if len(files) == 1 else list(by_file(gold).values())
    if len(parts) != len(files):
        raise InputError(
            f"There are {len(files)} submissions for {len(parts)} gold files. "
            "Give one for each, in their order."
        )
    submitted = (read_submission(file, part, strict=strict) for file, part in zip(files, parts, strict=True))
    return [post for part in parts for post in part], [post for part in submitted for post in part]
