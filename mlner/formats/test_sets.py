"""A shared task's test file: its posts to tag, and the submission that lines up with it."""

from collections.abc import Sequence

from mlner.document import Document
from mlner.errors import InputError, ModelError
from mlner.files import DataLog, LoadedFile
from mlner.formats import cmee_il, conll, gluecos, iecsil, word_table
from mlner.formats.recognition import is_json
from mlner.tags import OUTSIDE, is_outside, split_tag, to_tags

_OUTSIDE_TAGS = {"iecsil": iecsil.OUTSIDE, "gluecos": gluecos.OUTSIDE, "conll": OUTSIDE}


class TestTokens:
    """A test file with a token on each line. `types` are those of its tags, if it has any."""

    def __init__(self, task: str, file: LoadedFile) -> None:
        if is_json(file) or cmee_il.holds_tweets(file):
            raise InputError(f"{file.name} does not have a token on each line. Name the {task} test file.")
        if word_table.has_other_columns(file):
            raise InputError(
                f"{file.name} is a table. Give the {task} test file, with a token first on each line "
                "and an empty line between sentences."
            )
        if file.text.strip() and task == "iecsil" and not iecsil.recognises(file):
            raise InputError(
                f"{file.name} has no `newline` lines. Name an IECSIL test file, or submit as conll."
            )
        has_ends = task == "iecsil" or (task == "conll" and iecsil.recognises(file) and "" not in file.lines)
        self._task, self._file, self._end = task, file, iecsil.SENTENCE_END if has_ends else ""
        sentences = conll.read_sentences(file, end=self._end, needs_tags=False)
        self._rows = [row for sentence in sentences for row in sentence.rows]
        worded = ([row.word for row in sentence.rows if row.word] for sentence in sentences)
        self.documents = [Document.from_tokens(words) for words in worded if words]
        self.types = sorted(
            {split_tag(row.tag)[1] or row.tag for row in self._rows if not is_outside(row.tag)} - {""}
        )

    def submission(self, documents: Sequence[Document]) -> str:
        """A line for each of the test file's, as the organisers' scorer expects."""
        scheme, outside = "flat" if self._task == "iecsil" else "BIO", _OUTSIDE_TAGS[self._task]
        tags = [
            tag for post in documents for tag in to_tags(post.spans(), len(post.words()), scheme, outside)
        ]
        token_lines = [row.line for row in self._rows if row.word]
        if len(tags) != len(token_lines):
            raise ModelError(
                f"{self._file.name}: the tags do not line up with the tokens. Nothing was written."
            )
        tag_at = dict(zip(token_lines, tags, strict=True))
        lines = dict(enumerate(map(str.strip, self._file.lines), 1))
        for number in sorted(lines.keys() - {row.line for row in self._rows}):
            if self._task != "conll" and lines[number].lower() not in ("", self._end):
                problem = f"{lines[number]!r} is not a token, and {self._task} has no such line."
                raise self._file.error(number, f"{problem} Use the organisers' test file.")
        for row in self._rows:
            tag = tag_at.get(row.line, outside)
            lines[row.line] = f"{row.word}\t{tag}" if self._task == "conll" else tag
        return "".join(f"{line}\n" for line in lines.values())


class TestTweets:
    """A CMEE-IL tweets file."""

    def __init__(self, file: LoadedFile) -> None:
        self.types: list[str] = []
        self.documents = [] if cmee_il.holds_annotations(file) else cmee_il.read_tweets(file)
        if not self.documents:
            raise InputError(f"{file.name} holds no tweets. Name the CMEE-IL tweets file.")

    def submission(self, documents: Sequence[Document]) -> str:
        text = cmee_il.write_annotations(documents)
        read_back = cmee_il.annotate(self.documents, [LoadedFile("the submission", text, DataLog())])
        for ours, theirs in zip(documents, read_back, strict=True):
            if ours.spans() != theirs.spans():
                raise ModelError(f"{ours.origin}: the annotations do not read back. Nothing was written.")
        return text
