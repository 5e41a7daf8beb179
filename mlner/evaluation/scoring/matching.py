"""Gold and predicted Documents to a Report."""

import warnings
from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping, Sequence

from mlner.document import Document
from mlner.errors import DataWarning, InputError
from mlner.evaluation.scoring.labels import relabel
from mlner.evaluation.scoring.mistakes import find_mistakes, have_twins
from mlner.evaluation.scoring.report import Report
from mlner.evaluation.scoring.scores import Score, calibration_error, middle_95, resampled_f1, total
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
    if seed < 0:
        raise InputError(f"seed is {seed}. Use 0 or more.")
    gold, predicted = list(gold), list(predicted)
    _check_same_posts(gold, predicted)
    gold, predicted, renamed, left_out, notes = relabel(
        gold, predicted, model_labels=model_labels, label_map=label_map, types=types
    )
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=2)

    per_post, found, right = [], [], []
    for gold_post, predicted_post in zip(gold, predicted, strict=True):
        hits = have_twins(gold_post.entities, predicted_post.entities)
        per_post.append(Score(sum(hits), len(predicted_post.entities), len(hits)))
        found += hits
        right += have_twins(predicted_post.entities, gold_post.entities)
    wanted = [entity for post in gold for entity in post.entities]
    given = [entity for post in predicted for entity in post.entities]
    correct = Counter(entity.label for entity, hit in zip(wanted, found, strict=True) if hit)
    in_gold, in_predicted = (Counter(entity.label for entity in side) for side in (wanted, given))
    unseen = None
    if seen is not None:
        hits = [hit for entity, hit in zip(wanted, found, strict=True) if entity.text not in seen]
        unseen = Score(sum(hits), gold=len(hits))

    files = places_by_file(gold)
    counts_tokens = task == "iecsil"
    return Report(
        name=name,
        mode=mode,
        task=task,
        per_post=per_post,
        per_type={
            label: Score(correct[label], in_predicted[label], in_gold[label])
            for label in sorted(in_gold | in_predicted, key=lambda label: (-in_gold[label], label))
        },
        per_file={file: total(per_post[place] for place in places) for file, places in files.items()},
        interval=middle_95(resampled_f1([per_post], seed)[0]),
        unseen=unseen,
        calibration_error=calibration_error([entity.score for entity in given], right),
        mistakes=[mistake for pair in zip(gold, predicted, strict=True) for mistake in find_mistakes(*pair)],
        tokens=score_tokens(gold, predicted) if counts_tokens else None,
        tokens_per_file={
            file: score_tokens([gold[place] for place in places], [predicted[place] for place in places])
            for file, places in files.items()
            if counts_tokens
        },
        renamed=renamed,
        left_out=left_out,
        notes=notes,
    )


def scoring_mode(mode: str | None, task: str | None) -> str:
    if task is not None and task not in TASK_MODES:
        raise InputError(f"Unknown task {task!r}. Use one of: {', '.join(TASK_MODES)}.")
    if mode is not None and mode not in MODES:
        raise InputError(f"Unknown mode {mode!r}. Use one of: {', '.join(MODES)}.")
    return mode or (TASK_MODES[task] if task else "strict")


def places_by_file(documents: Sequence[Document]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, document in enumerate(documents):
        places.setdefault((document.origin or "").rpartition(":")[0] or _NO_FILE, []).append(place)
    return places


def _check_same_posts(gold: Sequence[Document], predicted: Sequence[Document]) -> None:
    if not all(isinstance(post, Document) for post in [*gold, *predicted]):
        raise InputError("score takes two lists of Documents. For files, use evaluate(gold, submission=...).")
    remedy = "Give one prediction for each gold post, in the same order."
    if len(gold) != len(predicted):
        raise InputError(f"There are {len(gold)} gold posts and {len(predicted)} predicted ones. {remedy}")
    for number, (wanted, given) in enumerate(zip(gold, predicted, strict=True), 1):
        if wanted.text != given.text:
            raise InputError(
                f"{wanted.origin or f'Post {number}'}: the gold text is {wanted.text[:50]!r}, "
                f"but the predicted text is {given.text[:50]!r}. {remedy}"
            )
