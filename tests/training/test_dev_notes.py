from itertools import product

from mlner.training.dev_notes import dev_notes
from mlner.training.examples import examples_from

WORDS = ["".join(letters) for letters in product("abcdefgh", repeat=2)]


def test_a_small_or_familiar_dev_set_is_noted(posts):
    def examples(pattern, words=WORDS):
        return examples_from(posts(*(pattern.format(word) for word in words)))

    train = examples("[x{0} DISH] khaya {0}")
    assert dev_notes(train, examples("[y{0} DISH] banaya {0}")) == []
    (small,) = dev_notes(train, examples("[y{0} DISH] banaya {0}", WORDS[:15]))
    assert "it has 15 entities" in small
    (same_sentences,) = dev_notes(train, examples("[y{0} DISH] khaya {0}!"))
    assert "100% of its sentences" in same_sentences
    (same_names,) = dev_notes(train, examples("[X{0} DISH] banaya {0}"))
    assert "100% of its names" in same_names
