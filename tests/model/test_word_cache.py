import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mlner.model.word_cache import WordCache
from mlner_preprocessing import split_words, splitter


def as_numbers(words):
    return np.array([[float(word)] for word in words], dtype=np.float32)


@given(st.lists(st.lists(st.integers(0, 40), max_size=30), max_size=12))
def test_a_full_cache_gives_the_same_vectors(batches):
    cache = WordCache(as_numbers, width=1, capacity=8)
    for numbers in batches:
        assert cache.vectors([list(map(str, numbers))]).ravel().tolist() == numbers
        assert len(cache) <= 8


def test_long_words_do_not_pile_up():
    cache = WordCache(as_numbers, width=1, capacity=100)
    for number in range(50):
        cache.vectors([["0" * 2000 + str(number)]])
    assert len(cache) <= 3


def test_a_million_different_hashtags_leave_every_cache_bounded():
    cache = WordCache(lambda words: np.zeros((len(words), 1)), width=1, capacity=4096)
    for start in range(0, 1_000_000, 2000):
        cache.vectors([split_words(" ".join(f"#tag{number}" for number in range(start, start + 2000)))])
    assert len(cache) <= 4096
    assert len(splitter._split_known.__self__) <= splitter._MOST_CACHED
