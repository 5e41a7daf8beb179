import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlner.model.word_cache import WordCache
from mlner_preprocessing import split_words


def as_numbers(words):
    return np.array([[float(word)] for word in words], dtype=np.float32)


@given(st.lists(st.lists(st.integers(0, 40), max_size=30), max_size=12))
def test_a_full_cache_gives_the_same_vectors(batches):
    cache = WordCache(as_numbers, width=1, capacity=8)
    for numbers in batches:
        assert cache.vectors([list(map(str, numbers))]).ravel().tolist() == numbers


def test_a_common_word_outlasts_any_number_of_rare_ones():
    computed = []
    cache = WordCache(lambda words: computed.extend(words) or as_numbers(words), width=1, capacity=4)
    for words in [["0", "0"], ["0"], *([str(number)] for number in range(1, 50)), ["0"]]:
        cache.vectors([words])
    assert computed.count("0") == 1


def test_a_million_different_hashtags_leave_memory_flat():
    cache = WordCache(lambda words: np.zeros((len(words), 1)), width=1, capacity=4096)
    for start in range(0, 1_000_000, 2000):
        if start == 900_000:
            tracemalloc.start()
        cache.vectors([split_words(" ".join(f"#tag{number}" for number in range(start, start + 2000)))])
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 3_000_000


def test_an_interrupted_batch_leaves_no_word_without_its_vector():
    cache = WordCache(as_numbers, width=1, capacity=8)
    with pytest.raises(ValueError, match="float"):
        cache.vectors([["1", "x"]])
    assert cache.vectors([["2", "1"]]).ravel().tolist() == [2, 1]


def test_a_long_word_is_not_kept():
    computed = []
    cache = WordCache(lambda words: computed.extend(words) or as_numbers(words), width=1, capacity=8)
    for _ in range(2):
        assert cache.vectors([["0" * 99 + "7", "3"]]).ravel().tolist() == [7, 3]
    assert [len(word) for word in computed] == [100, 1, 100]
