"""Column files: a token and its tag on each line, and an empty line between sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from mlner.document import Document
from mlner.errors import InputError, excerpt
from mlner.files import DataLog, LoadedFile, has_quoted_cells, split_cells
from mlner.formats.tagged_rows import Row, Sentence, tagged_words, to_documents
from mlner.formats.word_table import is_header
from mlner.tags import is_prefixed, is_tag

ID_COMMENT = re.compile(r"#\s*(?:sent_id|sent_enum|id)\s*=\s*(.*\S)")
_COMMENT = re.compile(r"#+(?:\s|$)|#[\w.]+\s*=")
_DOCUMENT_START = "-DOCSTART-"
_CHUNK_TAGS = {"B-NP", "I-NP", "B-VP", "I-VP"}


@dataclass(frozen=True)
class _Layout:
    tabs: bool
    quoted: bool
    width: int
    word: int
    # None in a test file that has only tokens.
    tag: int | None
    tags: frozenset[str]


def read(file: LoadedFile) -> list[Document]:
    return to_documents(read_sentences(file), file)


def read_sentences(file: LoadedFile, *, end: str | None = None, needs_tags: bool = True) -> list[Sentence]:
    """`end` is the line that ends a sentence, in a file where empty lines do not."""
    layout = _find_layout(file, end, needs_tags)
    sentences = [Sentence()]
    for number, line in enumerate(file.lines, 1):
        bare = line.strip()
        if bare.lower() == (end or "") or bare.startswith(_DOCUMENT_START):
            if sentences[-1].rows:
                sentences.append(Sentence())
        elif bare:
            cells = _cells(line, layout.tabs, layout.quoted)
            if _is_comment(bare, cells, layout):
                if named := ID_COMMENT.match(bare):
                    sentences[-1].id = named[1]
            elif not sentences[0].rows and layout.tag is not None and is_header(cells):
                continue
            else:
                sentences[-1].rows.append(_row(file, number, cells, layout, needs_tags))
    return [sentence for sentence in sentences if sentence.rows]


def write(documents: Sequence[Document], scheme: str, log: DataLog) -> str:
    return "".join(tagged_text(*tagged) for tagged in tagged_words(documents, scheme, log))


def tagged_text(document: Document, pairs: Iterable[Sequence[str]], end: str = "") -> str:
    """A token that looks like a quoted cell is quoted, with its tag, so that it reads back as it is."""
    rows = (
        ['"' + cell.replace('"', '""') + '"' for cell in pair]
        if '"' in pair[0] and has_quoted_cells(pair[:1])
        else pair
        for pair in pairs
    )
    return sentence_text(document, rows, end)


def sentence_text(document: Document, rows: Iterable[Sequence[str]], end: str = "") -> str:
    """A tab-separated line for each row, and the line `end`."""
    lines = []
    for cells in rows:
        for cell in cells:
            if "\t" in cell or "\n" in cell or "\r" in cell or cell.startswith(_DOCUMENT_START):
                problem = f"a column file cannot hold {excerpt(cell)}. Write jsonl instead."
                raise InputError(f"{document.location()}: {problem}")
        lines.append("\t".join(cells))
    return "\n".join([*lines, end, ""])


def split_tabs(line: str, quoted: bool) -> list[str]:
    """Quotation marks are text, unless the file's cells are `quoted`, or all of this line's are."""
    cells = line.split("\t")
    return split_cells(line, "\t") if quoted or all(cell.strip().startswith('"') for cell in cells) else cells


def _cells(line: str, tabs: bool, quoted: bool) -> list[str]:
    if tabs and "\t" in line.rstrip():
        return [cell.strip() for cell in split_tabs(line.rstrip(), quoted)]
    return re.split(r"[ \t]+", line.strip(" \t"))


def _find_layout(file: LoadedFile, end: str | None, needs_tags: bool) -> _Layout:
    lines = {
        number: line
        for number, line in enumerate(file.lines, 1)
        if (bare := line.strip()) and bare.lower() != end and not bare.startswith(_DOCUMENT_START)
        # A line such as "# O" is a token, but only the other lines can show that.
        if not _COMMENT.match(bare) or ("\t" in line and is_tag(line.split()[-1]))
    }
    if not lines:
        raise InputError(f"{file.name} has no tokens. Put a token and its tag on each line.")
    tabs = any("\t" in line.rstrip() for line in lines.values())
    quoted = tabs and has_quoted_cells(lines.values())
    rows = [_cells(line, tabs, quoted) for line in lines.values()]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width > 1))
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    first_line = next(iter(lines))
    if width > 2 and _names_sentences(columns[0]):
        raise file.error(
            first_line, "the first column seems to name sentences. Add a header line: sentence, word, tag."
        )
    word = int(width > (2 if needs_tags else 1) and _counts_tokens(columns[0]))
    tag = _tag_column(file, first_line, columns, word) if 2 * widths[width] >= len(rows) else None
    if tag is None and not needs_tags and (tabs or 2 * widths[1] >= len(rows)):
        return _Layout(tabs, quoted, width if tabs else 1, word, None, frozenset())
    if tag is None and width > 1 and all(map(is_tag, columns[0])):
        raise file.error(first_line, "the tags come before the tokens. Add a header line: tag, word.")
    if tag is None:
        wanted = "a token and its tag (O, B-PER, ...)" if needs_tags else "one token"
        raise file.error(
            first_line,
            f"no column holds tags in {excerpt(lines[first_line])} and the lines after it. "
            f"Put {wanted} on each line, with an empty line between sentences.",
        )
    # A title of two words, above a file with tabs, must not make its second word a tag.
    tagged = (
        row for row, line in zip(rows, lines.values(), strict=True) if not tabs or "\t" in line.rstrip()
    )
    return _Layout(tabs, quoted, width, word, tag, frozenset(row[tag] for row in tagged if len(row) == width))


def _names_sentences(column: Sequence[str]) -> bool:
    numbered = all(cell[-1:].isdecimal() for cell in column)
    return numbered and 2 * sum(before == after for before, after in pairwise(column)) >= len(column)


def _counts_tokens(column: Sequence[str]) -> bool:
    """Whether the column numbers the tokens, as in CoNLL-U."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in column):
        return False
    return any(int(after) - int(before) == 1 for before, after in pairwise(column))


def _tag_column(file: LoadedFile, line: int, columns: Sequence[Sequence[str]], word: int) -> int | None:
    ranks = {}
    for index in range(word + 1, len(columns)):
        cells = Counter(columns[index])
        share = sum(count for cell, count in cells.items() if is_tag(cell)) / cells.total()
        # Flat tags look like words, but a file of them has many tokens outside entities.
        if share >= 0.1:
            names_types = share >= 0.5 and any(map(is_prefixed, cells)) and not _CHUNK_TAGS & cells.keys()
            ranks[index] = (names_types, not _CHUNK_TAGS & cells.keys(), names_types or share, index)
    if not ranks:
        return None
    best = max(ranks, key=ranks.__getitem__)
    if sum(rank[0] for rank in ranks.values()) > 1:
        file.note(f"file with several columns of tags, of which column {best + 1} was read", line)
    return best


def _is_comment(line: str, cells: Sequence[str], layout: _Layout) -> bool:
    if not _COMMENT.match(line):
        return False
    if layout.tag is None:
        return len(cells) > layout.width
    if len(cells) != layout.width or (layout.tabs and "\t" not in line and not is_tag(cells[layout.tag])):
        return True
    if layout.tabs and cells[0] == "#":
        return False
    return not (is_tag(cells[layout.tag]) or cells[layout.tag] in layout.tags)


def _row(file: LoadedFile, number: int, cells: list[str], layout: _Layout, needs_tags: bool) -> Row:
    line = file.lines[number - 1]
    if layout.tag is None:
        return Row(number, cells[layout.word] if "\t" in line.rstrip() else line.strip(), "")
    if len(cells) == layout.width:
        tag = cells[layout.tag]
        if tag not in layout.tags and not is_tag(tag):
            raise file.error(number, f"{excerpt(tag)} is not a tag like the others. Fix or remove the line.")
        return Row(number, cells[layout.word], tag)

    def holds_tag(index: int) -> bool:
        return index < len(cells) and (is_tag(cells[index]) or cells[index] in layout.tags)

    last = len(cells) - 1
    tabbed = layout.tabs and "\t" in line.rstrip()
    if last == 0 and is_tag(cells[0]) and "\t" not in line:
        return Row(number, "", cells[0])
    has_spaced_token = layout.width == 2 and last > 1 and not any(map(is_tag, cells[1:-1]))
    if has_spaced_token and not tabbed and holds_tag(last):
        file.note("line with extra spaces, read as one token and its tag", number, line)
        return Row(number, " ".join(cells[:-1]), cells[-1])
    indices = [index for index in (layout.tag, last) if index > layout.word and holds_tag(index)]
    # Two lines run together have two tags, and reading one would lose a token.
    run_together = len(cells) > layout.width and len(set(indices)) > 1
    if indices and not run_together:
        return Row(number, cells[layout.word], cells[indices[0]])
    if last == 0 and not needs_tags:
        return Row(number, cells[0], "")
    if last == 0:
        raise file.error(
            number, f"{excerpt(line)} has no tag. Add one (O means no entity), or remove the line."
        )
    raise file.error(
        number,
        f"{excerpt(line)} has {len(cells)} columns where the other lines have {layout.width}. "
        "Put one token and its tag on each line, or start a comment with '# '.",
    )
