"""FIRE 2018 IECSIL: `token TAB tag` with flat tags, and a line `newline` after each sentence."""

from collections.abc import Sequence

from mlner.document import Document
from mlner.files.corpus_file import CorpusFile
from mlner.files.repairs import Repairs
from mlner.formats import conll
from mlner.formats.schemes import tagged_words, to_documents

SENTENCE_END = "newline"
OUTSIDE = "other"


def recognises(file: CorpusFile) -> bool:
    return any(line.strip().lower() == SENTENCE_END for line in file.lines)


def read(file: CorpusFile, *, strict: bool = False) -> list[Document]:
    return to_documents(conll.read_sentences(file, end=SENTENCE_END), file, strict=strict)


def write(documents: Sequence[Document], scheme: str, repairs: Repairs) -> str:
    """The layout has flat tags, whatever `scheme` says."""
    return "".join(
        "".join(f"{conll.tab_separated(document, *pair)}\n" for pair in pairs) + f"{SENTENCE_END}\n"
        for document, pairs in tagged_words(documents, "flat", repairs, OUTSIDE)
    )
