import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner import Entity
from mlner.counting.counts import EntityCounter


def counter_of(*texts, **options):
    counter = EntityCounter(**options)
    for text in texts:
        counter.add([Entity(text, "PER", 0, len(text))])
    return counter


def spellings(counter):
    return [dict(name.spellings) for name in counter.rows()]


def test_spellings_scripts_and_hashtags_are_joined():
    counter = counter_of("#Modi", "Modi", "modiii", "मोदी", "Modi", "Moti", "Virat  Kohli", "#ViratKohli")
    assert [(name.name, name.mentions) for name in counter.rows()] == [
        ("Narendra Modi", 5),
        ("Virat Kohli", 2),
        ("Moti", 1),
    ]


def test_numbers_keep_their_points():
    assert spellings(counter_of("2.5", "25")) == [{"2.5": 1}, {"25": 1}]


def test_an_entity_has_one_row_whatever_its_labels(posts):
    counter = EntityCounter()
    for post in posts(
        "[Swiggy PRODUCT] ya [swiggy PRODUCT]", "[#Swiggy ORG]", "[Zorvo LOC]", "[Zorvo PER] [zorvo PER]"
    ):
        counter.add(post.entities)
    assert [(row.name, row.label, row.mentions, row.posts) for row in counter.rows()] == [
        ("Swiggy", "ORG", 3, 2),
        ("Zorvo", "PER", 3, 2),
    ]


@given(st.lists(st.integers(0, 30).map(str) | st.just("Goa"), max_size=200))
def test_a_full_counter_stays_within_its_stated_error(texts):
    counter = counter_of(*texts, max_counts=8)
    counts = {text: count for name in counter.rows() for text, count in name.spellings.items()}
    assert len(counts) <= 8
    assert all(0 <= texts.count(text) - counts.get(text, 0) <= counter.undercount for text in texts)


def test_a_chart_writes_names_in_letters_that_its_font_has():
    pytest.importorskip("matplotlib")
    from mlner.counting.chart import draw_counts

    (axes,) = draw_counts(counter_of("मोदी", "मोदी", "Modi", "ஜொர்வோ").rows(), [], None, None).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Narendra Modi", "Jorvo"]
    assert [bar.get_width() for bar in axes.patches] == [3, 1]
