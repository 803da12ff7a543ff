"""The tree type. It is flat, so nothing here recurses on a tree's depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Phrase(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Tree:
    """Tokens with a tag each, and the phrases above the tags: half-open, in pre-order."""

    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    phrases: tuple[Phrase, ...]


def find_parents(starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """For nested spans in pre-order, the index of each one's parent, or -1."""
    parents, path = [], [-1]
    for index, start in enumerate(starts):
        while path[-1] >= 0 and ends[path[-1]] <= start:
            path.pop()
        parents.append(path[-1])
        path.append(index)
    return parents
