"""FIRE 2018 IECSIL: `token TAB tag` with flat tags, and a line `newline` after each sentence."""

from collections.abc import Sequence

from mlner.document import Document
from mlner.files import DataLog, LoadedFile
from mlner.formats import conll
from mlner.formats.tagged_rows import tagged_words, to_documents

SENTENCE_END = "newline"
OUTSIDE = "other"


def recognises(file: LoadedFile) -> bool:
    return any(line.strip().lower() == SENTENCE_END for line in file.lines)


def read(file: LoadedFile) -> list[Document]:
    return to_documents(conll.read_sentences(file, end=SENTENCE_END), file)


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    """The layout has flat tags, whatever `scheme` says."""
    sentences = tagged_words(documents, "flat", log, OUTSIDE)
    return "".join(conll.tagged_text(document, pairs, SENTENCE_END) for document, pairs in sentences)
