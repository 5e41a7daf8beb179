"""Label Studio JSON: tasks with predictions to import, and its export of the corrected ones."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import InputError
from mlner.files import (
    DataLog,
    LoadedFile,
    Record,
    as_id,
    as_json,
    json_objects,
    matching,
    objects_in,
    value_of,
)
from mlner.formats.spans.character_spans import quotes, read_entity, with_fitted_spans
from mlner.formats.spans.span_lines import has_triples, other_fields, set_metadata

# Key in Document.fields: the probability that every word of the post has the right tag.
POST_SCORE = "prediction_score"
# Where a task has its spans, best first. Before release 1.0, annotations were called completions.
_SOURCES = ("annotations", "completions", "predictions")
_LABEL_KEYS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy")
# What JSON-MIN adds to a task's data.
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "was_cancelled")


def recognises(record: Record) -> bool:
    # Beside `entities`, the id tells an export from `predict --keep-all`, which writes it as a string.
    is_export = "lead_time" in record and type(record.get("id")) is int
    has_own_labels = "entities" in record or "tokens" in record or has_triples(record)
    if "annotation_id" in record and (is_export or not has_own_labels):
        return True
    return isinstance(record.get("data"), dict) and bool(record.keys() & {*_SOURCES})


def is_table(file: LoadedFile) -> bool:
    return "annotation_id" in file.lines[0] and "lead_time" in file.lines[0]


def read(file: LoadedFile) -> list[Document]:
    """Predictions are read only from a file with no annotations, so they never pass for corrections."""
    tasks = _whole_tasks(list(json_objects(file)))
    source = next((key for key in _SOURCES if any(task.get(key) for _, task in tasks)), "predictions")
    fields = _quoted_fields([task for _, task in tasks], source)
    documents: list[Document] = []
    for number, (line, task) in enumerate(tasks, 1):
        name = f"task {task.get('id', number)}"
        attempts = [attempt for attempt in objects_in(task.get(source)) if not attempt.get("was_cancelled")]
        if not attempts:
            file.note("task that was skipped or has no annotation, left out", line, name)
            continue
        if len(attempts) > 1:
            file.note(f"task with several {source}, of which the latest was read", line, name)
        latest = max(reversed(attempts), key=lambda attempt: str(attempt.get("updated_at") or ""))
        try:
            documents.append(_document(task, objects_in(latest.get("result")), fields, file, line))
        except InputError as error:
            # An export is one long line, so the line alone does not find the task.
            raise InputError(f"{error} This is in {name}.") from None
    if documents and source == "predictions":
        file.note("Label Studio file with no annotations, whose predictions were read", 1)
    return documents


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return "[\n" + ",\n".join(as_json(_task(document)) for document in documents) + "\n]\n"


def _whole_tasks(records: list[tuple[int, Record]]) -> list[tuple[int, Record]]:
    """JSON-MIN has a flat record for each annotation. They are put back as the JSON export has them."""
    if not any("annotation_id" in record for _, record in records):
        return records
    tasks: dict[object, tuple[int, Any]] = {}
    for number, (line, record) in enumerate(records):
        spans = {key: value for key, value in record.items() if _holds_spans(value, record)}
        data = {key: value for key, value in record.items() if key not in _BOOKKEEPING and key not in spans}
        identity = (as_id(record.get("id")) or number, str(data.get("text")))
        _, task = tasks.setdefault(
            identity, (line, {"id": record.get("id"), "data": data, "annotations": []})
        )
        if as_id(record.get("annotation_id")):
            results = [{"value": span} for group in spans.values() for span in group]
            about = {key: record.get(key) for key in ("updated_at", "was_cancelled")}
            task["annotations"].append({"result": results, **about})
    return list(tasks.values())


def _holds_spans(value: object, record: Record) -> bool:
    # In a whole export, offsets with no labels are the task's own data, such as hashtags or predictions.
    marks = _LABEL_KEYS if "lead_time" in record else ("start", "end", "labels")
    return value == [] or any(matching(item, marks) for item in objects_in(value))


def _data(task: Record) -> Record:
    return task["data"] if isinstance(task.get("data"), dict) else {}


def _quoted_fields(tasks: Sequence[Record], source: str) -> list[str]:
    """The fields in which most spans find their own text. An export does not say which was shown."""
    counts = Counter(
        key
        for task in tasks
        for attempt in objects_in(task.get(source))
        for result in objects_in(attempt.get("result"))
        for key, value in _data(task).items()
        if isinstance(value, str) and quotes(result.get("value"), value)
    )
    most = max(counts.values(), default=0)
    return [key for key, count in counts.items() if count == most]


def _text(data: Record, fields: Sequence[str], file: LoadedFile, line: int) -> str:
    strings = {key: value for key, value in data.items() if isinstance(value, str)}
    keys = [key for key in fields if key in strings] or [
        key
        for key in strings
        if key == "text" or ("text" not in data and data[key] != as_id(value_of(data, "id")))
    ]
    keys = matching(keys, ["text"]) or keys
    if len({strings[key] for key in keys}) != 1:
        cause = (
            f"its spans do not show which of {', '.join(keys)} was labelled" if keys else "no other string"
        )
        raise file.error(
            line,
            f'the task has no labelled "text" in its "data", and {cause}. Name the labelled field "text".',
        )
    if strings.get("text", strings[keys[0]]) != strings[keys[0]]:
        file.note('task labelled on another field than "text", which was left out', line, keys[0])
    return strings[keys[0]]


def _document(
    task: Record, results: Sequence[Record], fields: Sequence[str], file: LoadedFile, line: int
) -> Document:
    data = _data(task)
    text = _text(data, fields, file, line)
    entities = []
    for result in results:
        if str(result.get("type", "labels")).lower() == "labels":
            entities.append(read_entity(result.get("value"), text, file, line))
            if isinstance(result.get("score"), int | float):
                entities[-1].score = result["score"]
        else:
            file.note("result that is not a labelled span, left out", line, str(result["type"]))
    document = Document(text, origin=file.origin(line))
    set_metadata(document, data)
    document.id = document.id or as_id(task.get("id"))
    return with_fitted_spans(document, entities, file.log)


def _task(document: Document) -> Record:
    own = {"text": document.text, "id": document.id, "language": document.language}
    data = {key: value for key, value in own.items() if value is not None}
    fields = document.fields or {}
    scores = [entity.score for entity in document.entities]
    if isinstance(fields.get(POST_SCORE), float):
        scores.append(fields[POST_SCORE])
    prediction = {
        "model_version": "mlner",
        # Sorting tasks by this brings the doubtful posts first. No entity is no sign of certainty.
        **({"score": min(scores)} if scores else {}),
        "result": [_result(number, entity) for number, entity in enumerate(document.entities, 1)],
    }
    return {"data": data | other_fields(fields, POST_SCORE), "predictions": [prediction]}


def _result(number: int, entity: Entity) -> Record:
    return {
        "id": f"entity-{number}",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "score": entity.score,
        "value": {"start": entity.start, "end": entity.end, "text": entity.text, "labels": [entity.label]},
    }
