import json
import subprocess
import sys
import warnings
import zlib
from html.parser import HTMLParser
from pathlib import Path

import pytest

import mlner
from mlner import DataWarning, Document, InputError
from mlner.cli import main
from mlner.errors import Origin
from mlner.model.folder import ModelFolder, write_folder
from mlner.model.language_id import PROFILE, make_profile
from mlner.model.seen_names import SEEN_NAMES, pack_names, read_seen_names
from mlner.pipeline.routing import AutoTagger
from mlner.tags import Span
from mlner_preprocessing import NAME_NORMALIZER

SETTINGS = {"kind": "network", "language": "hi-en", "labels": ["LOC"], "calibration": [1, 0]}
NAMES = {"Asha Rao": "PER", "Pune": "LOC", "Jio": "ORG"}
GOLD = "Asha\tB-PER\nRao\tI-PER\nkal\tO\n\nPune\tB-LOC\nmein\tO\n"
ORPHANS = "I-PER\nI-PER\nO\n\nB-LOC\nO\n"


def test_a_model_is_scored_on_the_corpus_tokens(list_tagger):
    gold = [Document.from_tokens(["Pune-wala", "Jio"], [Span(0, 1, "LOC"), Span(1, 2, "ORG")])]
    report = mlner.evaluate(gold, model=list_tagger({"Pune-wala": "LOC", "Jio": "ORG"}))
    assert (report.f1, report.interval) == (100, (100, 100))
    assert report.calibration_error == pytest.approx(0.2)
    assert "Entity F1 100.0 (strict mode" in str(report)
    assert json.loads(json.dumps(report.to_dict()))["per_type"]["LOC"]["gold"] == 1


def test_min_score_drops_predictions(list_tagger, posts):
    with pytest.warns(DataWarning, match="No entity was predicted"):
        assert mlner.evaluate(posts("[Pune LOC]"), model=list_tagger(NAMES), min_score=0.9).f1 == 0


def test_unseen_recall_comes_from_the_model_folder_or_the_training_data(list_tagger, posts, tmp_path):
    gold, tagger = posts("[Pune LOC] [Jio ORG] [Goa LOC] [Agra LOC] [Kota LOC]"), list_tagger(NAMES)
    assert mlner.evaluate(gold, model=tagger).unseen_recall is None
    write_folder(tmp_path, SETTINGS, {SEEN_NAMES: pack_names(["#puneee"])})
    tagger.folders = [ModelFolder.open(tmp_path)]
    assert mlner.evaluate(gold, model=tagger).unseen_recall == 25
    assert (
        mlner.evaluate(gold, model=tagger, train=posts("[goa LOC] [AGRA LOC] [Jio ORG]")).unseen_recall == 50
    )
    assert mlner.evaluate(gold, model=tagger, train=gold).unseen_recall is None


def test_auto_has_seen_the_names_of_all_its_pairs(tmp_path):
    folders = {}
    for pair, name in (("hi-en", "Pune"), ("ta-en", "Salem")):
        write_folder(
            tmp_path / pair,
            SETTINGS,
            {SEEN_NAMES: pack_names([name]), PROFILE: make_profile([name])},
        )
        folders[pair] = ModelFolder.open(tmp_path / pair)
    seen = read_seen_names(AutoTagger(folders, mlner.load).folders)
    assert [name in seen for name in ("pune", "Salem", "Goa")] == [True, True, False]


def test_names_are_packed_as_sorted_hashes_of_their_normal_forms(posts):
    entities = posts("[Pune LOC] [Asha Rao PER] [pune LOC] [\ud83d PER]")[0].entities
    hashes = sorted(
        {zlib.crc32(NAME_NORMALIZER(entity.text).encode(errors="replace")) for entity in entities}
    )
    assert len(hashes) == 3
    assert pack_names(entity.text for entity in entities) == b"".join(h.to_bytes(4, "little") for h in hashes)


def test_labels_in_another_letter_case_match(list_tagger, posts):
    report = mlner.evaluate(posts("[Asha Rao Per] [Pune Loc]"), model=list_tagger(NAMES))
    assert (report.f1, report.renamed) == (100, {"Per": "PER", "Loc": "LOC"})
    assert "Per as PER" in str(report)


def test_labels_that_share_nothing_are_an_error_that_suggests_the_map(list_tagger, posts):
    gold = posts("[Asha Rao HUMAN] [Pune CITY]")
    with pytest.raises(InputError, match=r"label_map={'CITY': 'LOC', 'HUMAN': 'PER'}"):
        mlner.evaluate(gold, model=list_tagger(NAMES))
    assert mlner.evaluate(gold, model=list_tagger(NAMES), label_map={"human": "PER", "LOC": "CITY"}).f1 == 100
    assert gold[0].entities[0].label == "HUMAN"


def test_labels_that_partly_match_are_a_warning_until_the_types_are_chosen(list_tagger, posts):
    gold, tagger = posts("[Asha Rao PER] [kal DATE] Jio"), list_tagger(NAMES)
    with pytest.warns(DataWarning, match=r"model has no type DATE.*gold data has no ORG.*types=..PER"):
        assert mlner.evaluate(gold, model=tagger).f1 == 50
    with warnings.catch_warnings(action="error"):
        assert mlner.evaluate(gold, model=tagger, label_map={"DATE": "O", "ORG": "O"}).f1 == 100
        report = mlner.evaluate(gold, model=tagger, types=["per"])
    assert (report.f1, report.left_out) == (100, ["DATE", "LOC", "ORG"])


def test_predictions_with_other_labels_are_never_a_silent_zero(posts):
    with pytest.warns(DataWarning, match=r"label_map={'CITY': 'LOC'}"):
        assert mlner.score(posts("[Pune CITY]"), posts("[Pune LOC]")).f1 == 0


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Pune", {}, "gold data has no entities"),
        ("[Pune LOC]", {"types": ["CITY"]}, "no type 'CITY'"),
        ("[Pune LOC]", {"types": ["ORG"]}, "No gold entity is left"),
        ("[Pune LOC]", {"task": "fire"}, "Unknown task"),
        ("[Pune LOC]", {"mode": "lenient"}, "Unknown mode"),
        ("[Pune LOC]", {"submission": "run.txt"}, "Leave out the model"),
    ],
)
def test_what_cannot_be_scored_is_explained(list_tagger, posts, text, options, message):
    with pytest.raises(InputError, match=message):
        mlner.evaluate(posts(text), model=list_tagger(NAMES), **options)


@pytest.mark.parametrize(
    ("options", "headline"),
    [
        ([], "Entity F1 66.7 (strict mode"),
        (["--mode", "conlleval"], "Entity F1 100.0 (conlleval mode"),
        (["--task", "gluecos"], "Entity F1 100.0 (conlleval mode"),
        (["--types", "LOC"], "Entity F1 100.0 (strict mode"),
    ],
)
def test_the_report_names_its_mode(write, capsys, options, headline):
    assert (
        main(["evaluate", write("gold.conll", GOLD), "--submission", write("run.txt", ORPHANS), *options])
        == 0
    )
    assert headline in capsys.readouterr().out


def test_iecsil_token_scores_are_kept_apart_from_entity_f1(write):
    hindi = write("gold.hi", "Asha\tname\nRao\tname\nkal\tother\naayi\tother\nnewline\n")
    tamil = write("gold.ta", "Salem\tlocation\nponen\tother\nnewline\n")
    runs = [
        write("run.hi", "name\nother\nother\nother\nnewline\n"),
        write("run.ta", "location\nother\nnewline\n"),
    ]
    report = mlner.evaluate([hindi, tamil], submission=runs, task="iecsil")
    assert report.f1 == report.to_dict()["f1"] == 50
    assert (report.tokens.accuracy, report.tokens.baseline) == pytest.approx((500 / 6, 50))
    assert report.tokens.per_tag["name"].f1 == pytest.approx(200 / 3)
    assert [scores.accuracy for scores in report.tokens_per_file.values()] == [75, 100]
    assert str(report).split()[-5:] == ["mean", "of", "the", "files", "87.5"]
    assert "Token accuracy 83.33" in str(report)
    assert "oken" not in str(mlner.evaluate([hindi, tamil], submission=runs))


def test_cmee_il_annotations_are_scored(write):
    tweets = write("tweets.txt", "11\t7\tAsha kal Pune aayi\n")
    gold = write("gold.txt", "11\t7\tPERSON\tAsha\t0\t4\n11\t7\tLOCATION\tPune\t9\t4\n")
    run = write("run.txt", "11\t7\tPERSON\tAsha\t0\t4\n")
    report = mlner.evaluate([tweets, gold], submission=run, task="cmee-il")
    assert (report.precision, report.recall) == (100, 50)


@pytest.mark.filterwarnings("default::mlner.DataWarning")
def test_json_is_all_that_goes_to_standard_output(write, capsys):
    gold, run = write("gold.conll", GOLD), write("run.txt", ORPHANS)
    assert main(["evaluate", gold, "--submission", run, "--against", gold, "--json", "--errors"]) == 0
    output = capsys.readouterr()
    result = json.loads(output.out)
    assert result["difference"] == pytest.approx(-100 / 3)
    assert [(error["kind"], error["origin"]) for error in result["mistakes"]] == [("missed", "gold.conll:1")]
    assert "run.txt:1" in output.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label-map", "PERSON"], "PERSON=PER"),
        (["--language", "hi"], "Add --folds"),
        (["--folds", "3"], "Add --language"),
        (["--folds", "3", "--model", "hi-en"], "Leave out --model"),
        (["--html", "gold.conll", "--overwrite"], "also an input"),
        (["--submission", "a", "--submission", "b"], "2 submissions for 1 gold"),
    ],
)
def test_wrong_options_get_a_short_error(write, capsys, options, message):
    assert main(["evaluate", write("gold.conll", GOLD), *options]) == 2
    assert message in capsys.readouterr().err


def test_the_html_report_is_not_overwritten_unasked(write):
    command = [
        "evaluate",
        write("gold.conll", GOLD),
        "--submission",
        "gold.conll",
        "--html",
        write("r.html", "mine"),
    ]
    assert main(command) == 2
    assert Path("r.html").read_text() == "mine"
    assert main([*command, "--overwrite"]) == 0
    assert "Entity F1 100.0" in Path("r.html").read_text(encoding="utf-8")


def test_users_text_stays_text_in_html(posts, tmp_path):
    markup = '"><img src=x onerror=alert(1)></script>$name \ud83d'
    gold, predicted = posts(f"[Pune <img>] {markup} [Goa <img>]"), posts(f"Pune {markup} [Goa <img>]")
    gold[0].id, gold[0].origin = markup, Origin(markup, 1)
    report = mlner.score(gold, predicted, name=markup)
    report.save_html(tmp_path / "report.html")
    for page in ((tmp_path / "report.html").read_text(encoding="utf-8"), report._repr_html_()):
        tags, texts, parser = [], [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.append(tag)
        parser.handle_data = texts.append
        parser.feed(page)
        assert "img" not in tags
        assert markup[:-1] in "".join(texts)


def test_a_long_post_shows_only_the_words_around_a_mistake(posts):
    filler = "haan " * 500
    gold, predicted = posts(f"{filler}[Pune LOC] {filler}"), posts(f"{filler}[Pune haan LOC] {filler[5:]}")
    shown, found = mlner.score(gold, predicted).mistakes[0].in_context()
    assert str(shown).startswith("… haan ")
    assert "haan [Pune LOC] haan" in str(shown)
    assert "haan [Pune haan LOC] haan" in str(found)
    assert len(shown.text) < 300


def test_evaluating_checking_and_auditing_import_no_extra():
    code = (
        "import sys, mlner.cli.evaluate, mlner.cli.check, mlner.cli.audit;"
        "print(*{'mlner.training', 'matplotlib', 'sklearn', 'scipy', 'keras', 'pandas', 'jinja2'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_synonyms_match_unless_the_gold_data_tells_them_apart(list_tagger, posts):
    report = mlner.evaluate(
        posts("[Asha Rao PERSON] [Pune place]"), model=list_tagger(NAMES), types=["PERSON"]
    )
    assert (report.f1, report.renamed) == (100, {"PERSON": "PER"})
    report = mlner.evaluate(posts("[Pune LOC] [Goa PLACE]"), model=list_tagger(NAMES))
    assert list(report.per_type) == ["LOC", "PLACE"]
