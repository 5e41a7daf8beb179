"""JSON Lines of tokens and tags."""

from collections.abc import Sequence

from mlner.document import Document
from mlner.files import DataLog, LoadedFile, Record, as_id, json_lines, json_objects, matching, value_of
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents

_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "ner", "tags", "labels")


def recognises(record: Record) -> bool:
    has_spans = matching(record, ["text"]) and matching(record, ["entities", "spans"])
    return bool(matching(record, _TOKEN_KEYS)) and not has_spans


def read(file: LoadedFile) -> list[Document]:
    return to_documents([_sentence(record, file, line) for line, record in json_objects(file)], file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return json_lines(
        {"id": document.id, "tokens": [word for word, _ in pairs], "tags": [tag for _, tag in pairs]}
        for document, pairs in tagged_words(documents, scheme, log)
    )


def _sentence(record: Record, file: LoadedFile, line: int) -> Sentence:
    words, tags = value_of(record, *_TOKEN_KEYS), value_of(record, *_TAG_KEYS)
    if not isinstance(words, list) or not isinstance(tags, list):
        keys = ", ".join(record) or "none"
        raise file.error(line, f'the record needs a "tokens" list and a "tags" list; its keys are {keys}.')
    if len(words) != len(tags):
        raise file.error(
            line, f"there are {len(words)} tokens but {len(tags)} tags. Give each token one tag."
        )
    if not all(isinstance(tag, str) for tag in tags):
        raise file.error(line, "the tags are not all strings. Replace numbers by their names, such as B-PER.")
    if not all(type(word) in (str, int) for word in words):
        raise file.error(line, "the tokens are not all strings. Put each in double quotes.")
    if not words:
        file.note("record with no tokens, left out", line)
    rows = [Row(line, str(word).strip(), tag.strip()) for word, tag in zip(words, tags, strict=True)]
    return Sentence(rows, as_id(value_of(record, "id")))
