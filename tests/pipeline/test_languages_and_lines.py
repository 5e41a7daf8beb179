import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner.cli import main
from mlner.model.language_id import LanguageIdentifier, make_profile

GUJARATI, URDU = "હું કાલે અમદાવાદ જઈશ", "میں کل لاہور جاؤں گا عمران خان"
BREAKS = ["\n", "\r\n", "\r", " \n\n ", "\u2028"]


def names(text, **options):
    return [entity.text for entity in mlner.predict(text, **options).entities]


@pytest.mark.parametrize("text", [GUJARATI, URDU, f"{GUJARATI} #Modi #BJP @Rahul", "#ગુજરાત", "😀 123", ""])
def test_a_post_that_no_model_can_read_is_undetermined_and_has_no_names(text):
    document = mlner.predict(text)
    assert (document.language, document.entities) == ("und", [])


def test_a_stream_of_several_languages():
    posts = ["The weather is nice today", "আমি কাল কলকাতা যাব", GUJARATI, URDU]
    assert [post.language for post in mlner.predict(posts)] == ["en", "bn-en", "und", "und"]


def test_the_users_names_and_the_rules_still_apply_to_an_undetermined_post():
    assert names(f"{GUJARATI} ₹500", names={"અમદાવાદ": "LOC"}, rules=True) == ["અમદાવાદ", "₹500"]


def test_the_command_counts_undetermined_posts(capsys):
    assert main(["predict", "--text", GUJARATI, "--text", URDU, "--text", "kal milte hain"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line)["language"] for line in out.splitlines()] == ["und", "und", "hi-en"]
    assert "2 posts in no language that the models know" in err


@pytest.mark.parametrize(("script", "language"), [("gujarati", "gu-en"), ("", "gu-en"), ("latin", "und")])
def test_a_post_goes_to_a_pair_of_its_script_even_if_the_profile_lacks_that_script(script, language):
    profiles = {"en": make_profile(["good", "morning"]), "gu-en": make_profile(["kem", "chho"])}
    identify = LanguageIdentifier(profiles, {"en": "latin", "gu-en": script})
    assert identify([GUJARATI.split(), ["good"]]) == [language, "en"]


@pytest.mark.parametrize("line_break", BREAKS)
def test_each_name_of_a_list_is_found(line_break):
    players = ["Rohit Sharma", "Virat Kohli", "Shubman Gill"]
    assert names(line_break.join(players)) == players


@given(
    st.lists(st.sampled_from(["Virat", "Kohli", "New", "Delhi", "5", "March", "ne", *BREAKS]), max_size=12)
)
def test_no_entity_crosses_a_line_break(parts):
    text = " ".join(parts)
    for entity in mlner.predict(text, names={"New Delhi": "LOC"}, rules=True).entities:
        assert text[entity.start : entity.end] == entity.text
        assert entity.text.splitlines() == [entity.text]


@pytest.mark.parametrize(
    "address", ["ritu.saxena@example.com", "ritu@okaxis", "Virat.Kohli18@Example.co.in", "9876543210@ybl"]
)
@pytest.mark.parametrize("frame", ["mail karo {} pe", "{}", "Virat {} Kohli", "({})", "id:{}."])
def test_an_address_is_one_token_and_no_entity(address, frame):
    document = mlner.predict(frame.format(address), rules=True)
    assert address in document.words()
    assert not any("@" in entity.text for entity in document.entities)
