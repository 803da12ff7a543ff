"""One lock for loading and running models, which also makes forked workers safe."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_lock = threading.RLock()
_forked = False


@contextmanager
def exclusive() -> Iterator[None]:
    """Torch already uses every core, so threads lose nothing by taking turns."""
    if _forked:
        # OpenMP's threads do not survive a fork, and a worker would wait for them for ever.
        torch.set_num_threads(1)
    with _lock:
        yield


def _after_fork() -> None:
    global _lock, _forked
    _lock, _forked = threading.RLock(), True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
