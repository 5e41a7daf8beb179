import unicodedata

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mlner_preprocessing import Kind, split_words, tokenize

POSTS = (
    st.text(st.sampled_from("aB9 #@._-/:'\n\u200c\u200d\ufe0f\u20e3\ud83dकि्।த்😀🏽🇮🇳"), max_size=40)
    | st.text()
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("aaj \u200c Kohli aaya", ["aaj", "Kohli", "aaya"]),
        ("🇮🇳 Kohli", ["🇮🇳", "Kohli"]),
        ("दिल्ली में बारिश", ["दिल्ली", "में", "बारिश"]),
        ("అమెజాన్\u200cలో", ["అమెజాన్\u200cలో"]),
        ("भारत। पटना॥", ["भारत", "।", "पटना", "॥"]),
        ("Dhoni🙏🏽🇮🇳", ["Dhoni", "🙏🏽", "🇮🇳"]),
        ("#चेन्नई", ["#चेन्नई"]),
        ("#Jiohttps://t.co/x", ["#Jio", "https://t.co/x"]),
        ("#Jiopic.twitter.com/x1", ["#Jio", "pic.twitter.com/x1"]),
        ("Modi...Rahul", ["Modi", "...", "Rahul"]),
        ("Kohli's Chennai-la", ["Kohli", "'", "s", "Chennai", "-", "la"]),
        ("B.J.P.", ["B", ".", "J", ".", "P", "."]),
        ("like#vijay", ["like", "#", "vijay"]),
        ("#Ajith#Vijay", ["#Ajith", "#", "Vijay"]),
        (
            "Amazon.in pe ₹1,499 (bit.ly/a1).",
            ["Amazon", ".", "in", "pe", "₹", "1,499", "(", "bit.ly/a1", ")", "."],
        ),
    ],
)
def test_tokens(text, words):
    assert split_words(text) == words


def test_a_token_describes_itself():
    tokens = tokenize("#IPL2018Final @ms_dhoni விஜய் 42 👍🏽 ! www.a.in Modiii")
    assert [(token.kind, token.script, token.shape) for token in tokens] == [
        (Kind.HASHTAG, "latin", "#XXddXxx"),
        (Kind.MENTION, "latin", "@xx_xx"),
        (Kind.WORD, "tamil", "nn"),
        (Kind.NUMBER, "common", "dd"),
        (Kind.EMOJI, "common", "👍🏽"),
        (Kind.PUNCTUATION, "common", "!"),
        (Kind.URL, "latin", "xx.x.xx"),
        (Kind.WORD, "latin", "Xxx"),
    ]
    assert [token.parts for token in tokens[:2]] == [("IPL", "2018", "Final"), ("ms", "dhoni")]
    assert tokens[-1].normal == "modi"


def test_two_encodings_of_a_letter_share_a_key_and_keep_their_offsets():
    first, second = tokenize("\u095bी \u091c\u093cी")
    assert first.normal == second.normal
    assert [(token.start, token.end) for token in (first, second)] == [(0, 2), (3, 6)]


@given(POSTS)
def test_offsets_are_into_the_untouched_text_and_nothing_visible_is_lost(text):
    position = 0
    left_out = ""
    for token in tokenize(text):
        assert text[token.start : token.end] == token.text
        assert token.start >= position
        left_out += text[position : token.start]
        position = token.end
    for character in left_out + text[position:]:
        assert (
            character.isspace()
            or unicodedata.category(character) in ("Cc", "Cf")
            or character in "\ufe0e\ufe0f"
        )


@pytest.mark.parametrize(
    ("section", "kind"),
    [("mentions", Kind.MENTION), ("hashtags", Kind.HASHTAG), ("hashtags_from_astral", Kind.HASHTAG)],
)
def test_agrees_with_twitter_text(data, section, kind):
    for case in yaml.safe_load((data / "twitter-text/extract.yml").read_text(encoding="utf-8"))["tests"][
        section
    ]:
        assert [token.text[1:] for token in tokenize(case["text"]) if token.kind is kind] == case["expected"]
