import unicodedata

import regex
from hypothesis import given
from hypothesis import strategies as st

from mlner_preprocessing import split_words, unicode_form


@given(st.lists(st.text("aकி\u0301\u0323\u093c\u094d\uff9e", max_size=30)).map(" ".join))
def test_text_without_a_long_run_of_marks_is_normalised_as_usual(text):
    for form in ("NFC", "NFKC"):
        assert unicode_form(form, text) == unicodedata.normalize(form, text)


def test_marks_are_sorted_only_thirty_at_a_time():
    runs = unicode_form("NFKC", "\uff9e\u0301\u0323" * 100).split("\u034f")
    assert list(map(len, runs)) == [30] * 10


@given(st.text("🇮🇳😀\u200d\ufe0f🏽", max_size=12))
def test_flags_are_split_as_graphemes(text):
    assert split_words(f"🇮{text}") == regex.findall(r"\X", f"🇮{text}")
