import pytest

import mlner


def listed(text, names):
    return [
        (entity.text, entity.label)
        for entity in mlner.predict(text, names=names).entities
        if entity.label == "MINE"
    ]


@pytest.mark.parametrize(
    ("text", "name", "match"),
    [
        ("aaj chaipoint gaye", "Chai Point", "chaipoint"),
        ("aaj chaiii poinT gaye", "Chai Point", "chaiii poinT"),
        ("aaj #ChaiPoint gaye", "Chai Point", "#ChaiPoint"),
        ("आज अमूल लिया", "Amul", "अमूल"),
        ("நேத்து தோனி வந்தார்", "Dhoni", "தோனி"),
        ("kal J&K gaye", "J & K", "J&K"),
        ("kal ttd gaye", "TTD", "ttd"),
        ("#Chennaiyin jeetegi", "Chennai Yin", "#Chennaiyin"),
    ],
)
def test_a_listed_name_is_found_in_any_form(text, name, match):
    assert listed(text, {name: "MINE"}) == [(match, "MINE")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tony aaya", "Dhoni"),
        ("@amul dekho", "Amul"),
        ("kal td gaye", "TTD"),
        ("chai, point pe aao", "Chai Point"),
    ],
)
def test_other_words_are_left_alone(text, name):
    assert listed(text, {name: "MINE"}) == []


def test_a_listed_name_retypes_the_models_but_never_splits_a_longer_one():
    document = mlner.predict("kal Virat Kohli Mumbai mein tha", names={"Mumbai": "SEAT", "Virat": "BRAND"})
    assert [(entity.text, entity.label) for entity in document.entities] == [
        ("Virat Kohli", "PER"),
        ("Mumbai", "SEAT"),
    ]


@pytest.mark.parametrize("names", [["Amul"], {"": "ORG"}, {"Amul": ""}])
def test_a_list_without_names_or_labels_is_refused(names):
    with pytest.raises(mlner.InputError, match="label"):
        mlner.predict("Amul", names=names)
