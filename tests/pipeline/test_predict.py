import gc
import itertools
import sqlite3
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlner
from mlner import DataWarning, Document, InputError
from mlner.pipeline import batching


def reader_threads():
    return [thread for thread in threading.enumerate() if thread.name == "mlner-reader"]


def test_empty_and_missing_posts_keep_their_positions(tagger):
    posts = mlner.predict(["Pune", "", "  ", None, float("nan")], model=tagger)
    assert [(post.text, len(post.entities)) for post in posts] == [
        ("Pune", 1), ("", 0), ("  ", 0), ("", 0), ("", 0),
    ]  # fmt: skip


def test_a_tweet_gives_a_document_and_a_page_gives_many(tagger):
    tweet = {"id": 1712345678901234567, "text": "J&amp;K mein Omar", "lang": "hi"}
    post = mlner.predict(tweet, model=tagger)
    assert (post.id, post.text, post.fields) == ("1712345678901234567", "J&K mein Omar", {"lang": "hi"})
    assert (post.entities[-1].start, post.entities[-1].end) == (9, 13)
    assert tweet["text"] == "J&amp;K mein Omar"
    assert mlner.predict({"data": tweet}, model=tagger) == post
    assert list(mlner.predict({"data": [tweet]}, model=tagger)) == [post]


def test_notices_are_counted_in_one_warning(tagger):
    with pytest.warns(DataWarning, match="2 API notices"):
        posts = list(mlner.predict([{"limit": {"track": 4}}, "Pune", {"delete": {}}], model=tagger))
    assert [post.text for post in posts] == ["Pune"]


def test_a_bad_post_is_raised_in_its_turn_or_handed_over(tagger):
    posts = ["Pune", {"words": "x"}, 7, "Goa"]
    results = mlner.predict(posts, model=tagger)
    assert next(results).text == "Pune"
    with pytest.raises(InputError, match=r"Post 2: no 'text' among its fields \(words\)"):
        next(results)
    errors = []
    assert [post.text for post in mlner.predict(posts, model=tagger, on_error=errors.append)] == [
        "Pune",
        "Goa",
    ]
    assert len(errors) == 2


@pytest.mark.parametrize("posts", [None, b"Pune", type("Frame", (list,), {"columns": []})()])
def test_what_is_not_posts_is_refused_at_once(tagger, posts):
    with pytest.raises(InputError, match=r"[Pp]ass"):
        mlner.predict(posts, model=tagger)


def test_a_quiet_generator_is_answered_before_its_next_post(tagger):
    answered = threading.Event()

    def posts():
        yield from ["Pune", "Goa"]
        assert answered.wait(30)
        yield "Agra"

    results = mlner.predict(posts(), model=tagger)
    assert [next(results).text, next(results).text] == ["Pune", "Goa"]
    answered.set()
    assert [post.text for post in results] == ["Agra"]


@pytest.mark.parametrize("live", [True, False])
def test_an_error_in_the_generator_comes_after_its_posts(tagger, live):
    def posts():
        yield from ["Pune", "Goa"]
        raise ConnectionError("lost")

    seen = []
    with pytest.raises(ConnectionError, match="lost"):
        seen.extend(post.text for post in mlner.predict(posts(), model=tagger, live=live))
    assert seen == ["Pune", "Goa"]


def test_a_sqlite_cursor_is_told_what_to_pass(tagger):
    database = sqlite3.connect(":memory:")
    query = "select 'Pune' union all select 'Goa'"
    with pytest.raises(sqlite3.ProgrammingError, match="live=False"):
        list(mlner.predict((text for (text,) in database.execute(query)), model=tagger))
    posts = mlner.predict((text for (text,) in database.execute(query)), model=tagger, live=False)
    assert [post.text for post in posts] == ["Pune", "Goa"]


def test_a_list_needs_no_thread_and_an_abandoned_stream_leaves_none(tagger, small_batches):
    results = mlner.predict(["Pune"] * 20, model=tagger)
    before = reader_threads()
    next(results)
    assert set(reader_threads()) <= set(before)
    numbers = itertools.count()
    results = mlner.predict(map(str, numbers), model=tagger)
    next(results)
    (thread,) = set(reader_threads()) - set(before)
    del results
    thread.join(30)
    assert not thread.is_alive()
    assert next(numbers) <= 7


@given(st.lists(st.integers(0, 400_000), max_size=12), st.booleans())
def test_batches_keep_order_and_are_bounded_by_characters(lengths, live):
    posts = [Document("a" * length, id=str(number)) for number, length in enumerate(lengths)]
    batches = list(batching.batches(posts, live=live))
    assert [post.id for batch in batches for post in batch] == [post.id for post in posts]
    assert all(
        sum(len(post.text) for post in batch[:-1]) < batching.MAX_BATCH_CHARACTERS for batch in batches
    )


@pytest.mark.parametrize("live", [True, False])
def test_posts_near_the_size_limit_do_not_share_a_batch(live):
    found = batching.batches([Document("a" * 200_000)] * 3, live=live)
    assert [len(batch) for batch in found if batch] == [1, 1, 1]


@pytest.mark.parametrize("enabled", [True, False])
def test_the_garbage_collector_is_left_as_it_was(enabled):
    (gc.enable if enabled else gc.disable)()
    try:
        mlner.predict("kal Pune")
        assert gc.isenabled() == enabled
    finally:
        gc.enable()
