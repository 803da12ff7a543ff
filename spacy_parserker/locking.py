"""A lock for a model, which survives pickling and makes forked workers safe."""

import os
import threading
from typing import Any
from weakref import WeakSet

import torch

_locks: WeakSet["ModelLock"] = WeakSet()
_forked = False


class ModelLock:
    """A lock by which threads take turns in a model. They lose nothing: torch uses every core."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        _locks.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelLock, ()

    def __enter__(self) -> None:
        if _forked:
            # OpenMP's threads do not survive a fork, and a worker would wait for them for ever.
            torch.set_num_threads(1)
        self._lock.acquire()

    def __exit__(self, *error: object) -> None:
        self._lock.release()


def _release_after_fork() -> None:
    global _forked
    _forked = True
    for lock in _locks:
        lock._lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_release_after_fork)
