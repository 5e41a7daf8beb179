"""A fork waits until no other thread is loading or tagging.

The child has only the thread that forked. A lock that another thread held, in mlner, ONNX Runtime, BLAS or
an unfinished import, would stay locked there for ever.
"""

# For its own fork hook, which must be the older one, or it would take a lock that a busy thread needs.
import logging  # noqa: F401
import os
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SECONDS_BETWEEN_CHECKS = 0.001
# Held during a fork, so that no thread starts new work.
_gate = threading.RLock()
_busy_threads: set[int] = set()


def delays_fork(function: _Function) -> _Function:
    """Make a fork in another thread wait until a call of `function` has ended."""

    @wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        thread = threading.get_ident()
        if thread in _busy_threads:
            return function(*arguments, **keywords)
        try:
            with _gate:
                _busy_threads.add(thread)
            return function(*arguments, **keywords)
        finally:
            _busy_threads.discard(thread)

    return cast(_Function, guarded)


def _wait_for_other_threads() -> None:
    _gate.acquire()
    while _busy_threads - {threading.get_ident()}:
        time.sleep(_SECONDS_BETWEEN_CHECKS)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_wait_for_other_threads, after_in_parent=_gate.release, after_in_child=_gate.release
    )
