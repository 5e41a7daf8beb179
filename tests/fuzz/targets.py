"""One fuzz target for each of mlner's own parsers. Any error but an MlnerError is a fault.

A target takes a number that picks its options, and the bytes to read. Files go in the working directory.
"""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import mlner_preprocessing as preprocessing
from mlner import Document, InputError, MlnerError
from mlner.files import DataLog, as_text, json_values, load_text, open_binary, text_file
from mlner.files.containers import container_of
from mlner.formats import test_sets
from mlner.formats.corpus import FORMATS, corpus_text, read_corpus
from mlner.formats.submissions import read_submission
from mlner.model.manifest import read_manifest
from mlner.names.name_list import NameList
from mlner.pairs import known_pairs
from mlner.rules.grammar import with_rule_spans
from mlner.sources.post_dates import parse_time, post_time
from mlner.sources.reading import read_posts
from mlner.sources.records import RECORD_SOURCES

# Between the two files of a target that reads two.
DIVIDER = b"\n====\n"
PAIRS = known_pairs()
RECORD_OPTIONS = [
    *[{}] * 6,
    *({"format": source} for source in ("json", "x-archive", *RECORD_SOURCES)),
    *({"text_field": field} for field in ("text", "data.text", "items.0.text", "title,body")),
    {"id_field": "user.id"},
]
TABLE_OPTIONS = [
    {"format": "csv"},
    {},
    {"header": False, "text_field": "2"},
    {"text_field": "title,text"},
    {"format": "twarc-csv"},
    {"format": "csv", "id_field": "id"},
]
TEXT_OPTIONS = [
    {},
    {},
    {"format": "whatsapp"},
    {"format": "text"},
    {"encoding": "utf-16"},
    {"encoding": "cp1252"},
]


def pick(number, choices):
    return choices[number % len(choices)]


def saved(data, name="input"):
    if container_of(data, name):
        raise InputError("Workbooks, zip archives and Parquet have their libraries' parsers.")
    Path(name).write_bytes(data)
    return name


def saved_pair(data):
    first, _, second = data.partition(DIVIDER)
    return [saved(first, "first"), saved(second, "second")]


def decoded(data):
    return data.decode(errors="surrogateescape")


def json_stream(number, data):
    # Small limits reach the edges of chunks, and the reader of large exports.
    chunk_size, limit = pick(number, [(65_536, 16_000_000), (7, 16_000_000), (32, 100)])
    with (
        patch.multiple(text_file, _CHUNK_SIZE=chunk_size, MAX_RECORD_LENGTH=limit),
        open_binary(saved(data)) as binary,
        as_text(binary, DataLog(lambda error: None)) as file,
    ):
        values = [value for _, value in json_values(file)]
    with suppress(ValueError, RecursionError):
        whole = json.loads(data.decode(), parse_constant=lambda _: None)
        records = whole if isinstance(whole, list) else [whole]
        if len(data) < limit and all(isinstance(record, dict) for record in records):
            assert values == records


def posts(options, number, data):
    for post in read_posts(saved(data), on_error=lambda error: None, **pick(number, options)):
        assert isinstance(post.text, str) and isinstance(post.id, str | None)
        with suppress(MlnerError):
            post_time(post)


def dates(number, data):
    value, _, pattern = decoded(data).partition("\n")
    parse_time(value, pattern or None, pick(number, [None, ZoneInfo("Asia/Kolkata")]))


def check_corpus(number, documents):
    for post in documents:
        assert all(post.text[entity.start : entity.end] == entity.text for entity in post.entities)
    corpus_text(documents, pick(number // 5, FORMATS))


def corpus(formats, number, data):
    tag_names = ["O", "B-PER", "I-PER"] if number > 200 else None
    check_corpus(number, read_corpus(saved(data), format=pick(number, [*formats, None]), tag_names=tag_names))


def cmee_il(number, data):
    check_corpus(number, read_corpus(saved_pair(data), format=pick(number, ["cmee-il", None])))


def submissions(number, data):
    gold, submission = saved_pair(data)
    if number % 2:
        read_submission(submission, gold, strict=number % 4 == 1)
    else:
        task, file = pick(number // 2, ["conll", "iecsil", "gluecos", "cmee-il"]), load_text(gold)
        test_set = test_sets.TestTweets(file) if task == "cmee-il" else test_sets.TestTokens(task, file)
        test_set.submission(test_set.documents)


def names_file(number, data):
    NameList(saved(data)).find([["Amul", "ka", "doodh", "#Amul", "दिल्ली"], decoded(data[:80]).split()])


def tokens_and_rules(number, data):
    text, end = decoded(data[:400]), 0
    normalizer = pick(number, [preprocessing.NAME_NORMALIZER, preprocessing.SOUND_NORMALIZER])
    for token in preprocessing.tokenize(text, normalizer):
        assert token.start >= end and text[token.start : token.end] == token.text
        assert not any(map(str.isalnum, text[end : token.start]))
        end = token.end
    words = preprocessing.split_with_breaks(text)
    for span in with_rule_spans([], Document(text), words, pick(number, PAIRS), guessed=number > 127):
        assert 0 <= span.start < span.end <= len(words)


def manifest(number, data):
    read_manifest(Path(saved(data)))


TARGETS = {
    "json-stream": json_stream,
    "records": partial(posts, RECORD_OPTIONS),
    "post-tables": partial(posts, TABLE_OPTIONS),
    "chat-and-text": partial(posts, TEXT_OPTIONS),
    "dates": dates,
    "conll": partial(corpus, ["conll", "iecsil"]),
    "conllu": partial(corpus, ["conllu"]),
    "word-table": partial(corpus, ["csv"]),
    "labelled-json": partial(corpus, ["jsonl", "tokens", "label-studio", "doccano", None]),
    "cmee-il": cmee_il,
    "submissions": submissions,
    "names-file": names_file,
    "tokenizer-and-rules": tokens_and_rules,
    "manifest": manifest,
}


def accepts(target, data):
    """Whether the target reads the input, whose first byte picks the options."""
    try:
        TARGETS[target](data[0] if data else 0, data[1:])
    except MlnerError:
        return False
    return True
