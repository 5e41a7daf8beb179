"""JSON Lines of tokens and tags."""

import re
from collections.abc import Iterator, Sequence

from mlner.document import Document
from mlner.errors import InputError, command_flags, excerpt, option
from mlner.files import (
    DataLog,
    LoadedFile,
    Record,
    as_id,
    json_lines,
    json_objects,
    leading_value,
    matching,
    objects_in,
    value_of,
)
from mlner.formats.spans.character_spans import is_span_list
from mlner.formats.spans.span_lines import text_of
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents
from mlner.tags import is_tag

_TOKEN_KEYS = ("tokens", "words")
TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "ner_tag", "label", "ner_labels")
_STANZA_START = re.compile(r'\s*\[\s*\[\s*\{\s*"')


def recognises(record: Record) -> bool:
    has_spans = bool(matching(record, ["text"]) and matching(record, ["entities", "spans"]))
    label = value_of(record, "label", "labels", "ents")
    if text_of(record) and is_span_list(label):
        # Beside tags, such spans may count tokens. In doccano's export they are the corrections.
        tags = value_of(record, *TAG_KEYS)
        has_spans = has_spans or "Comments" in record or not tags or tags is label
    return bool(matching(record, _TOKEN_KEYS)) and not has_spans


def is_stanza(file: LoadedFile) -> bool:
    return bool(_STANZA_START.match(file.text))


def from_stanza(sentence: Sequence[Record]) -> Record:
    """The tag is on a multiword token, whose id is a range, and not on the words that follow it."""
    tokens, last_word = [], 0
    for token in sentence:
        match token.get("id"):
            case [int(), int() as last]:
                last_word = last
            case int() as number if number <= last_word and last_word:
                continue
        tokens.append(token)
    return {
        "tokens": [token.get("text") for token in tokens],
        "tags": [token.get("ner", "") for token in tokens],
    }


def read(file: LoadedFile) -> list[Document]:
    records = _stanza_records(file) if is_stanza(file) else json_objects(file)
    return to_documents([_sentence(record, file, line) for line, record in records], file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return json_lines(
        {"id": document.id, "tokens": [word for word, _ in pairs], "tags": [tag for _, tag in pairs]}
        for document, pairs in tagged_words(documents, scheme, log)
    )


def named_tags(tags: Sequence[object], file: LoadedFile, line: int) -> list[str]:
    """An integer is an index into the file's `tag_names`."""
    names, named = file.tag_names, []
    # Digits in quotes are indices too, but a lone "0" among names is a slip for the letter.
    all_digits = all(isinstance(tag, str) and tag.isdecimal() and len(tag) < 10 for tag in tags)
    for tag in tags:
        index = int(str(tag)) if all_digits and (names or set(tags) != {"0"}) else tag
        if isinstance(index, str):
            named.append(index)
        elif type(index) is not int:
            raise file.error(line, f"{excerpt(str(tag))} is not a tag. Write one such as B-PER.")
        elif not names:
            remedy = option("tag_names", ["O", "B-PER", "I-PER"])
            where = "" if command_flags.get() is not None else " to read_corpus"
            raise file.error(line, f"the tags are numbers. Give their names{where} in order, as in {remedy}.")
        elif 0 <= index < len(names):
            named.append(names[index])
        else:
            raise file.error(line, f"the tag {index} has no name: there are {len(names)}, numbered from 0.")
    return named


def _stanza_records(file: LoadedFile) -> Iterator[tuple[int, Record]]:
    """A sentence's number stands for its line."""
    try:
        sentences, rest = leading_value(file.text.strip())
    except InputError as error:
        raise file.error(1, f"{error}. Fix it, or export the file again.") from None
    if rest:
        raise file.error(1, "more follows Stanza's list of sentences. Give each document a file of its own.")
    for number, sentence in enumerate(sentences, 1):
        if sentence != [token for token in objects_in(sentence) if "text" in token]:
            raise file.error(
                number, 'a list of lists is read as Stanza\'s. Give each token "text" and "ner".'
            )
        yield number, from_stanza(sentence)


def _sentence(record: Record, file: LoadedFile, line: int) -> Sentence:
    words, tags = value_of(record, *_TOKEN_KEYS), value_of(record, *TAG_KEYS)
    # Beside these, `tags` are parts of speech.
    if (
        isinstance(own := record.get("ner_labels"), list)
        and own
        and all(is_tag(str(tag)) and not str(tag).isdecimal() for tag in own)
    ):
        tags = own
    if not isinstance(words, list) or not isinstance(tags, list):
        keys = ", ".join(record) or "none"
        raise file.error(line, f'the record needs a "tokens" list and a "tags" list; its keys are {keys}.')
    if len(words) != len(tags):
        raise file.error(
            line, f"there are {len(words)} tokens but {len(tags)} tags. Give each token one tag."
        )
    tags = named_tags(tags, file, line)
    if not all(type(word) in (str, int) for word in words):
        raise file.error(line, "the tokens are not all strings. Put each in double quotes.")
    if not words:
        file.note("record with no tokens, left out", line)
    rows = [Row(line, str(word).strip(), tag.strip()) for word, tag in zip(words, tags, strict=True)]
    return Sentence(rows, as_id(value_of(record, "id")))
