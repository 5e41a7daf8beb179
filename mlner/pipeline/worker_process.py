"""A worker process, as `workers` starts it."""

import os
import pickle
import signal
import sys
from contextlib import suppress
from typing import Any

from mlner.document import Document
from mlner.errors import MlnerError
from mlner.pipeline.loading import load


def serve() -> None:
    """A worker's whole life: answer batches until the parent closes the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not land among the answers.
    os.dup2(2, 1)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), answers:
        source, options = pickle.load(sys.stdin.buffer)
        tagger = None
        while True:
            posts = [Document(text, tokens=tokens) for text, tokens in pickle.load(sys.stdin.buffer)]
            answer: Any
            try:
                tagger = tagger or load(source)
                answer = [
                    (
                        post.language,
                        [(e.text, e.label, e.start, e.end, e.score, e.identity) for e in post.entities],
                    )
                    for post in tagger.predict_batch(posts, options)
                ]
            except MlnerError as error:
                answer = error
            pickle.dump(answer, answers)
            answers.flush()


if __name__ == "__main__":
    serve()
