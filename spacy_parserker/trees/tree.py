"""The tree type. It is flat, so nothing here recurses on a tree's depth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

Bounds = tuple[int, int]


class _LabelledSpan(NamedTuple):
    start: int
    end: int
    label: str


class Phrase(_LabelledSpan):
    """A labelled span. It unpacks and compares as its three fields, without its function tags."""

    functions: tuple[str, ...] = ()

    def __new__(cls, start: int, end: int, label: str, functions: tuple[str, ...] = ()) -> "Phrase":
        phrase = tuple.__new__(cls, (start, end, label))
        if functions:
            phrase.functions = functions
        return phrase

    def _replace(self, **changes: Any) -> "Phrase":  # type: ignore[override]
        return Phrase(**{**self._asdict(), "functions": self.functions, **changes})


@dataclass(frozen=True)
class Tree:
    """Tokens with a tag each, and the phrases above the tags: half-open, in pre-order.

    A word that has no tag has "". ``failed`` marks what a parser wrote in place of a tree.
    """

    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    phrases: tuple[Phrase, ...]
    origin: str = field(default="", compare=False)  # Its file and line, if it was read from one.
    failed: bool = field(default=False, compare=False)


def join_functions(functions: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """The function tags of a unary chain's categories, outermost first and each once."""
    return tuple(dict.fromkeys(tag for tags in functions for tag in tags))


def in_characters(tree: Tree) -> Tree:
    """The tree over characters, in which each longer token is a phrase labelled WORD."""
    at = [0, *accumulate(map(len, tree.tokens))]
    words = (Phrase(start, end, "WORD") for start, end in pairwise(at) if end - start > 1)
    phrases = [*(x._replace(start=at[x.start], end=at[x.end]) for x in tree.phrases), *words]
    tags = (tag for token, tag in zip(tree.tokens, tree.tags, strict=True) for _ in token)
    ordered = sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))
    return Tree(tuple("".join(tree.tokens)), tuple(tags), tuple(ordered))


def find_parents(starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """For nested spans in pre-order, the index of each one's parent, or -1."""
    parents: list[int] = []
    for parent, start in enumerate(starts, -1):
        while parent >= 0 and ends[parent] <= start:
            parent = parents[parent]
        parents.append(parent)
    return parents


def list_nodes(tree: Tree) -> tuple[list[Phrase], list[int]]:
    """The phrases and the tokens in pre-order, and the parent of each. A token has no label."""
    leaves = (Phrase(i, i + 1, "") for i in range(len(tree.tokens)))
    nodes = sorted([*tree.phrases, *leaves], key=lambda node: (node.start, -node.end))
    return nodes, find_parents([node.start for node in nodes], [node.end for node in nodes])
