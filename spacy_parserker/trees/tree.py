"""The tree type. It is flat, so nothing here recurses on a tree's depth."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

Bounds = tuple[int, int]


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
    origin: str = field(default="", compare=False)  # Its file and line, if it was read from one.


def in_characters(tree: Tree) -> Tree:
    """Each character is a token, and each longer token is a phrase labelled WORD."""
    at = [0, *accumulate(map(len, tree.tokens))]
    words = (Phrase(start, end, "WORD") for start, end in pairwise(at) if end - start > 1)
    phrases = [*(Phrase(at[start], at[end], label) for start, end, label in tree.phrases), *words]
    tags = (tag for token, tag in zip(tree.tokens, tree.tags, strict=True) for _ in token)
    ordered = sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))
    return Tree(tuple("".join(tree.tokens)), tuple(tags), tuple(ordered))


def find_parents(starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """For nested spans in pre-order, the index of each one's parent, or -1."""
    parents, path = [], [-1]
    for index, start in enumerate(starts):
        while path[-1] >= 0 and ends[path[-1]] <= start:
            path.pop()
        parents.append(path[-1])
        path.append(index)
    return parents
