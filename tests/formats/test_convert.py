import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import DataWarning, Document, InputError
from mlner.cli import main
from mlner.formats.corpus import read_corpus, write_corpus
from mlner.tags import Span

WORDS = [
    "Asha",
    "दिल्ली",
    "లో\u200c",
    "🇮🇳",
    "#",
    "#Goa",
    '"',
    "'",
    ",",
    ";",
    "=1",
    "'=1",
    "@ravi",
    "O",
    "7",
    "[",
    "a b",
]


@st.composite
def documents(draw):
    words, spans = [], []
    piece = st.tuples(
        st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
        st.sampled_from([None, "PER", "creative-work"]),
    )
    for run, label in draw(st.lists(piece, min_size=1, max_size=4)):
        if label:
            spans.append(Span(len(words), len(words) + len(run), label))
        words += run
    return Document.from_tokens(words, spans)


def content(corpus):
    return [(document.text, document.entities) for document in corpus]


@pytest.mark.filterwarnings("ignore:.*predictions were read")
@pytest.mark.parametrize(
    "format", ["conll", "conllu", "csv", "jsonl", "tokens", "label-studio", "doccano", "cmee-il"]
)
@given(corpus=st.lists(documents(), max_size=3), scheme=st.sampled_from(["BIO", "BIOE", "BIOES"]))
def test_what_is_written_reads_back(tmp_path_factory, format, corpus, scheme):
    corpus = [*corpus, Document.from_tokens(["Ravi", "aaya"], [Span(0, 1, "PER")])]
    path = tmp_path_factory.getbasetemp() / f"round-trip-{format}.gz"
    paths = write_corpus(corpus, path, format=format, scheme=scheme, overwrite=True)
    assert content(read_corpus(paths, format=format if format == "doccano" else None)) == content(corpus)


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("io", "I-X I-X I-X O I-Y"),
        ("BIO", "B-X I-X I-X O B-Y"),
        ("BIOE", "B-X I-X E-X O B-Y"),
        ("BIOES", "B-X I-X E-X O S-Y"),
        ("flat", "X X X O Y"),
    ],
)
def test_schemes(tmp_path, scheme, tags):
    corpus = [Document.from_tokens("abcde", [Span(0, 3, "X"), Span(4, 5, "Y")])]
    [path] = write_corpus(corpus, tmp_path / "out.conll", scheme=scheme)
    assert path.read_text().split()[1::2] == tags.split()
    assert content(read_corpus(path)) == content(corpus)


def test_what_a_layout_cannot_hold_is_counted(tmp_path):
    corpus = [
        Document.from_tokens(["Goa", "Puri", "ja"], [Span(0, 1, "loc"), Span(1, 2, "loc")]),
        Document(""),
    ]
    with pytest.warns(DataWarning, match="1 × entity joined.*1 × post with no words"):
        [path] = write_corpus(corpus, tmp_path / "train.hi", format="iecsil")
    assert path.read_text() == "Goa\tloc\nPuri\tloc\nja\tother\nnewline\n"


def test_a_formula_stays_text_in_csv(tmp_path):
    [path] = write_corpus([Document.from_tokens(["=cmd()", "@ravi"], id="+1")], tmp_path / "out.csv")
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert rows[1:] == [["'+1", "'=cmd()", "O"], ["'+1", "'@ravi", "O"]]


def test_half_an_emoji_is_written_as_valid_json(tmp_path):
    [path] = write_corpus([Document("wah \ud83d")], tmp_path / "out.jsonl")
    assert read_corpus(path)[0].text == "wah \ufffd"


def test_the_command_replaces_only_when_asked_and_never_its_input(tmp_path, capsys):
    source, output = tmp_path / "in.conll", tmp_path / "out.jsonl"
    source.write_text("Goa\tB-LOC\n")
    output.write_text("mine")
    assert main(["convert", str(source), "-o", str(output)]) == 2
    assert output.read_text() == "mine"
    assert main(["convert", str(source), "-o", str(output), "--overwrite"]) == 0
    assert json.loads(output.read_text())["entities"][0]["text"] == "Goa"
    assert main(["convert", str(source), "--to", "conll", "--scheme", "BIOES"]) == 0
    assert capsys.readouterr().out == "Goa\tS-LOC\n\n"
    with pytest.raises(InputError, match="also an input"):
        write_corpus(read_corpus(source), source, overwrite=True)
    with pytest.raises(InputError, match="does not say which format"):
        write_corpus([], tmp_path / "out.xyz")
