"""A shared task's test files and a model to the files that its organisers expect."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mlner.document import label_counts, renamed
from mlner.errors import DataWarning, InputError, choose, option
from mlner.files import (
    DataLog,
    FilePath,
    check_output,
    encode,
    expanded,
    load_text,
    suffix_of,
    without_compression,
    write_file,
)
from mlner.formats import gluecos
from mlner.formats.test_sets import TestTokens, TestTweets
from mlner.pairs import known_pairs, pair_name
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO, Tagger
from mlner.tags import is_outside, known_label, match_label

TASKS = ("iecsil", "gluecos", "cmee-il", "conll")
LANGUAGE_FIELD = "{language}"

_TASK_TYPES = {
    "iecsil": ("name", "location", "organization", "occupation", "event", "things", "number", "datenum"),
    "gluecos": ("Per", "Loc", "Org"),
    # Six of the task's 22. The list is not public, so a model's other types are written in capitals.
    "cmee-il": ("PERSON", "ENTERTAINMENT", "LOCATION", "ORGANIZATION", "MONEY", "YEAR"),
}
_SHIPPED_TYPES_NOT_IN_CMEE_IL = ("EVENT", "PRODUCT")


@dataclass(frozen=True)
class Submission:
    """A file that was written, and how many entities of each of the task's types it holds."""

    test: Path
    path: Path
    sentences: int
    entities: Mapping[str, int]

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {label}" for label, count in self.entities.items()) or "no entities"
        return f"{self.path}: {self.sentences} sentences, checked against {self.test}; {counts}"


def _task_labels(
    task: str, tagger: Tagger, types: Sequence[str], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The task's spelling of each of the model's types that it has."""
    spelled = {}
    for label in tagger.labels:
        name = chosen.get(label, label)
        if label in chosen and is_outside(name):
            continue
        if match := match_label(name, types):
            spelled[label] = match
        elif task == "conll":
            spelled[label] = name
        elif task == "cmee-il" and (label in chosen or label not in _SHIPPED_TYPES_NOT_IN_CMEE_IL):
            spelled[label] = name.upper()
        elif label in chosen:
            spelled[label] = known_label(name, types, task)
    if not spelled:
        raise InputError(
            f"None of the model's types ({', '.join(tagger.labels)}) is one of {task}'s "
            f"({', '.join(types)}). Train on the task's data, or map types with {option('labels')}."
        )
    return spelled


def submit(
    task: str,
    test: FilePath | Iterable[FilePath],
    *,
    output: FilePath,
    model: Model | Mapping[str, Model] = AUTO,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> list[Submission]:
    """Write a shared task's submission: `submit("gluecos", "test.txt", model="my-model", output="run.zip")`.

    `task` is one of `TASKS`. For IECSIL's languages, give several `test` files, a folder as `output`, and as
    `model` a mapping from language to model or a path with "{language}" in it. `labels` maps the model's
    types to the task's. Returns a Submission for each file. Raises InputError, before anything is written,
    for a file that does not fit the task or an output that exists without `overwrite`.
    """
    task = choose("task", task, TASKS)
    tests = [Path(path) for path in ([test] if isinstance(test, str | os.PathLike) else test)]
    log = DataLog()
    files = [load_text(path, log) for path in tests]
    outputs = _output_paths(task, tests, output)
    for path in outputs:
        check_output(path, inputs=tests, overwrite=overwrite)
    taggers = [_tagger_for(task, path, model) for path in tests]
    types = sorted({label for tagger in taggers for label in tagger.labels})
    chosen = {known_label(old, types, "The model"): new for old, new in (labels or {}).items()}
    submissions, contents = [], []
    for file, tagger, path in zip(files, taggers, outputs, strict=True):
        test_set = TestTweets(file) if task == "cmee-il" else TestTokens(task, file)
        spelled = _task_labels(task, tagger, _TASK_TYPES.get(task, test_set.types), chosen)
        documents = list(tagger.predict(test_set.documents))
        found = label_counts(documents)
        if left_out := ", ".join(f"{n} {label}" for label, n in found.most_common() if label not in spelled):
            message = f"{file.name}: {left_out} left untagged, having no {task} type."
            warnings.warn(
                f"{message} To keep a type, map it with {option('labels')}.", DataWarning, stacklevel=2
            )
        documents = renamed(documents, spelled)
        content = encode(test_set.submission(documents))
        contents.append(gluecos.to_archive(content) if gluecos.is_archive(path) else content)
        written = label_counts(documents)
        submissions.append(Submission(Path(file.name), path, len(documents), dict(written.most_common())))
    log.warn()
    for path, content in zip(outputs, contents, strict=True):
        write_file(path, content)
    return submissions


def _output_paths(task: str, tests: Sequence[Path], output: FilePath) -> list[Path]:
    if not tests or (len(tests) > 1 and task != "iecsil"):
        raise InputError(f"{task} takes one test file, but got {len(tests)}. Name the one to tag.")
    path = expanded(output)
    if task != "gluecos" and gluecos.is_archive(path):
        raise InputError(f"{path}: the {task} submission is plain text, not an archive. Use another name.")
    names_folder = len(tests) > 1 or path.is_dir() or os.fspath(output).endswith(("/", os.sep))
    if task != "iecsil" or not names_folder:
        return [path]
    if path.is_file():
        raise InputError(f"{path} is a file, but each language gets a file of its own. Name a folder.")
    names = [Path(without_compression(test.name)) for test in tests]
    if len(set(names)) < len(names):
        raise InputError("Two test files have one name, and so would their submissions. Submit them apart.")
    return [path / f"{name.stem}_tagged{name.suffix}" for name in names]


def _tagger_for(task: str, test: Path, model: Model | Mapping[str, Model]) -> Tagger:
    language = suffix_of(test)[1:]
    pair = pair_name(language)
    if isinstance(model, Mapping):
        by_pair = {pair_name(name): value for name, value in model.items()}
        if pair not in by_pair:
            raise InputError(
                f"{test}: the name ends in .{language}, but there are models only for {', '.join(model)}. "
                f"Add {option('model', {language: 'MODEL'})}."
            )
        model = by_pair[pair]
    if not isinstance(model, Tagger) and LANGUAGE_FIELD in os.fspath(model):
        model = os.fspath(model).replace(LANGUAGE_FIELD, language)
    pair = "hi-en" if task == "gluecos" else pair
    tagger = load(pair if model == AUTO and pair in known_pairs() else model)
    if pair != tagger.language and {pair, tagger.language} <= set(known_pairs()):
        message = (
            f"{test} is {pair}, but its model was trained for {tagger.language}. Check {option('model')}."
        )
        warnings.warn(message, DataWarning, stacklevel=2)
    return tagger
