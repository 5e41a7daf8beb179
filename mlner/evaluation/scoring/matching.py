"""Gold and predicted Documents to a Report."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import DataWarning, InputError, check_minimum, choose, excerpt
from mlner.evaluation.scoring.labels import relabel
from mlner.evaluation.scoring.mistakes import find_mistakes
from mlner.evaluation.scoring.report import Report
from mlner.evaluation.scoring.scores import Score, calibration_error, interval_95, resampled_f1, total
from mlner.evaluation.scoring.token_scores import score_tokens
from mlner.files import DataLog
from mlner.formats.in_memory import from_tags

MODES = ("strict", "conlleval")
# How each task's own scorer reads an I- tag that continues nothing.
TASK_MODES = {"iecsil": "conlleval", "gluecos": "conlleval", "cmee-il": "strict", "conll": "conlleval"}
_NO_FILE = "(no file)"


def score(
    gold: Iterable[Document | Sequence[str]],
    predicted: Iterable[Document | Sequence[str]],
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
    """Score any system's Documents against the same posts' gold ones, as a Report: `score(gold, found).f1`.

    Either side may be lists of tags, as in `score([["B-PER", "O"]], [["O", "O"]])`.
    Raises InputError if the posts differ, an option is invalid or nothing is left to score.

    Args:
        label_map: Renames labels on both sides, and drops one that it maps to "O".
        types: The only labels to score.
        task, mode: A shared task whose own measure to add; "strict" or "conlleval".
        seen, model_labels: The texts of the training names; the labels that could be predicted.
        name, seed: The report's title; the bootstrap's seed.
    """
    mode = scoring_mode(mode, task)
    task = task and choose("task", task, TASK_MODES)
    check_minimum("seed", seed, 0)
    gold, predicted = _as_documents(list(gold), list(predicted), strict=mode == "strict")
    gold, predicted, renamed, left_out, notes = relabel(
        gold, predicted, model_labels=model_labels, label_map=label_map, types=types
    )
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=2)

    pairs = list(zip(gold, predicted, strict=True))
    mistakes = [mistake for pair in pairs for mistake in find_mistakes(*pair)]
    # By identity, as an entity that is predicted twice is right once. `relabel` made each a copy.
    wrong = {id(entity) for mistake in mistakes for entity in mistake.gold + mistake.predicted}

    def tally(wanted: Sequence[Entity], given: Sequence[Entity] = ()) -> Score:
        return Score(sum(id(entity) not in wrong for entity in wanted), len(given), len(wanted))

    per_post = [tally(gold_post.entities, post.entities) for gold_post, post in pairs]
    wanted, given = ([entity for post in side for entity in post.entities] for side in (gold, predicted))
    per_type = {
        label: tally([e for e in wanted if e.label == label], [e for e in given if e.label == label])
        for label in sorted({entity.label for entity in wanted + given})
    }
    tokens_per_file = {}
    if task == "iecsil":
        tokens_per_file = {file: score_tokens(part) for file, part in by_file(gold, pairs).items()}
    return Report(
        name=name,
        mode=mode,
        task=task,
        per_post=per_post,
        per_type=dict(sorted(per_type.items(), key=lambda item: -item[1].gold)),
        per_file={file: total(scores) for file, scores in by_file(gold, per_post).items()},
        interval=interval_95(resampled_f1([per_post], seed)[0]),
        unseen=None if seen is None else tally([entity for entity in wanted if entity.text not in seen]),
        calibration_error=calibration_error([e.score for e in given], [id(e) not in wrong for e in given]),
        mistakes=mistakes,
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


def _as_documents(
    gold: list[Any], predicted: list[Any], *, strict: bool
) -> tuple[list[Document], list[Document]]:
    """Both sides as Documents of the same posts. Tags are read as a gold file's and a submission's are."""
    gold_is_tags, predicted_is_tags = _holds_tags(gold), _holds_tags(predicted)
    remedy = "Give one prediction for each gold post, in the same order."
    if len(gold) != len(predicted):
        raise InputError(f"There are {len(gold)} gold posts and {len(predicted)} predicted ones. {remedy}")
    log = DataLog()
    if gold_is_tags:
        gold = from_tags(gold, None if predicted_is_tags else predicted, "gold", log, strict=False)
    if predicted_is_tags:
        predicted = from_tags(predicted, gold, "predicted", log, strict=strict)
    log.warn()
    for wanted, given in zip(gold, predicted, strict=True):
        if wanted.text != given.text:
            texts = (
                f"the gold text is {excerpt(wanted.text)}, but the predicted text is {excerpt(given.text)}"
            )
            raise InputError(f"{wanted.location()}: {texts}. {remedy}")
    return gold, predicted


def _holds_tags(posts: list[Any]) -> bool:
    if all(isinstance(post, Document) for post in posts):
        return False
    if all(isinstance(post, Collection) and not isinstance(post, str | Mapping) for post in posts):
        return True
    raise InputError(
        'score takes two lists of Documents, or of tag lists such as [["B-PER", "O"]]. '
        "For files, use evaluate(gold, submission=...)."
    )
