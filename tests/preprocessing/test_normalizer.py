from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner.pairs import known_pairs, pair_normalizer
from mlner.training.shipped.data_folder import DataFolder
from mlner.training.shipped.spelling_rules import agreement, learn_rules
from mlner_preprocessing import NAME_NORMALIZER, SOUND_NORMALIZER, Normalizer, romanize


@pytest.mark.parametrize(
    ("pair", "spellings"),
    [
        ("hi-en", "nahi nhi nahiii nahin नहीं NAHI"),
        ("ta", "thambi tambi தம்பி"),
        ("te-en", "chaala chala చాలా"),
        ("kn-en", "kannada Kanada ಕನ್ನಡ"),
        ("ml-en", "mammootty mammutti മമ്മൂട്ടി"),
    ],
)
def test_spellings_and_scripts_share_a_key(pair, spellings):
    assert len({mlner.normalize(word, pair) for word in spellings.split()}) == 1


def test_different_words_keep_different_keys():
    words = ["hai", "hi", "ho", "ka", "ki", "ko", "ke", "nahi", "naya", "Modi", "Mumbai", "10", "100"]
    assert len({mlner.normalize(word, "hi") for word in words}) == len(words)


def test_an_unknown_language_is_named():
    with pytest.raises(mlner.InputError, match=r"'xx'.*hi-en"):
        mlner.normalize("nahi", "xx")


def test_entity_keys_join_forms_of_one_name_only():
    def key(text):
        return mlner.Entity(text, "PER", 0, len(text)).key

    assert len({key(text) for text in ("Modi", "modiii", "#Modi", "मोदी", "மோடி", "𝐌𝐨𝐝𝐢")}) == 1
    assert key("#NarendraModi") == key("नरेंद्र मोदी")
    assert key("B.J.P.") == key("bjp")
    assert key("Dhoni") != key("Tony")
    assert key("2.5") != key("25")


def test_romanisation_follows_each_script():
    assert romanize("सलमान कोहली") == "salmaan kohlii"
    assert romanize("ಬೆಂಗಳೂರು") == "bengaluuru"
    assert romanize("கமல் மோடி") == "kamal modi"


@given(st.lists(st.text(st.sampled_from("aeokh<>\n .#Σकिंत्ரிக்ం") | st.characters(), max_size=8), max_size=6))
def test_a_key_does_not_depend_on_the_other_words(words):
    for normalizer in (SOUND_NORMALIZER, pair_normalizer("hi-en")):
        assert normalizer.many(words) == [normalizer(word) for word in words]


def test_rules_are_learnt_where_they_join_spellings_and_not_words():
    stems = [consonant + vowel for consonant in "bdgjlmnprst" for vowel in "aiu"]
    pairs = [(stem + "ka", stem + "ca") for stem in stems]
    learnt = Normalizer(learn_rules(pairs, [("please", "pls")], ["mali", "malu"], Normalizer()))
    assert agreement(learnt, pairs) == (100, 0)
    assert learnt("pls") == learnt("please")
    assert learnt("mali") != learnt("malu")


def test_the_shipped_rules_on_the_dakshina_dev_words(data):
    lexicons = {pair: DataFolder(data).lexicon(pair, "dev") for pair in known_pairs() if pair != "en"}
    same, shared = zip(
        *(agreement(pair_normalizer(pair), words) for pair, words in lexicons.items()), strict=True
    )
    assert fmean(same) >= 80 > fmean(agreement(NAME_NORMALIZER, words)[0] for words in lexicons.values())
    assert max(shared) <= 5
