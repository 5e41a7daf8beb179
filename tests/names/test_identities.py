import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import Entity
from mlner.names.batch_cache import BatchCache
from mlner.names.identities import _identify


def entity(text, label="PER"):
    return Entity(text, label, 0, len(text))


@pytest.mark.parametrize(
    ("name", "label", "texts"),
    [
        ("Narendra Modi", "PER", "मोदीजी|#NarendraModi|modiii|PM Modi ji|மோடிக்கு|ಮೋದಿಯವರು|నరేంద్ర మోదీ"),
        ("Mohanlal", "PER", "Lalettante|ലാലേട്ടന്റെ|Mohan Lal|മോഹന്‍ലാല്‍"),
        ("Chennai", "LOC", "Chennaila|சென்னையில்|#chennai|Chennai city"),
        ("Indian National Congress", "ORG", "कांग्रेस|काँग्रेसच्या|காங்கிரஸுக்கு"),
        ("Bharatiya Janata Party", "ORG", "B.J.P.|bjpku|भाजपा|बीजेपी|பி.ஜே.பி|BJPவின்|BJPPP"),
        ("Jammu and Kashmir", "LOC", "#JammuAndKashmir|Jammu & Kashmir"),
        ("Karnataka", "LOC", "ಕರ್ನಾಟಕದಲ್ಲಿರುವವರು|#Karnataka2023|கர்நாடகாவிற்குள்ளே"),
        ("MS Dhoni", "PER", "Thala Dhoni|எம்.எஸ்.தோனி|#MSDhoni"),
    ],
)
def test_a_known_entity_has_one_name_and_key(name, label, texts):
    found = {text: (entity(text, label).name, entity(text, label).key) for text in texts.split("|")}
    assert found == dict.fromkeys(found, (name, name))


@pytest.mark.parametrize(
    ("text", "label", "name", "plain"),
    [
        ("#Zorvanpur", "LOC", "Zorvanpur", "zorvanpur"),
        ("Zorvanpurla", "LOC", "Zorvanpur", "ज़ोरवनपुर"),
        ("கொடுவளூரில்", "LOC", "கொடுவளூர்", "Koduvalur"),
        ("വെള്ളിമാനത്തിൽ", "LOC", "വെള്ളിമാനം", "Vellimanam"),
        ("Velumaranukku", "PER", "Velumaran", "வேலுமாறன்"),
        ("रमेशजी", "PER", "रमेश", "Ramesh"),
        ("ராகுல்", "PER", "ராகுல்", "Rahul"),
        ("क्यूआरएक्स", "ORG", "क्यूआरएक्स", "QRX"),
    ],
)
def test_an_unknown_name_keeps_its_spelling_and_joins_its_variants(text, label, name, plain):
    assert (entity(text, label).name, entity(text, label).key) == (name, entity(plain, label).key)


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("ORG", "UPSC|UPPSC|MPSC|MPPSC|SC|SSC|NC|NCC|IIT|IIIT|NEET|NIT|CAA|CA|RRR|RR|QPSC|QPPSC|BEL|BHEL"),
        ("ORG", "upsc|uppsc|qpsc|qppsc|sc|ssc|बीएसपी|पीएसपी"),
        ("PER", "Modi|Moti|Nirav Modi|Dhoni|Tony|Rahul|Rahul Gandhi|Gandhi|Kamal|Kamala|Vijay|Vijaya"),
        ("LOC", "Kanpur|Kannur|Madurai|Mathura|Raipur|Rampur"),
        (
            "ORG",
            "IIT Zorvan|IIIT Zorvan|iit hyderabad|iiit hyderabad|SSC Zorvan|SC Zorvan|NIT Trichy|NID Trichy",
        ),
        ("EVENT", "World War I|World War II|World War III"),
        ("WORK", "KGF|KGF 2|2.0|20"),
    ],
)
def test_different_entities_stay_apart(label, texts):
    by_key = {entity(text, label).key: text for text in texts.split("|")}
    assert list(by_key.values()) == texts.split("|")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Rahul aaya", "Rahul"),
        ("Rahul Gandhi aaye, Rahul", "Rahul Gandhi"),
        ("Rahul Zorvekar aaye, राहुल", "Rahul Zorvekar"),
        ("Rahul Gandhi aur Rahul Zorvekar, Rahul", "Rahul"),
        ("Congress ke Rahul", "Rahul Gandhi"),
        ("Congress aur Kohli aur Rahul", "Rahul"),
    ],
)
def test_a_bare_name_stays_itself_unless_its_post_settles_it(list_tagger, text, name):
    people = dict.fromkeys(["Rahul", "राहुल", "Rahul Gandhi", "Rahul Zorvekar", "Kohli"], "PER")
    assert list_tagger({**people, "Congress": "ORG"}).predict(text).entities[-1].name == name


MENTIONS = st.tuples(
    st.text("aeikmorsuMP #.<>\n२2मोदीजி்ல\u200d\ud83d🙏", min_size=1, max_size=12),
    st.sampled_from(["PER", "LOC", "MONEY", "DISH"]),
)


@given(st.lists(MENTIONS, max_size=8))
def test_any_mention_has_an_identity_that_does_not_depend_on_its_batch(mentions):
    identities = _identify(mentions)
    assert identities == [_identify([mention])[0] for mention in mentions]
    assert all(
        name and key for (text, _), (name, key) in zip(mentions, identities, strict=True) if text.strip()
    )


def test_the_cache_is_bounded():
    cache = BatchCache(lambda items: map(str, items), capacity=10)
    assert [cache([number, 1]) for number in range(100)] == [[str(number), "1"] for number in range(100)]
    assert len(cache._results) <= 10
