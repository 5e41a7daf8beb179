import json
import zipfile
from pathlib import Path

import pytest

from mlner import DataWarning, Document, InputError, ModelError
from mlner.cli import main
from mlner.formats.submissions import read_submission
from mlner.pipeline.tagger import Tagged, Tagger
from mlner.submission import submit
from mlner.tags import ScoredSpan

pytestmark = pytest.mark.filterwarnings("error")

GOLD = "Asha\tB-Per\nRao\tI-Per\n\tOther\n#\tOther\nPune\tB-Loc\n\nkuch\tOther\n"


class ListTagger(Tagger):
    """Tags each run of listed words that share a label."""

    def __init__(self, language="xx", **words):
        self.language, self.source = language, "list"
        self.words = words or {"Asha": "PERSON", "Rao": "PERSON", "Pune": "LOC", "Sholay": "WORK"}
        self.labels = sorted(set(self.words.values()))

    def find_spans(self, sentences):
        return Tagged([self.language] * len(sentences), [self._spans(words) for words in sentences])

    def _spans(self, words):
        spans = []
        for index, word in enumerate(words):
            if label := self.words.get(word):
                start = spans.pop()[0] if spans and spans[-1][1:3] == (index, label) else index
                spans.append(ScoredSpan(start, index + 1, label, 1.0))
        return spans


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def found(documents):
    return [[(entity.text, entity.label) for entity in document.entities] for document in documents]


def test_gluecos_gets_its_archive_and_spellings():
    test = save("test.txt", "Asha\tOther\nRao\tOther\n\tOther\n#\tOther\nPune\tOther\n\nkuch\tOther\n")
    [written] = submit("gluecos", test, model=ListTagger(), output="results.zip")
    with zipfile.ZipFile("results.zip") as archive:
        lines = archive.read("Results/NER_EN_HI/test_predictions.txt").decode()
    assert lines == "B-Per\nI-Per\nOther\nOther\nB-Loc\n\nOther\n"
    assert (written.sentences, written.entities) == (2, {"Per": 1, "Loc": 1})
    with pytest.warns(DataWarning, match="no token"):
        submitted = read_submission("results.zip", save("gold.txt", GOLD))
    assert found(submitted) == [[("Asha Rao", "Per"), ("Pune", "Loc")], []]


def test_iecsil_takes_five_languages_with_a_model_each(monkeypatch):
    languages = ["hi", "ta", "te", "kn", "ml"]
    models = {f"models/{language}": ListTagger(**{language: "PER"}) for language in languages}
    monkeypatch.setattr("mlner.submission.load", models.__getitem__)
    tests = [
        save(f"v1_test1.{language}", f"{language}\n#\nnewline\nNew Delhi\nnewline\n")
        for language in languages
    ]
    assert main(["submit", "iecsil", *tests, "--model", "models/{language}", "-o", "first"]) == 0
    assert (
        main(["submit", "iecsil", *tests, *(f"--model={x}=models/{x}" for x in languages), "-o", "again"])
        == 0
    )
    for folder in ("first", "again"):
        for language in languages:
            assert (
                Path(folder, f"v1_test1_tagged.{language}").read_text()
                == "name\nother\nnewline\nother\nnewline\n"
            )
    gold = save("gold.hi", "hi\tname\n#\tother\nnewline\nNew Delhi\tlocation\nnewline\n")
    assert found(read_submission("first/v1_test1_tagged.hi", gold)) == [[("hi", "name")], []]


def test_nothing_is_written_unless_every_language_is_sound():
    tests = [save("test.hi", "Asha\nnewline\n"), save("test.ta", "Asha\n\nRao\n")]
    with pytest.raises(InputError, match=r"Add model={'ta': 'MODEL'}"):
        submit("iecsil", tests, model={"hi": ListTagger()}, output="run")
    with pytest.raises(InputError, match=r"test.ta has no `newline` lines"):
        submit("iecsil", tests, model=ListTagger(), output="run")
    assert not Path("run").exists()


def test_a_model_for_another_language_is_pointed_out():
    with pytest.warns(DataWarning, match="is ta-en, but its model was trained for hi-en"):
        submit("iecsil", save("test.ta", "Asha\nnewline\n"), model=ListTagger("hi-en"), output="out")


def test_a_type_that_the_task_lacks_is_counted_or_mapped():
    test = save("test.hi", "Sholay\nPune\nnewline\n")
    with pytest.warns(DataWarning, match="1 WORK left untagged"):
        submit("iecsil", test, model=ListTagger(), output="out")
    assert Path("out").read_text() == "other\nlocation\nnewline\n"
    submit("iecsil", test, model=ListTagger(), output="out", labels={"work": "things"}, overwrite=True)
    assert Path("out").read_text() == "things\nlocation\nnewline\n"
    with pytest.raises(InputError, match="iecsil has no type 'film'"):
        submit("iecsil", test, model=ListTagger(), output="other", labels={"WORK": "film"})
    with pytest.raises(InputError, match="None of the model's types"):
        submit("iecsil", test, model=ListTagger(dal="FOOD"), output="other")


def test_cmee_il_offsets_count_the_text_as_the_file_has_it():
    test = save("tweets.txt", "901\t5\twah\\nAsha Rao ki Sholay\n902\t6\tkuch nahi\n")
    submit("cmee-il", test, model=ListTagger(), output="run.txt")
    assert (
        Path("run.txt").read_text()
        == "901\t5\tPERSON\tAsha Rao\t5\t8\n901\t5\tENTERTAINMENT\tSholay\t17\t6\n"
    )
    gold = [test, save("gold.txt", "901\t5\tPERSON\tAsha\t5\t4\n")]
    assert found(read_submission("run.txt", gold)) == [
        [("Asha Rao", "PERSON"), ("Sholay", "ENTERTAINMENT")],
        [],
    ]
    assert found(read_submission(save("empty.txt", ""), gold)) == [[], []]


@pytest.mark.parametrize(
    ("test", "person"),
    [("# id = 1\nAsha\n\n\nSholay\n", "PERSON"), ("# id = 1\nAsha B-Per\n\n\nSholay O\n", "Per")],
)
def test_conll_keeps_every_line_and_the_test_file_s_spelling(test, person):
    submit("conll", save("test.conll", test), model=ListTagger(), output="out.conll")
    assert Path("out.conll").read_text() == f"# id = 1\nAsha\tB-{person}\n\n\nSholay\tB-WORK\n"


def test_tags_that_do_not_line_up_are_not_written():
    class Short(ListTagger):
        def predict(self, posts):
            return [Document.from_tokens(post.words()[1:]) for post in posts]

    with pytest.raises(ModelError, match=r"test.txt: the tags do not line up"):
        submit("gluecos", save("test.txt", "Asha\nRao\n"), model=Short(), output="results.zip")
    assert not Path("results.zip").exists()


def test_no_file_is_replaced_unasked_and_an_input_never():
    test = save("test.txt", "Asha\n")
    with pytest.raises(InputError, match="exists"):
        submit("conll", test, model=ListTagger(), output=save("out.txt", "mine"))
    with pytest.raises(InputError, match="also an input"):
        submit("conll", test, model=ListTagger(), output=test, overwrite=True)


def test_an_orphan_tag_in_a_submission_follows_the_mode():
    gold = save("gold.txt", "Asha\tB-PER\nRao\tI-PER\n")
    for run in (save("tags.txt", "I-PER\nI-PER\n"), save("run.conll", "Asha\tI-PER\nRao\tI-PER\n")):
        with pytest.warns(DataWarning, match="read as no entity"):
            assert found(read_submission(run, gold)) == [[]]
        assert found(read_submission(run, gold, strict=False)) == [[("Asha Rao", "PER")]]


def test_a_submission_is_laid_over_gold_with_other_spacing_or_order():
    gold = [Document("haan,  Pune\u200c!", id="a"), Document("kuch", id="b")]
    columns = save("run.conll", "haan\tO\n,\tO\nPune\tB-LOC\n!\tO\n\nkuch\tO\n")
    rows = [
        {"id": "b", "text": "kuch", "entities": []},
        {"id": "a", "text": gold[0].text, "label": [[7, 12, "LOC"]]},
    ]
    for run in (columns, save("run.jsonl", "\n".join(map(json.dumps, rows)))):
        assert found(read_submission(run, gold)) == [[("Pune\u200c", "LOC")], []]
    assert gold[0].entities == []


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("O\n\nO\n", r"run.txt:1: this sentence has 1 tags, but the gold one at gold.txt:1 has 2"),
        ("O\nO\n", "has 1 sentences, but the gold has 2"),
        ("Asha\tO\nRoy\tO\n\nkuch\tO\n", "run.txt:1: the text 'Asha Roy' is not that of"),
    ],
)
def test_a_submission_for_other_data_is_refused(run, message):
    with pytest.raises(InputError, match=message):
        read_submission(save("run.txt", run), save("gold.txt", "Asha\tB-PER\nRao\tI-PER\n\nkuch\tO\n"))
