"""A shared task's test files and a model to the files that its organisers expect."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlner.errors import DataWarning, InputError, ModelError
from mlner.files import json_records
from mlner.files.corpus_file import CorpusFile, FilePath, check_output, encode, write_file
from mlner.files.repairs import Repairs
from mlner.formats import cmee_il, conll, gluecos, iecsil
from mlner.formats.label_spellings import spelling_among
from mlner.formats.schemes import FileScheme, Sentence, is_outside, to_tags
from mlner.pairs import known_pairs, pair_name
from mlner.pipeline.loading import Model, load
from mlner.pipeline.tagger import AUTO, Tagger
from mlner.tags import OUTSIDE, from_bio

TASKS = ("iecsil", "gluecos", "cmee-il", "conll")
LANGUAGE_FIELD = "{language}"

_TASK_TYPES = {
    "iecsil": ("name", "location", "organization", "occupation", "event", "things", "number", "datenum"),
    "gluecos": ("Per", "Loc", "Org"),
    # Six of the task's 22. The list is not public, so a model's other types are written in capitals.
    "cmee-il": ("PERSON", "ENTERTAINMENT", "LOCATION", "ORGANIZATION", "MONEY", "YEAR"),
}
_SHIPPED_TYPES_NOT_IN_CMEE_IL = ("EVENT", "PRODUCT")
_OUTSIDE_TAGS = {"iecsil": iecsil.OUTSIDE, "gluecos": gluecos.OUTSIDE}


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


class _Spelling:
    """A model's types as the task spells them, with a count of what was written and what was left out."""

    def __init__(self, task: str, tagger: Tagger, types: Sequence[str], given: Mapping[str, str]) -> None:
        self.written: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()
        chosen = {label.casefold(): target for label, target in given.items()}
        self._targets = {
            label: self._target(task, label, types, chosen.get(label.casefold())) for label in tagger.labels
        }
        if not any(self._targets.values()):
            raise InputError(
                f"None of the model's types ({', '.join(tagger.labels)}) is one of {task}'s "
                f"({', '.join(types)}). Train on the task's data, or map types with --label TYPE=TASK_TYPE."
            )

    def __call__(self, label: str) -> str | None:
        target = self._targets[label]
        (self.written if target else self.left_out)[target or label] += 1
        return target

    @staticmethod
    def _target(task: str, label: str, types: Sequence[str], chosen: str | None) -> str | None:
        if chosen and is_outside(chosen):
            return None
        if spelling := spelling_among(chosen or label, types):
            return spelling
        if task == "conll":
            return chosen or label
        if task == "cmee-il":
            return (
                None if not chosen and label in _SHIPPED_TYPES_NOT_IN_CMEE_IL else (chosen or label).upper()
            )
        if chosen:
            raise InputError(f"{task} has no type {chosen!r}. Use one of: {', '.join(types)}.")
        return None


def submit(
    task: str,
    test: FilePath | Iterable[FilePath],
    *,
    output: FilePath,
    model: Model | Mapping[str, Model] = AUTO,
    labels: Mapping[str, str] | None = None,
    overwrite: bool = False,
) -> list[Submission]:
    """Tag the test files of "iecsil", "gluecos", "cmee-il" or "conll", and write the task's submission.

    For IECSIL's languages, give several files, a folder as `output`, and as `model` a mapping from
    language to model or a path with "{language}" in it. `labels` maps the model's types to the task's.
    Nothing is written until every file has been checked against its test file.
    """
    task = task.lower().replace("_", "-")
    if task not in TASKS:
        raise InputError(f"Unknown task {task!r}. Use one of: {', '.join(TASKS)}.")
    tests = [Path(path) for path in ([test] if isinstance(test, str | os.PathLike) else test)]
    repairs = Repairs()
    files = [CorpusFile.open(path, repairs) for path in tests]
    outputs = _output_paths(task, tests, output)
    for path in outputs:
        check_output(path, inputs=tests, overwrite=overwrite)
    taggers = [_tagger_for(task, path, model) for path in tests]
    _check_labels(labels or {}, taggers)
    submissions, contents = [], []
    for file, tagger, path in zip(files, taggers, outputs, strict=True):
        sentences = [] if task == "cmee-il" else _test_sentences(task, file)
        spelling = _Spelling(task, tagger, _TASK_TYPES.get(task) or _own_types(sentences, file), labels or {})
        if task == "cmee-il":
            count, text = _annotations(file, tagger, spelling)
        else:
            count, text = len(sentences), _tag_lines(task, file, sentences, tagger, spelling)
        _warn_of_left_out(task, file, spelling.left_out)
        zipped = task == "gluecos" and gluecos.is_archive(path)
        contents.append(gluecos.to_archive(encode(text)) if zipped else encode(text))
        submissions.append(Submission(Path(file.name), path, count, dict(spelling.written.most_common())))
    repairs.warn()
    for path, content in zip(outputs, contents, strict=True):
        write_file(path, content)
    return submissions


def _output_paths(task: str, tests: Sequence[Path], output: FilePath) -> list[Path]:
    if not tests or (len(tests) > 1 and task != "iecsil"):
        raise InputError(f"{task} takes one test file, but got {len(tests)}. Name the one to tag.")
    place = Path(output).expanduser()
    if task != "gluecos" and gluecos.is_archive(place):
        raise InputError(f"{place}: the {task} submission is plain text, not an archive. Use another name.")
    if task != "iecsil" or not (
        len(tests) > 1 or place.is_dir() or os.fspath(output).endswith(("/", os.sep))
    ):
        return [place]
    if place.is_file():
        raise InputError(f"{place} is a file, but each language gets a file of its own. Name a folder.")
    names = [Path(test.name.removesuffix(".gz")) for test in tests]
    if len(set(names)) < len(names):
        raise InputError("Two test files have one name, and so would their submissions. Submit them apart.")
    return [place / f"{name.stem}_tagged{name.suffix}" for name in names]


def _tagger_for(task: str, test: Path, model: Model | Mapping[str, Model]) -> Tagger:
    language = Path(test.name.removesuffix(".gz")).suffix[1:].lower()
    pair = pair_name(language)
    if isinstance(model, Mapping):
        by_pair = {pair_name(name): value for name, value in model.items()}
        if pair not in by_pair:
            raise InputError(
                f"{test}: the name ends in .{language}, but there are models only for {', '.join(model)}. "
                f"Add --model {language}=MODEL."
            )
        model = by_pair[pair]
    if not isinstance(model, Tagger) and LANGUAGE_FIELD in os.fspath(model):
        model = os.fspath(model).replace(LANGUAGE_FIELD, language)
    pair = "hi-en" if task == "gluecos" else pair
    tagger = load(pair if model == AUTO and pair in known_pairs() else model)
    if pair != tagger.language and {pair, tagger.language} <= set(known_pairs()):
        message = f"{test} is {pair}, but its model was trained for {tagger.language}. Check --model."
        warnings.warn(message, DataWarning, stacklevel=2)
    return tagger


def _check_labels(labels: Mapping[str, str], taggers: Sequence[Tagger]) -> None:
    types = sorted({label for tagger in taggers for label in tagger.labels})
    for label in labels:
        if label.casefold() not in map(str.casefold, types):
            raise InputError(f"The model has no type {label!r}. Use one of: {', '.join(types)}.")


def _test_sentences(task: str, file: CorpusFile) -> list[Sentence]:
    if json_records.recognises(file) or cmee_il.holds_tweets(file):
        raise InputError(f"{file.name} does not have a token on each line. Name the {task} test file.")
    if file.text.strip() and task == "iecsil" and not iecsil.recognises(file):
        raise InputError(f"{file.name} has no `newline` lines. Name an IECSIL test file, or submit as conll.")
    has_ends = task != "gluecos" and iecsil.recognises(file) and (task == "iecsil" or "" not in file.lines)
    return conll.read_sentences(file, end=iecsil.SENTENCE_END if has_ends else None, needs_tags=False)


def _own_types(sentences: Sequence[Sentence], file: CorpusFile) -> list[str]:
    """The types of a test file that has tags."""
    tagged = [Sentence([row for row in sentence.rows if row.tag]) for sentence in sentences]
    scheme = FileScheme(tagged, replace(file, repairs=Repairs()))
    return sorted({span.label for sentence in tagged for span in scheme.spans(sentence.rows)})


def _tag_lines(
    task: str, file: CorpusFile, sentences: Sequence[Sentence], tagger: Tagger, spelling: _Spelling
) -> str:
    outside = _OUTSIDE_TAGS.get(task, OUTSIDE)
    tags = {row.line: outside for sentence in sentences for row in sentence.rows}
    worded = [rows for sentence in sentences if (rows := [row for row in sentence.rows if row.word])]
    for rows, found in zip(
        worded, tagger.tag_tokens([row.word for row in rows] for rows in worded), strict=True
    ):
        spans = [span._replace(label=label) for span in from_bio(found) if (label := spelling(span.label))]
        spelled = to_tags(spans, len(found), "flat" if task == "iecsil" else "BIO", outside)
        if len(spelled) != len(rows):
            raise _misaligned(file, rows[0].line)
        tags.update(zip((row.line for row in rows), spelled, strict=True))
    words = {row.line: row.word for sentence in sentences for row in sentence.rows}
    lines = [
        (f"{words[number]}\t" if task == "conll" else "") + tags[number] if number in tags else line.strip()
        for number, line in enumerate(file.lines, 1)
    ]
    text = "".join(f"{line}\n" for line in lines)
    _check_lines(task, file, text)
    return text


def _check_lines(task: str, test: CorpusFile, text: str) -> None:
    """Compares the finished text with the test file, as the organisers' scorer will."""
    lines = text.removesuffix("\n").split("\n")
    if len(lines) != len(test.lines):
        raise _misaligned(test, min(len(lines), len(test.lines)))
    if task == "conll":
        return
    types = _TASK_TYPES[task]
    tags = {*types} if task == "iecsil" else {f"{prefix}-{label}" for label in types for prefix in "BI"}
    tags.add(_OUTSIDE_TAGS[task])
    kept = ("", iecsil.SENTENCE_END) if task == "iecsil" else ("",)
    for number, (theirs, ours) in enumerate(zip(map(str.strip, test.lines), lines, strict=True), 1):
        if ours != theirs if theirs.lower() in kept else ours not in tags:
            raise test.error(
                number,
                f"{theirs!r} is not a token, and {task} has no such line. Use the organisers' test file.",
            )


def _annotations(file: CorpusFile, tagger: Tagger, spelling: _Spelling) -> tuple[int, str]:
    if cmee_il.holds_annotations(file) or not (tweets := cmee_il.read_tweets(file)):
        raise InputError(f"{file.name} holds no tweets. Name the CMEE-IL tweets file.")
    documents = list(tagger.predict(tweets))
    for document in documents:
        document.entities = [
            replace(entity, label=label) for entity in document.entities if (label := spelling(entity.label))
        ]
    text = cmee_il.write_annotations(documents)
    read_back = cmee_il.annotate(tweets, [CorpusFile("the submission", text, Repairs())])
    for ours, theirs in zip(documents, read_back, strict=True):
        if ours.spans() != theirs.spans():
            raise ModelError(
                f"{ours.origin}: the annotations do not read back as found. Nothing was written."
            )
    return len(tweets), text


def _misaligned(test: CorpusFile, line: int) -> ModelError:
    return ModelError(f"{test.origin(line)}: the tags do not line up with the tokens. Nothing was written.")


def _warn_of_left_out(task: str, file: CorpusFile, left_out: Counter[str]) -> None:
    if left_out:
        counts = ", ".join(f"{count} {label}" for label, count in left_out.most_common())
        warnings.warn(
            f"{file.name}: {counts} left untagged, having no {task} type. "
            "To keep a type, map it with --label TYPE=TASK_TYPE.",
            DataWarning,
            stacklevel=3,
        )
