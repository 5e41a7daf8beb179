"""The data folder that the shipped models are built from, less the sentences that they must never see."""

import gzip
import hashlib
import json
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    "posts/*.dev.*", "written/*.dev.*", "benchmarks/*/dev*", "benchmarks/*/*test.*",
    "benchmarks/btc-en/[fh].conll", "benchmarks/precog-hi-en/train.conll", "benchmarks/iecsil-hi/*",
)  # fmt: skip


def text_hash(text: str) -> str:
    """How `labels.jsonl` names a text that is not ours to publish."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


@dataclass(frozen=True)
class DataFolder:
    path: Path
    without: Collection[str] = ()

    def unlabelled(self, pair: str) -> list[list[str]]:
        return self._unseen(split_words(row["text"]) for row in self._posts(f"unlabelled/{pair}.jsonl.gz"))

    def real_posts(self, pair: str) -> list[Example]:
        """The labelled training posts, and the other posts for which the project keeps labels."""
        documents = [
            _document(row["text"], [(item["start"], item["end"], item["label"]) for item in row["entities"]])
            for row in self._posts(f"posts/{pair}.train.jsonl")
        ]
        spans = _own_labels(pair, "labels.jsonl")
        for row in self._posts(f"unlabelled/{pair}.jsonl.gz"):
            if (found := spans.pop(text_hash(row["text"]), None)) is not None:
                documents.append(_document(row["text"], found))
        return self._unseen_examples(examples_from(documents, pair))

    def written_posts(self, pair: str) -> list[Example]:
        if "written" in self.without:
            return []
        return self._unseen_examples(
            examples_from(read_corpus(languages_folder() / pair / "corpus/train.jsonl"), pair)
        )

    def wiki(self, pair: str) -> list[Example]:
        """Labelled Dakshina sentences, in native script and as people romanised them."""
        files = sorted(self.path.glob(f"wiki/{pair[:2]}.*.jsonl"))
        if "dakshina" in self.without or not files:
            return []
        examples = examples_from(read_corpus(files), pair)
        spans = _own_labels(pair, "wiki-labels.jsonl")
        for sentence in self.aligned_sentences(pair):
            native, roman = zip(*sentence, strict=True)
            if (found := spans.pop(text_hash(" ".join(native)), None)) is not None:
                examples += [
                    _split_again(words, [Span(*span) for span in found], pair) for words in (native, roman)
                ]
        return self._unseen_examples(examples)

    def corpora(self) -> list[Example]:
        """The train files of the corpora that their authors labelled, in our types."""
        examples = []
        for number, (name, corpus) in enumerate(CORPORA.items(), 1):
            if name in self.without:
                continue
            for example in examples_from(
                _read([self.path / "benchmarks" / name / file for file in corpus.files])
            ):
                spans = [
                    span._replace(label=corpus.labels[span.label])
                    for span in example.spans
                    if span.label in corpus.labels and not example.words[span.start].startswith("@")
                ]
                split = _split_again(example.words, spans, corpus.language)
                examples.append(replace(split, corpus=number, unlabelled=corpus.unlabelled))
        return self._unseen_examples(examples)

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

    def _unseen(self, sentences: Iterable[list[str]]) -> list[list[str]]:
        return [words for words in sentences if words and duplicate_key(words) not in self._held_out]

    def _unseen_examples(self, examples: Iterable[Example]) -> list[Example]:
        return [
            example
            for example in examples
            if example.words and duplicate_key(example.words) not in self._held_out
        ]

    def _posts(self, name: str) -> Iterator[dict[str, Any]]:
        return (row for row in map(json.loads, _lines(self.path / name)) if row["source"] not in self.without)

    def _dakshina(self, name: str) -> Iterator[list[str]]:
        lines = [] if "dakshina" in self.without else _lines(self.path / "transliteration" / f"{name}.tsv.gz")
        return (line.split("\t") for line in lines)


def _lines(path: Path) -> list[str]:
    """A pair that the data folder does not cover has no lines."""
    if not path.exists():
        return []
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [line for line in content.decode().split("\n") if line]


def _own_labels(pair: str, name: str) -> dict[str, list[tuple[int, int, str]]]:
    return {
        row["hash"]: row["spans"]
        for row in map(json.loads, _lines(languages_folder() / pair / "corpus" / name))
    }


def _document(text: str, spans: Iterable[tuple[int, int, str]]) -> Document:
    return Document(text, [Entity(text[start:end], label, start, end) for start, end, label in spans])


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
