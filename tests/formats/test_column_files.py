import gzip
import warnings

import pytest

from mlner import DataWarning, Document, InputError
from mlner.formats.corpus import read_corpus, read_with_repairs, write_corpus

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "kal\tO\nAsha\tB-PER\nRao\tI-PER\nPune\tB-LOC\ngayi\tO\n\nJio\tB-ORG\nchalu\tO\n"
EXPECTED = [
    ("kal Asha Rao Pune gayi", [("Asha Rao", "PER"), ("Pune", "LOC")]),
    ("Jio chalu", [("Jio", "ORG")]),
]
TABLE = (
    "sentence,word,tag\n1,kal,O\n1,Asha,B-PER\n1,Rao,I-PER\n1,Pune,B-LOC\n1,gayi,O\n2,Jio,B-ORG\n2,chalu,O\n"
)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "corpus.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def summary(documents):
    return [(doc.text, [(entity.text, entity.label) for entity in doc.entities]) for doc in documents]


def each_row(template):
    sentences = [[line.split("\t") for line in block.splitlines()] for block in CLEAN.split("\n\n")]
    return "\n".join(
        "".join(template.format(n=n, word=word, tag=tag) + "\n" for n, (word, tag) in enumerate(rows, 1))
        for rows in sentences
    )


SAME_CONTENT = {
    "tabs": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "spaces": each_row("{word}  {tag} "),
    "tabs and spaces": CLEAN.replace("Rao\t", "Rao "),
    "old mac": CLEAN.replace("\n", "\r"),
    "tab between sentences": CLEAN.replace("\n\n", "\n\t\n\n"),
    "language column": each_row("{word}\tother\t{tag}"),
    "tag in the middle": each_row("{word}\t{tag}\thi"),
    "conll 2003": "-DOCSTART- -X- -X- O\n\n" + each_row("{word} NN B-NP {tag}"),
    "numbered": each_row("{n}\t{word}\t{tag}"),
    "quoted": each_row('"{word}"\t"{tag}"'),
    "conllu": "# text = x\n1-2\tkalAsha"
    + "\t_" * 8
    + "\n"
    + each_row("{n}\t{word}" + "\t_" * 7 + "\tA=b|NER={tag}"),
    "conllu plus": each_row("{n}\t{word}" + "\t_" * 8 + "\t{tag}"),
    "Other": CLEAN.replace("\tO", "\tOther"),
    "lower-case prefixes": CLEAN.replace("B-", "b-").replace("I-", "i-").replace("\tO", "\to"),
    "IO": CLEAN.replace("B-", "I-"),
    "BIOES": CLEAN.replace("I-", "E-").replace("B-LOC", "S-LOC").replace("B-ORG", "S-ORG"),
    "BILOU": CLEAN.replace("I-", "L-").replace("B-LOC", "U-LOC"),
    "flat": CLEAN.replace("B-", "").replace("I-", ""),
    "iecsil": CLEAN.replace("B-", "")
    .replace("I-", "")
    .replace("\tO\n", "\tother\n")
    .replace("\n\n", "\nnewline\n"),
    "header": "Word Tag\n" + each_row("{word} {tag}"),
    "tag first": "tag\tword\n" + each_row("{tag}\t{word}"),
    "commas": each_row("{word},{tag}"),
    "csv": TABLE,
    "csv semicolons": TABLE.replace(",", ";").replace("sentence;word;tag", "Sentence #;WORD;Tag"),
    "csv empty rows": TABLE.replace("1,Rao", '""\n,,\n1,Rao'),
    "csv id on first rows": TABLE.replace("\n1,", "\n,").replace("\n,kal", "\n1,kal"),
}


@pytest.mark.parametrize("form", SAME_CONTENT)
def test_every_layout_and_scheme_reads_the_same(saved, form):
    assert summary(read_corpus(saved(SAME_CONTENT[form]))) == EXPECTED


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_comment_is_told_from_hash_tokens(saved, gap):
    path = saved(f"# sent_enum = 1\n#Mumbai{gap}B-LOC\n#{gap}O\n")
    [document] = read_corpus(path)
    assert (document.words(), document.tags()) == (["#Mumbai", "#"], ["B-LOC", "O"])
    assert (document.id, document.origin) == ("1", (str(path), 2))


def test_a_token_with_a_space_after_a_byte_order_mark(saved):
    [document] = read_corpus(saved("\ufeffNavi Mumbai\tB-LOC\r\n"))
    assert (document.words(), document.tags()) == (["Navi Mumbai"], ["B-LOC"])


@pytest.mark.parametrize("token", ["[", "{", '"', ",", "NA", "newline", "a\u2028b"])
def test_an_odd_first_token_does_not_mislead(saved, token):
    assert read_corpus(saved(f"{token}\tO\nPune\tB-LOC\n"))[0].words() == [token, "Pune"]


def test_repairs_are_counted_in_one_warning(saved):
    path = saved("Asha\tB-PER\nse\tO\nRao\tI-PER\nGoa\t-LOC\nPuri\t-LOC\nek\t-\n\tO\nO\nRavi\tB-per\n")
    with pytest.warns(DataWarning) as caught:
        [document] = read_corpus(path)
    assert document.tags() == ["B-PER", "O", "B-PER", "B-LOC", "B-LOC", "O", "B-PER"]
    [message] = [str(warning.message) for warning in caught]
    assert f"2 × tag that lacks its prefix, read as B- (first at {path}:4: '-LOC')" in message
    for part in ("1 × I- tag that continues", "1 × tag with no type", "2 × row with a tag but", "per as PER"):
        assert part in message


def test_a_title_above_the_header_is_counted(saved):
    documents, repairs = read_with_repairs(saved("My labels,,\n\n" + TABLE))
    assert summary(documents) == EXPECTED
    assert [repair.kind for repair in repairs] == ["line above the header, left out"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        ("# only a comment\n", "has no tokens"),
        (CLEAN + "Goa\n", r":9: 'Goa' has no tag"),
        (CLEAN + "#Goa\n", r":9: '#Goa' has no tag"),
        (CLEAN + "Goa\tB-\n", r":9: 'B-' is not a tag"),
        (CLEAN + "Navi Mumbai\n", r":9: 'Mumbai' is not a tag"),
        (CLEAN + "ek\tO\tGoa\tB-LOC\n", r":9: .* has 4 columns"),
        ("kal Asha Pune gayi\nJio chalu hai ab\n", ":1: no column holds tags"),
        (each_row("{tag}\t{word}"), "the tags come before the tokens"),
        (each_row("s1\t{word}\t{tag}"), "seems to name sentences"),
        (TABLE.partition("\n")[2], "has no header"),
        (TABLE + "2,,,O\n", r":9: .* has 4 cells"),
        (TABLE + '2,",O\n2,ab,O\n', ":9: a quotation mark here is not closed"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "cut off or damaged"),
    ],
)
def test_a_malformed_file_names_its_cause(saved, content, message):
    with pytest.raises(InputError, match=f"corpus.txt.*{message}"):
        read_corpus(saved(content))


def test_sources_mix_paths_and_documents(saved, tmp_path):
    own = Document("namaste")
    documents = read_corpus(iter([own, saved(CLEAN)]))
    assert documents[0] is own
    assert summary(documents[1:]) == EXPECTED
    with pytest.raises(InputError, match="no such file"):
        read_corpus(tmp_path / "absent.conll")


@pytest.mark.parametrize(
    ("name", "sentences", "entities"),
    [
        ("benchmarks/btc-en/h.conll", 2000, 3368),
        ("benchmarks/gluecos-hi-en/original/annotatedData.csv", 3073, 4351),
        ("benchmarks/iecsil-hi/v1_train.hi", 4005, 14473),
        ("benchmarks/ilner-te/dev.conll", 384, 431),
        ("benchmarks/multiner-ta/dev.conll", 400, 952),
        ("benchmarks/naamapadam-kn/kn_val.json", 2381, 3382),
        ("benchmarks/precog-hi-en/dev.conll", 200, 273),
        ("benchmarks/reddy-te/test.conll", 652, 1293),
        ("benchmarks/wikiann/dev-ta.tsv.gz", 1000, 1220),
        ("posts/ml-en.train.jsonl", 1993, 2302),
    ],
)
def test_published_corpora_read_as_they_are(data, name, sentences, entities):
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        documents = read_corpus(data / name)
    assert (len(documents), sum(len(document.spans()) for document in documents)) == (sentences, entities)


@pytest.mark.parametrize(
    ("cells", "tokens"),
    [
        (['""""', '"Navi\tMumbai"'], ['"', "Navi\tMumbai"]),
        (['","', '"1,000"'], [",", "1,000"]),
        (['"Goa,"'], ['"Goa,"']),
        (['","', '"'], ['","', '"']),
        (['","', '"Goa"'], ['","', '"Goa"']),
    ],
)
def test_tokens_are_unquoted_only_in_a_file_that_pandas_or_a_spreadsheet_quoted(saved, cells, tokens):
    (post,) = read_corpus(saved("".join(f"{cell}\tO\n" for cell in ["kal", *cells])))
    assert post.words() == ["kal", *tokens]


@pytest.mark.parametrize("format", ["conll", "iecsil"])
def test_a_token_that_looks_quoted_reads_back(tmp_path, format):
    tokens = ["kal", '""""', '"a,b"', '"a, b"']
    paths = write_corpus([Document.from_tokens(tokens)], tmp_path / "out.txt", format=format)
    assert read_corpus(paths)[0].words() == tokens
