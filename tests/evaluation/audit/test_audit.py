import json
from collections import Counter
from pathlib import Path

import pytest

import mlner
from mlner import DataWarning, InputError
from mlner.cli import main
from mlner.evaluation.audit.api import builtin_names
from mlner.evaluation.audit.probes import Name, builtin_templates, names_from, templates_from
from mlner.pairs import known_pairs

GROUPS = {"Odia": ["Sasmita Behera", "Bibhuti Sahoo"], "Konkani": ["Shanta Naik", "Uday Kamat"]}
TEMPLATES = ["mera naam {name} hai", "{name} kal aaye"]


@pytest.fixture
def tagger(list_tagger):
    found = {"Sasmita Behera": "PER", "sasmita behera": "PER", "Bibhuti Sahoo": "PER"}
    return list_tagger(found | {"Shanta": "PER", "Uday Kamat": "ORG"})


def test_only_an_exact_span_with_the_label_counts(tagger):
    report = mlner.audit(tagger, groups=GROUPS, templates=TEMPLATES)
    assert report.recall_by("group") == {"Odia": 75, "Konkani": 0}
    assert report.recall_by("casing") == {"cased": 50, "lower": 25}
    assert report.recall_by("template") == dict.fromkeys(TEMPLATES, 37.5)
    assert report.gap == {"cased": 100, "lower": 50, "both": 75}
    assert "mera naam [Shanta PER] Naik hai" in [str(miss.predicted) for miss in report.misses]
    assert ["Odia", "100.0", "50.0", "75.0"] in [line.split() for line in str(report).splitlines()]


def test_a_suffix_joined_to_the_name_is_inside_the_span(list_tagger):
    report = mlner.audit(
        list_tagger({"Uday Kamatku": "Per"}), groups={"a": ["Uday Kamat"]}, templates="{name}ku sollu"
    )
    assert report.recall_by("casing") == {"cased": 100, "lower": 0}


def test_the_builtin_groups_are_balanced():
    sizes = Counter((name.group, name.gender) for name in names_from(None))
    assert len(sizes) >= 16
    assert set(sizes.values()) == {15}
    assert len(set(builtin_names())) == sizes.total()


def test_templates_follow_the_language(tagger):
    assert Counter(builtin_templates("auto").values()) == dict.fromkeys(known_pairs(), 10)
    assert set(builtin_templates("gu-en").values()) == {"en"}
    assert list(mlner.audit(tagger, groups=GROUPS).recall_by("pair")) == ["hi-en"]
    assert list(mlner.audit(tagger, groups=GROUPS, language="ta").recall_by("pair")) == ["ta-en"]


@pytest.mark.parametrize(
    "text",
    [
        "name,group\nUday Kamat,Konkani\n",
        '\ufeff"Group";"Name"\r\n;\r\n"Konkani";" Uday\xa0Kamat "\r\n',
        "no\tname\tcommunity\n1\tUday Kamat\tKonkani",
    ],
)
def test_a_file_of_groups_is_read_as_spreadsheets_save_it(write, text):
    assert names_from(write("names.csv", text)) == [Name("Uday Kamat", "Konkani")]


def test_letter_case_and_odd_spaces_make_no_new_group_or_template(write):
    names = names_from(write("names.csv", "name,group\nUday Kamat,Konkani\nShanta Naik,KONKANI\n"))
    assert {name.group for name in names} == {"Konkani"}
    assert templates_from(["{name} aaye", " {Name}\xa0aaye"]) == ["{name} aaye"]


def test_a_line_above_the_header_is_reported(write):
    with pytest.warns(DataWarning, match="names.csv:1: 'Our list'"):
        assert len(names_from(write("names.csv", "Our list\nname,group\nUday Kamat,Konkani\n"))) == 1


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (names_from, "Uday Kamat,Konkani\n", "own has no header"),
        (names_from, "name,group\n", "own has no names"),
        (names_from, "name,group\nUday Kamat\n", "own:2: 'Uday Kamat' is not one name and one group"),
        (names_from, "name,group\nKamat, Uday,Konkani\n", "own:2"),
        (templates_from, "{name} aaye\n\nkoi nahi\n", "own:3: 'koi nahi' has 0 slots"),
        (templates_from, "{name} aur {name}\n", "own:1: .* has 2 slots"),
        (templates_from, "\n", "own has no templates"),
    ],
)
def test_a_bad_file_is_named_with_its_line(write, read, text, message):
    with pytest.raises(InputError, match=message):
        read(write("own", text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "city"}, "Use one of: ORG, PER"),
        ({"language": "xx"}, "no templates for 'xx'"),
        ({"groups": {"Odia": "Sasmita Behera"}}, "not a list of names"),
    ],
)
def test_wrong_options_are_explained(tagger, options, message):
    with pytest.raises(InputError, match=message):
        mlner.audit(tagger, **options)


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_command_prints_recall_and_writes_a_heat_map_once(tagger, write, monkeypatch, capsys):
    monkeypatch.setattr("mlner.evaluation.audit.api.load", lambda model: tagger)
    groups = write("names.csv", "name,group\nBibhuti Sahoo,Odia\nUday Kamat,$\\x$\n")
    templates = write("templates.txt", "मेरा नाम {name} है\n")
    command = ["audit", "--groups", groups, "--templates", templates, "--json", "--heat-map", "map.png"]
    assert main(command) == 0
    assert json.loads(capsys.readouterr().out)["per_group"]["Odia"] == {"cased": 100, "lower": 0, "both": 50}
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")
    assert main(command) == 2
    assert "--overwrite" in capsys.readouterr().err
