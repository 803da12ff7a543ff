"""Batches of like sizes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batch_by_size(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Batches, smallest first, each within the budget when padded to its largest item.

    An item that is over the budget by itself is a batch of one.
    """
    batch: list[T] = []
    for item in sorted(items, key=size):
        if batch and (len(batch) + 1) * size(item) > budget:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
