"""The data folder that the shipped models are built from, less the sentences that they must never see."""

import gzip
import hashlib
import json
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mlner.document import Document, Entity
from mlner.errors import DataWarning
from mlner.evaluation.duplicates import duplicate_key
from mlner.formats.corpus import read_corpus
from mlner.pairs import languages_folder
from mlner.tags import Span
from mlner.training.examples import Example, examples_from
from mlner.training.shipped.sources import CORPORA
from mlner_preprocessing import split_words

# The last two are measured on whole, or have their test part split from the training file.
_HELD_OUT = (
    "posts/*.dev.*", "topics/*.dev.*", "written/*.dev.*", "benchmarks/*/dev*", "benchmarks/*/*test.*",
    "benchmarks/btc-en/[fh].conll", "benchmarks/precog-hi-en/train.conll", "benchmarks/iecsil-hi/*",
)  # fmt: skip
_UNLABELLED = ("unlabelled/{}.jsonl.gz", "topics/{}.unlabelled.jsonl.gz")
_LABELLED = ("posts/{}.train.jsonl", "topics/{}.train.jsonl")
# The model-written files of a pair's corpus.
WRITTEN = ("train", "rendered", "headlines", "complaints")

# Start, end and label: in code points for a post, and in words for a Dakshina sentence.
Labels = Sequence[tuple[int, int, str]]


def text_hash(text: str) -> str:
    """How `labels.jsonl` names a text that is not ours to publish."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


@dataclass(frozen=True)
class Posts:
    """Each Example is a sentence, or one line of a post."""

    labelled: list[Example]
    unlabelled: list[Example]


@dataclass(frozen=True)
class DataFolder:
    path: Path
    without: Collection[str] = ()
    # Where the project's own corpora and labels are.
    languages: Path = field(default_factory=languages_folder)

    def real_posts(self, pair: str) -> Posts:
        own = self._own_labels(pair, "labels.jsonl")
        labels: dict[str, Labels | None] = {
            row["text"]: own.get(text_hash(row["text"])) for row in self._posts(_UNLABELLED, pair)
        }
        labels |= {row["text"]: _labels_of(row) for row in self._posts(_LABELLED, pair)}
        posts = Posts([], [])
        for text, spans in labels.items():
            if duplicate_key(split_words(text)) not in self._held_out:
                part = posts.unlabelled if spans is None else posts.labelled
                part += _lines_of(text, spans or (), pair)
        return posts

    def written_posts(self, pair: str, kind: str) -> list[Example]:
        rows = [] if "written" in self.without else _lines(self.languages / pair / f"corpus/{kind}.jsonl")
        return self._unseen(
            line for row in map(json.loads, rows) for line in _lines_of(row["text"], _labels_of(row), pair)
        )

    def wiki(self, pair: str) -> Posts:
        """Dakshina's sentences, in native script and as people romanised them."""
        files = [] if "dakshina" in self.without else sorted(self.path.glob(f"wiki/{pair[:2]}.*.jsonl"))
        found = Posts(self._unseen(examples_from(read_corpus(files), pair)) if files else [], [])
        labelled = {duplicate_key(example.words) for example in found.labelled}
        own = self._own_labels(pair, "wiki-labels.jsonl")
        for sentence in self.aligned_sentences(pair):
            native, roman = zip(*sentence, strict=True)
            labels = own.get(text_hash(" ".join(native)))
            if labels is not None:
                spans = [Span(*span) for span in labels]
                found.labelled.extend(_split_again(words, spans, pair) for words in (native, roman))
            elif duplicate_key(native) not in labelled:
                found.unlabelled.extend(_split_again(words, [], pair) for words in (native, roman))
        return Posts(self._unseen(found.labelled), self._unseen(found.unlabelled))

    def corpora(self) -> list[Example]:
        """The train files of the corpora that their authors labelled, in our types."""
        examples = []
        for number, (name, corpus) in enumerate(CORPORA.items(), 1):
            folder = self.path / "benchmarks" / name
            if name in self.without or not folder.is_dir():
                continue
            for example in examples_from(_read([folder / file for file in corpus.files])):
                spans = [
                    span._replace(label=corpus.labels[span.label])
                    for span in example.spans
                    if span.label in corpus.labels and not example.words[span.start].startswith("@")
                ]
                split = _split_again(example.words, spans, corpus.language)
                examples.append(replace(split, corpus=number, unlabelled=corpus.unlabelled))
        return self._unseen(examples)

    def lexicon(self, pair: str, part: str = "train") -> list[tuple[str, str]]:
        """(native, romanised) words."""
        return [(row[0], row[1]) for row in self._dakshina(f"{pair[:2]}.lexicon.{part}")]

    def aligned_sentences(self, pair: str) -> list[list[tuple[str, str]]]:
        sentences: list[list[tuple[str, str]]] = [[]]
        for row in self._dakshina(f"{pair[:2]}.sentences"):
            if row[0] == "</s>":
                sentences.append([])
            elif len(row) == 2:
                sentences[-1].append((row[0], row[1]))
        return [
            words
            for words in sentences
            if words and duplicate_key([word for word, _ in words]) not in self._held_out
        ]

    @cached_property
    def _held_out(self) -> set[str]:
        files = [file for pattern in _HELD_OUT for file in sorted(self.path.glob(pattern))]
        return {duplicate_key(document.words()) for file in files for document in _read([file])}

    def _unseen(self, examples: Iterable[Example]) -> list[Example]:
        return [item for item in examples if item.words and duplicate_key(item.words) not in self._held_out]

    def _posts(self, patterns: Iterable[str], pair: str) -> Iterator[dict[str, Any]]:
        rows = (json.loads(line) for name in patterns for line in _lines(self.path / name.format(pair)))
        return (row for row in rows if row["source"] not in self.without)

    def _own_labels(self, pair: str, name: str) -> dict[str, Labels]:
        rows = map(json.loads, _lines(self.languages / pair / "corpus" / name))
        return {row["hash"]: row["spans"] for row in rows}

    def _dakshina(self, name: str) -> Iterator[list[str]]:
        lines = [] if "dakshina" in self.without else _lines(self.path / "transliteration" / f"{name}.tsv.gz")
        return (line.split("\t") for line in lines)


def _lines(path: Path) -> list[str]:
    """A pair that the data folder does not cover has no lines."""
    if not path.exists():
        return []
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line for line in content.decode().split("\n") if line]


def _labels_of(row: dict[str, Any]) -> Labels:
    return [(entity["start"], entity["end"], entity["label"]) for entity in row["entities"]]


def _lines_of(text: str, labels: Labels, pair: str) -> Iterator[Example]:
    """Each line on its own, as the tagger reads it. A name that lies within an address is no name."""
    offset = 0
    for line in text.splitlines(keepends=True):
        if words := split_words(line):
            inside = [(start - offset, end - offset, label) for start, end, label in labels]
            yield Example(words, _token_spans(line, inside) if labels else (), pair)
        offset += len(line)


def _token_spans(line: str, labels: Labels) -> list[Span]:
    document = Document(line)
    offsets = document.token_offsets()
    for start, end, label in labels:
        covered = [(first, last) for first, last in offsets if start <= first and last <= end]
        if covered:
            start, end = covered[0][0], covered[-1][1]
            document.entities.append(Entity(line[start:end], label, start, end))
    return document.spans()


def _read(files: list[Path]) -> list[Document]:
    with warnings.catch_warnings():
        # The quirks of these files are known.
        warnings.simplefilter("ignore", DataWarning)
        return read_corpus(files)


def _split_again(words: Sequence[str], spans: Iterable[Span], language: str) -> Example:
    """With the preprocessor's tokens in place of a corpus's own."""
    tokens: list[str] = []
    starts = [0]
    for word in words:
        tokens += split_words(word)
        starts.append(len(tokens))
    moved = [
        Span(starts[start], starts[end], label) for start, end, label in spans if starts[start] < starts[end]
    ]
    return Example(tokens, moved, language)
