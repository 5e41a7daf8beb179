import subprocess

import pytest

import mlner
from mlner import MlnerError
from mlner.pipeline import workers

POSTS = ["kal Virat Kohli Mumbai mein tha", "", "Vijay padam Chennai la semma", "बारिश \ud83d दिल्ली में"]


def test_workers_give_the_same_results_in_order_and_then_the_error(small_batches):
    records = [{"id": number, "text": text, "n": number} for number, text in enumerate(POSTS * 5)]

    def posts():
        yield from records
        raise ConnectionError

    found = []
    with pytest.raises(ConnectionError):
        found.extend(mlner.predict(posts(), workers=2, names={"padam": "WORK"}, live=False))
    assert found == list(mlner.predict(records, names={"padam": "WORK"}))


def test_a_dead_worker_is_an_error_and_none_is_left(small_batches, monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(workers.subprocess, "Popen", Watched)
    results = mlner.predict(POSTS * 20, workers=2)
    next(results)
    started[1].kill()
    with pytest.raises(MlnerError, match="worker process ended"):
        list(results)
    assert all(process.poll() is not None for process in started)
