"""Sharing the processor, so that no long job keeps a person waiting."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from .refusals import Unavailable

T = TypeVar("T")
SLICE_SECONDS, SLICE_TOKENS = 0.05, 200  # How much reading, and how much parsing, fills a turn.
PATIENCE = 2  # Work in the background waits no more seconds than this for requests to end.


class Turns:
    """Threads take turns at the models and the tokenizers, in the order in which they ask."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: deque[object] = deque()
        self._requests = 0
        self.is_closed = False

    @contextmanager
    def take(self) -> Iterator[None]:
        ticket = object()
        with self._changed:
            self._queue.append(ticket)
            self._changed.wait_for(lambda: self._queue[0] is ticket)
        try:
            if self.is_closed:
                raise Unavailable("The workbench is stopping. Start it again.")
            yield
        finally:
            with self._changed:
                self._queue.popleft()
                self._changed.notify_all()

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Mark a request, for which the work in the background pauses."""
        with self._changed:
            self._requests += 1
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    def give_way(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._requests, PATIENCE)


def take_some(items: Iterator[T]) -> Iterator[T]:
    """As many of the next items as come within a turn, and at least one if any is left."""
    end = time.monotonic() + SLICE_SECONDS
    for item in items:
        yield item
        if time.monotonic() > end:
            return
