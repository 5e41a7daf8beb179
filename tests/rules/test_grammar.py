import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import Document, InputError
from mlner.pairs import known_pairs
from mlner.pipeline.tagger import Tagged, Tagger
from mlner.rules import words as rule_words
from mlner.tags import ScoredSpan


class Fixed(Tagger):
    """Finds the given spans in every post, and says that it is in `routed_to`."""

    def __init__(self, language, spans=(), routed_to=None):
        self.labels = ["PER"]
        self.language, self.spans, self.routed_to = (
            language,
            [ScoredSpan(*s) for s in spans],
            routed_to or language,
        )

    def find_spans(self, sentences):
        return Tagged([self.routed_to] * len(sentences), [self.spans] * len(sentences))


def found(text, language="hi-en", tagger=None, **options):
    document = (tagger or Fixed(language)).predict(text, rules=True, **options)
    return [(entity.text, entity.label) for entity in document.entities]


WHOLE = {
    "en": {
        "MONEY": "₹500|Rs.1,50,000|Rs. 20|rs500|500rs|500 rs|$2.5 million|₹2L|500/-|Rs 500/-"
        "|ten rupees|₹5-6 cr",
        "DATE": "15 Aug|15aug|15th of August, 2024|Aug 15,2024|15/08/2024|8/15/24|2024-08-15|15.08.2024"
        "|15-Aug-24|May 5|5 May|5th may|may 2024|Sat, 15 Aug|Monday|December|1947|2019-20|Aug '24",
        "TIME": "10:30pm|10.30 PM|5 a.m.|18:45|5 o'clock|7pm IST|5-6pm",
        "NUMBER": "2 lakh|2lakh|1,50,000|3.5|50k|45%|twenty-five|2000|21st|10/10|45/13/2024|2-3 crores",
    },
    "hi-en": {
        "MONEY": "do sau rupaye|sau rupaye|५०० रुपये|₹५००|रु. २००|2 lakh 50 hazaar rupaye|डेढ़ लाख रुपए",
        "DATE": "१५ अगस्त २०२४|१५/०८/२०२४|somvar|5 tarikh|5 मई",
        "TIME": "5 baje|5baje|do baje|subah saade 6 baje|शाम ५ बजे|१०:३०",
        "NUMBER": "do lakh|sava lakh|२ लाख|5 ह\u095bार|5 हज\u093cार|पचास",
    },
    "ta-en": {
        "MONEY": "500 roobaiku|500rsku|௫௦௦ ரூபாய்|ரூ.200|2 லட்சம் ரூபாய்க்கு",
        "DATE": "ஆகஸ்ட் 15ஆம் தேதி|15 ஆம் தேதி|2024la|2024ல்|ஏப்ரலில்|15 aam thethi",
        "TIME": "5 manikku|5manikku|anju maniku|காலை 10 மணிக்கு|10:30ku|5pmku",
        "NUMBER": "2 கோடி|2 லட்சத்துக்கு|rendu latchathuku|500ku",
    },
    "te-en": {
        "MONEY": "500 rupayalaki|౫౦౦ రూపాయలు|రూ.2 కోట్లు",
        "DATE": "ఆగస్టు 15న|15వ తేదీన|జూన్\u200cలో|2024lo",
        "TIME": "5 gantalaki|సాయంత్రం ౫ గంటలకు",
        "NUMBER": "2 lakshalu|రెండు లక్షలు",
    },
    "kn-en": {
        "MONEY": "500 rupayige|೫೦೦ ರೂಪಾಯಿ|2 ಲಕ್ಷ ರೂ",
        "DATE": "ಆಗಸ್ಟ್ ೧೫ರಂದು|2024ralli|ಸೋಮವಾರ",
        "TIME": "5 gantege|ಸಂಜೆ ೫ ಗಂಟೆಗೆ",
        "NUMBER": "eradu saavira|೨ ಲಕ್ಷಕ್ಕೆ",
    },
    "ml-en": {
        "MONEY": "500 roopakku|൫൦൦ രൂപ|2 കോടി രൂപയുടെ|9 ലക്ഷം രൂപയോ",
        "DATE": "ഓഗസ്റ്റ് 15ന്|2024ൽ|ഡിസംബര്\u200d 25|ജൂണിൽ",
        "TIME": "5 manikku|രാവിലെ 10 മണിക്ക്",
        "NUMBER": "randu laksham|2 ലക്ഷത്തിന്",
    },
}
CASES = [
    (language, text, label)
    for language, labels in WHOLE.items()
    for label, texts in labels.items()
    for text in texts.split("|")
]


@pytest.mark.parametrize(("language", "text", "label"), CASES)
def test_an_expression_is_one_entity(language, text, label):
    for pair in [language, *known_pairs()] if language == "en" else [language]:
        assert found(f"ok {text} bro", pair) == [(text, label)]


@pytest.mark.parametrize("routed_to", known_pairs())
def test_a_post_routed_to_the_wrong_pair_keeps_its_expressions(routed_to):
    auto = Fixed("auto", routed_to=routed_to)
    for _, text, label in CASES:
        if text != "पचास":
            assert found(text, tagger=auto) == [(text, label)]


def test_a_named_language_has_only_its_own_words():
    assert found("5 baje", "ta-en") == found("5 baje", "bn-en") == [("5", "NUMBER")]


@pytest.mark.parametrize(
    "text",
    [
        "paani de do yaar, de do paise",
        "the birds and the bees",
        "ek baat bolo, teen patti band karo",
        "you may go, May I come",
        "he sat in the sun and they march on",
        "I am the one, PM bhi",
        "lakh koshish karo, paise nahi hain",
        "we do lakhs of things",
        "gr8 4ever 5G mp3 covid-19 1️⃣",
        "https://example.com/15/08/2024 @ravi500 @5pm #15Aug #2024 ravi_99 99@example.com",
    ],
)
def test_false_friends_and_addresses_are_left_alone(text):
    assert found(text) == found(text, tagger=Fixed("auto", routed_to="ml-en")) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("these 2 may fail", [("2", "NUMBER")]),
        ("15 may ko aana", [("15 may", "DATE")]),
        ("de do 500 rupaye", [("500 rupaye", "MONEY")]),
        ("2 ₹500 notes", [("2", "NUMBER"), ("₹500", "MONEY")]),
        ("2019 Rs. 500", [("2019", "DATE"), ("Rs. 500", "MONEY")]),
        ("500 rs 2 din ke", [("500 rs", "MONEY"), ("2", "NUMBER")]),
        ("15 Aug 2000 rupaye", [("15 Aug", "DATE"), ("2000 rupaye", "MONEY")]),
        ("15 Aug 5 baje", [("15 Aug", "DATE"), ("5 baje", "TIME")]),
        ("2 lakh 5 lakh", [("2 lakh", "NUMBER"), ("5 lakh", "NUMBER")]),
        ("500 k liye", [("500", "NUMBER")]),
        ("45 Aug", [("45", "NUMBER")]),
        ("99 baje", [("99", "NUMBER")]),
        ("15\nAug", [("15", "NUMBER")]),
    ],
)
def test_neighbours_are_told_apart(text, expected):
    assert found(text) == expected


def test_a_duration_is_not_a_time():
    assert found("2 mani neram aachu", "ta-en") == [("2", "NUMBER")]


def test_the_model_and_the_name_list_come_first():
    tagger = Fixed("hi-en", [(0, 2, "WORK", 0.9)])
    assert found("KGF 2 aur IPL 2018 5 baje", tagger=tagger, names={"IPL 2018": "EVENT"}) == [
        ("KGF 2", "WORK"),
        ("IPL 2018", "EVENT"),
        ("5 baje", "TIME"),
    ]


def test_rules_are_off_by_default():
    assert Fixed("hi-en").predict("5 baje").entities == []


def test_a_corpus_keeps_its_own_tokens():
    post = Document.from_tokens(["15/08/2024", "ko", "Rs.500", "do"])
    assert Fixed("hi-en").predict(post, rules=True).tags() == ["B-DATE", "O", "B-MONEY", "O"]


@pytest.mark.parametrize(
    ("lists", "message"), [({"clocks": ["ta"]}, "clocks"), ({"clock": "ta"}, "not a list")]
)
def test_a_mistake_in_the_word_lists_is_named(monkeypatch, lists, message):
    monkeypatch.setattr(rule_words, "pair_settings", lambda pair: {"rules": lists})
    with pytest.raises(InputError, match=message):
        found("5 ta", "mistaken-en")


@pytest.mark.parametrize("unit", ["1", "11,", "1/", "1.", "2 lakh ", "p."])
def test_a_long_post_takes_no_runaway_time(unit):
    started = time.process_time()
    assert found(unit * 1000 + " ok 5 baje")[-1] == ("5 baje", "TIME")
    assert time.process_time() - started < 3


PARTS = [
    "15",
    "2024",
    "५",
    "10:30",
    "lakh",
    "Aug",
    "may",
    "baje",
    "Rs",
    "pm",
    "ku",
    *"₹p./-,'#@½\u200c\ud83d   \n",
]


@given(st.lists(st.sampled_from(PARTS) | st.integers(0, 0xFFFF).map(chr), max_size=25).map("".join))
def test_entities_are_whole_tokens_in_order_and_spare_the_models(text):
    tagger = Fixed("auto", [(0, 1, "PER", 0.5)], routed_to="hi-en")
    document = tagger.predict(f"Ravi {text}", rules=True)
    assert document.entities[0].text == "Ravi"
    assert len(document.spans()) == len(document.entities)
    assert all(document.text[entity.start : entity.end] == entity.text for entity in document.entities)
    assert all(one.end <= other.start for one, other in pairwise(document.entities))


@given(st.dates(), st.sampled_from([0x30, 0x966, 0xBE6, 0xC66, 0xCE6, 0xD66]))
def test_any_date_is_found_in_any_digits(date, zero):
    text = f"{date.day}/{date.month}/{1900 + date.year % 200}".translate(
        {0x30 + n: zero + n for n in range(10)}
    )
    assert found(f"on {text}.") == [(text, "DATE")]


@given(
    st.lists(st.sampled_from([*PARTS, "a", "m", "o", "clock", "per", "cent", "yaar "]), max_size=25).map(
        "".join
    )
)
def test_reading_only_around_likely_tokens_finds_what_reading_all_does(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mlner.rules.grammar.tokens_with", lambda forms, tokens: list(range(len(tokens))))
        expected = found(text)
    assert found(text) == expected
