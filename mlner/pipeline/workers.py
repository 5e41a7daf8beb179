"""Tagging batches in order, in worker processes.

Each worker has its own pair of pipes and one batch at a time. So no thread or lock is shared, and
when either side dies the other reads an end of file, where a process pool can wait for ever.
"""

import os
import pickle
import subprocess
import sys
from collections import deque
from contextlib import ExitStack, closing, suppress
from typing import IO, Any, cast

from mlner.document import Document, Entity
from mlner.errors import MlnerError
from mlner.pipeline.batching import Batches
from mlner.pipeline.garbage import collector_paused
from mlner.pipeline.steps import Options

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def tag_in_workers(source: str, batches: Batches, options: Options, count: int) -> Batches:
    with closing(batches), ExitStack() as running:
        # In turn, so the next worker to get a batch is always the one with the oldest.
        workers = deque(running.enter_context(closing(_Worker())) for _ in range(count))
        for worker in workers:
            worker.send((source, options))

        def outstanding() -> Batches:
            yield from filter(None, (worker.swap([]) for worker in workers))

        while True:
            try:
                batch = next(batches, None)
            except Exception:
                yield from outstanding()
                raise
            if batch:
                finished = workers[0].swap(batch)
                workers.rotate(-1)
                if finished:
                    yield finished
            else:
                # The source has ended or is quiet, so no answer may wait for more posts.
                yield from outstanding()
            if batch is None:
                return


class _Worker:
    def __init__(self) -> None:
        # Not `multiprocessing`, which would run the caller's script again in each worker.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "mlner.pipeline.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C goes to the parent alone, which then ends its workers.
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._batch: list[Document] = []

    def send(self, request: object) -> None:
        # A dead worker is reported by `swap`, in its turn, after the results that came before.
        with suppress(OSError):
            pickle.dump(request, self._requests)
            self._requests.flush()

    @collector_paused()
    def swap(self, batch: list[Document]) -> list[Document]:
        """The results of the batch in hand. The worker gets the next one before they become Documents."""
        request = [(post.text, post.tokens) for post in batch]
        finished, self._batch = self._batch, batch
        answer = self._receive() if finished else []
        if request:
            self.send(request)
        results = zip(finished, answer, strict=True)
        return [post.tagged([Entity(*values) for values in found], pair) for post, (pair, found) in results]

    def _receive(self) -> Any:
        try:
            answer = pickle.load(self._answers)
        except (EOFError, pickle.UnpicklingError):
            self.close()
            raise MlnerError(
                f"A worker process ended with status {self._process.returncode}. "
                "If memory ran out, use fewer workers."
            ) from None
        if isinstance(answer, MlnerError):
            raise answer
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._requests.close()
