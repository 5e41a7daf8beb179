"""Gold and predicted Documents to a Report."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import Any

from mlner.document import Document
from mlner.errors import DataWarning, InputError, check_minimum, choose, excerpt
from mlner.evaluation.scoring.labels import relabel
from mlner.evaluation.scoring.mistakes import find_matches, find_mistakes
from mlner.evaluation.scoring.report import Report
from mlner.evaluation.scoring.scores import Score, calibration_error, interval_95, resampled_f1, total
from mlner.evaluation.scoring.token_scores import score_tokens

MODES = ("strict", "conlleval")
# How each task's own scorer reads an I- tag that continues nothing.
TASK_MODES = {"iecsil": "conlleval", "gluecos": "conlleval", "cmee-il": "strict", "conll": "conlleval"}
_NO_FILE = "(no file)"


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    label_map: Mapping[str, str] | None = None,
    types: Iterable[str] | None = None,
    task: str | None = None,
    mode: str | None = None,
    seen: Container[str] | None = None,
    model_labels: Collection[str] | None = None,
    name: str = "Predictions",
    seed: int = 0,
) -> Report:
    """Score the same posts, in the same order, as `evaluate` does.

    `seen` holds the texts of the training names, and `model_labels` the labels that could be predicted.
    """
    mode = scoring_mode(mode, task)
    task = task and choose("task", task, TASK_MODES)
    check_minimum("seed", seed, 0)
    gold, predicted = list(gold), list(predicted)
    _check_same_posts(gold, predicted)
    gold, predicted, renamed, left_out, notes = relabel(
        gold, predicted, model_labels=model_labels, label_map=label_map, types=types
    )
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=2)

    pairs = list(zip(gold, predicted, strict=True))
    per_post, found, right = [], [], []
    for gold_post, predicted_post in pairs:
        hits = find_matches(gold_post.entities, predicted_post.entities)
        per_post.append(Score(sum(hits), len(predicted_post.entities), len(hits)))
        found += hits
        right += find_matches(predicted_post.entities, gold_post.entities)
    wanted = [entity for post in gold for entity in post.entities]
    given = [entity for post in predicted for entity in post.entities]
    correct = Counter(entity.label for entity, hit in zip(wanted, found, strict=True) if hit)
    in_gold, in_predicted = (Counter(entity.label for entity in side) for side in (wanted, given))
    unseen = None
    if seen is not None:
        hits = [hit for entity, hit in zip(wanted, found, strict=True) if entity.text not in seen]
        unseen = Score(sum(hits), gold=len(hits))

    tokens_per_file = {}
    if task == "iecsil":
        tokens_per_file = {file: score_tokens(part) for file, part in by_file(gold, pairs).items()}
    return Report(
        name=name,
        mode=mode,
        task=task,
        per_post=per_post,
        per_type={
            label: Score(correct[label], in_predicted[label], in_gold[label])
            for label in sorted(in_gold | in_predicted, key=lambda label: (-in_gold[label], label))
        },
        per_file={file: total(scores) for file, scores in by_file(gold, per_post).items()},
        interval=interval_95(resampled_f1([per_post], seed)[0]),
        unseen=unseen,
        calibration_error=calibration_error([entity.score for entity in given], right),
        mistakes=[mistake for pair in pairs for mistake in find_mistakes(*pair)],
        tokens=score_tokens(pairs) if tokens_per_file else None,
        tokens_per_file=tokens_per_file,
        renamed=renamed,
        left_out=left_out,
        notes=notes,
    )


def scoring_mode(mode: str | None, task: str | None) -> str:
    default = TASK_MODES[choose("task", task, TASK_MODES)] if task else "strict"
    return choose("mode", mode or default, MODES)


def by_file(documents: Sequence[Document], values: Sequence[Any] | None = None) -> dict[str, list[Any]]:
    """The documents, or a value for each of them, grouped by the file that they were read from."""
    groups = defaultdict(list)
    for document, value in zip(documents, values or documents, strict=True):
        groups[document.origin.file if document.origin else _NO_FILE].append(value)
    return groups


def _check_same_posts(gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    if not all(isinstance(post, Document) for post in [*gold, *predicted]):
        raise InputError("score takes two lists of Documents. For files, use evaluate(gold, submission=...).")
    remedy = "Give one prediction for each gold post, in the same order."
    if len(gold) != len(predicted):
        raise InputError(f"There are {len(gold)} gold posts and {len(predicted)} predicted ones. {remedy}")
    for wanted, given in zip(gold, predicted, strict=True):
        if wanted.text != given.text:
            texts = (
                f"the gold text is {excerpt(wanted.text)}, but the predicted text is {excerpt(given.text)}"
            )
            raise InputError(f"{wanted.location()}: {texts}. {remedy}")
