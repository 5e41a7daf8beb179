import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import mlner
from mlner.model.network.features import Featurizer

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")


@pytest.mark.parametrize("work", ["predict", "tag_tokens", "load"])
def test_a_child_that_was_forked_while_another_thread_worked_can_tag(work, stored_model, monkeypatch):
    tagger = mlner.load(stored_model("network-1"))
    other_folder = stored_model("network-1")
    expected = tagger.predict("kal Virat Kohli Mumbai mein tha")
    inside = threading.Event()

    def slowly(method):
        def slow(*arguments):
            if not inside.is_set():
                inside.set()
                time.sleep(0.2)
            return method(*arguments)

        return slow

    # Both run with a lock held.
    monkeypatch.setattr(Featurizer, "__call__", slowly(Featurizer.__call__))
    monkeypatch.setattr(Featurizer, "__init__", slowly(Featurizer.__init__))
    tasks = {
        "predict": lambda: tagger.predict("naya shabd"),
        "tag_tokens": lambda: tagger.tag_tokens([["naya", "shabd"]]),
        "load": lambda: mlner.load(other_folder),
    }
    thread = threading.Thread(target=tasks[work])
    thread.start()
    assert inside.wait(30)
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.alarm(30)
            status = int(mlner.predict(expected.text, model=tagger.source) != expected)
        finally:
            os._exit(status)
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
    assert tagger.predict(expected.text) == expected


FIRST_USE = """
import os, signal, sys, threading, time
import mlner
threading.Thread(target=lambda: eval(sys.argv[2])).start()
while "numpy" not in sys.modules:
    time.sleep(0.001)
if os.fork() == 0:
    signal.alarm(30)
    os._exit(mlner.predict("Pune", model=sys.argv[1]).text != "Pune")
sys.exit(os.wait()[1] != 0)
"""


@pytest.mark.parametrize("call", ["mlner.predict", "mlner.Entity('Goa', 'LOC', 0, 3).key"])
def test_a_fork_waits_for_the_imports_of_another_threads_first_call(stored_model, call):
    command = [sys.executable, "-W", "ignore", "-c", FIRST_USE, stored_model("network-1"), call]
    run = subprocess.run(command, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
