import pickle

import pandas
import pytest

import mlner

SWIGGY = {"name": "Swiggy", "label": "BRAND", "aliases": "@SwiggyCares|Bundl"}


@pytest.fixture
def listed(list_tagger):
    """The user's names in a text, where the model finds only the `tagged` ones."""

    def find(text, names, **tagged):
        entities = list_tagger(tagged).predict(text, names=names).entities
        return [(entity.text, entity.name) for entity in entities if entity.label not in tagged.values()]

    return find


@pytest.mark.parametrize(
    ("name", "match"),
    [
        ("Chai Point", "chaipoint"),
        ("Chai Point", "chaiii poinT"),
        ("Chai Point", "#ChaiPoint"),
        ("Chai Point", "Chai Pointla"),
        ("Amul", "अमूल"),
        ("Amul", "amuul"),
        ("Dhoni", "தோனி"),
        ("J & K", "J&K"),
        ("TTD", "ttd"),
        ("Zorvotek", "ஜோர்வோடெக்கில்"),
        ("Zorvotek", "जोर्वोटेक"),
        ("Ola", "olala"),
    ],
)
def test_a_listed_name_is_found_in_any_form(listed, name, match):
    assert listed(f"aaj {match} gaye", {name: "MINE"}) == [(match, name)]


@pytest.mark.parametrize(
    "form",
    [
        "swiggyla",
        "Swiggyil",
        "swiggywale",
        "ஸ்விக்கியில்",
        "#swiggy",
        "@Swiggy",
        "@SwiggyCares",
        "bundl",
        "swigy",
    ],
)
def test_endings_handles_and_aliases_have_the_users_name(listed, form):
    assert listed(f"kal {form} order", [SWIGGY]) == [(form, "Swiggy")]


@pytest.mark.parametrize(
    "names",
    [
        {"Swiggy": ("BRAND", ["Bundl"])},
        {"Swiggy": {"label": "BRAND", "aliases": ["Bundl"]}},
        [("Swiggy", "BRAND", "Bundl")],
        pandas.DataFrame([SWIGGY, {"name": "Amul", "label": "BRAND"}]),
        pickle.loads(pickle.dumps(mlner.NameList([SWIGGY]))),
    ],
)
def test_aliases_from_python(listed, names):
    assert listed("bundl se", names) == [("bundl", "Swiggy")]


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("poori", "Puri"),
        ("पूरी", "Puri"),
        ("barat", "Bharat"),
        ("बारात", "Bharat"),
        ("puriyala", "Puri"),
        ("UPSC", "UPPSC"),
        ("upsc", "UPPSC"),
        ("NIT", "NEET"),
        ("Tony", "Dhoni"),
        ("தோனி", "Tony"),
        ("Amulya", "Amul"),
        ("td", "TTD"),
    ],
)
def test_other_words_are_left_alone_even_if_the_model_tags_them(listed, word, name):
    assert listed(f"{word} aayi", {name: "MINE"}) == []
    assert listed(f"{word} aayi", {name: "MINE"}, **{word: "PER"}) == []


@pytest.mark.parametrize(("text", "name"), [("chai, point pe", "Chai Point"), ("phone pe bolo", "PhonePe")])
def test_words_are_not_run_together(listed, text, name):
    assert listed(text, {name: "MINE"}) == []


def test_a_listed_name_retypes_the_models_but_never_splits_a_longer_one(list_tagger):
    tagger = list_tagger({"Virat Kohli": "PER", "Mumbai": "LOC"})
    document = tagger.predict("kal Virat Kohli Mumbai mein tha", names={"Mumbai": "SEAT", "Virat": "BRAND"})
    assert [(e.text, e.label) for e in document.entities] == [("Virat Kohli", "PER"), ("Mumbai", "SEAT")]


def test_the_users_name_wins_and_takes_the_catalogues_aliases_only_for_the_same_entity(list_tagger):
    tagger = list_tagger({"भाजपा": "ORG", "India": "LOC", "Bharat": "LOC"})
    entities = tagger.predict("BJP भाजपा India Bharat", names={"BJP": "ORG", "Bharat": "BRAND"}).entities
    assert [entity.name for entity in entities] == ["BJP", "BJP", "India", "Bharat"]
    assert len({entity.key for entity in entities}) == 3


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Amul"], "label"),
        ({"": "ORG"}, "label"),
        ({"Amul": ""}, "label"),
        ({"Amul": ("ORG", [1])}, "not texts"),
        ({"Amul": ("ORG", "doodh"), "Aavin": ("ORG", "Doodh")}, "alias of both"),
    ],
)
def test_an_invalid_list_is_refused(names, message):
    with pytest.raises(mlner.InputError, match=message):
        mlner.NameList(names)


def test_a_result_does_not_depend_on_its_batch_or_on_what_came_before(list_tagger):
    texts = ["swiggyla order", "Chai Point, Amul", "chai", "#ChaiPoint अमूल", "", "x" * 2000 + " Amul"]
    names = {"Swiggy": "A", "Chai Point": "B", "Amul": "C"}
    alone = [list_tagger({}).predict(text, names=names).to_dict() for text in texts]
    shared = mlner.NameList(names)
    for _ in range(2):
        assert [post.to_dict() for post in list_tagger({}).predict(texts, names=shared)] == alone
    assert [len(post["entities"]) for post in alone] == [1, 2, 0, 2, 0, 1]
