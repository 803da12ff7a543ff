"""A parsed sentence with all that is known of it, for drawing, exporting and indexing."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from .punctuation import is_word
from .tree import Bounds, Phrase, Tree, find_parents


class Leaf(NamedTuple):
    """A word or a punctuation mark."""

    text: str
    start: int
    tag: str


class Node(NamedTuple):
    start: int
    end: int
    label: str
    labels: tuple[str, ...]
    code: int | None
    probability: float


class Item(NamedTuple):
    """A phrase or a token, over tokens ``first`` to ``last`` (half-open).

    A word's item has both its ``node`` and its ``token``; punctuation has no node.
    """

    first: int
    last: int
    node: Node | None
    token: Leaf | None

    @property
    def chain(self) -> tuple[str, ...]:
        """Its labels in a bracketed tree, less a token's tag."""
        chain = self.node.labels if self.node else ()
        return chain if chain or self.token else ((self.node and self.node.label) or "X",)


@dataclass(frozen=True)
class Outline:
    """Offsets count the characters of the document, in which ``text`` begins at ``start``."""

    text: str
    start: int
    tokens: list[Leaf]
    nodes: list[Node]

    @cached_property
    def items(self) -> list[Item]:
        """In pre-order, under one root."""
        starts = [token.start for token in self.tokens]
        leaves = [Item(i, i + 1, None, token) for i, token in enumerate(self.tokens)]
        phrases = []
        for node in self.nodes:
            first, last = bisect_left(starts, node.start), bisect_left(starts, node.end)
            if last - first > 1 or (last > first and leaves[first].node):
                phrases.append(Item(first, last, node, None))
            elif last > first:
                leaves[first] = leaves[first]._replace(node=node)
        if leaves and not self.nodes:
            phrases = [Item(0, len(leaves), None, None)]
        return sorted(phrases + leaves, key=lambda item: (item.first, -item.last))

    @cached_property
    def parents(self) -> list[int]:
        """For each item, the index of its parent, or -1."""
        return find_parents([x.first for x in self.items], [x.last for x in self.items])

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.items]
        for child, parent in enumerate(self.parents[1:], 1):
            found[parent].append(child)
        return found

    @cached_property
    def words_before(self) -> list[int]:
        """From a position among the tokens to one among the words."""
        # The only word of "Yes." has no node of its own: the root stands for it.
        words = (bool(x.node) or is_word(x.token.text) for x in self.items if x.token)
        return [0, *accumulate(map(int, words))]

    def words(self, item: Item) -> int:
        return self.words_before[item.last] - self.words_before[item.first]

    def bounds(self, item: Item) -> Bounds:
        """In characters, with no white space at either end."""
        last = self.tokens[item.last - 1]
        return self.tokens[item.first].start, last.start + len(last.text)

    def text_of(self, item: Item) -> str:
        start, end = self.bounds(item)
        return self.text[start - self.start : end - self.start]

    def moved(self, by: int) -> "Outline":
        tokens = [token._replace(start=token.start + by) for token in self.tokens]
        nodes = [node._replace(start=node.start + by, end=node.end + by) for node in self.nodes]
        return Outline(self.text, self.start + by, tokens, nodes)

    def walk(self) -> Iterator[tuple[Item, int]]:
        """Each item, and how many items end with it, itself included."""
        depths = [0] * (len(self.items) + 1)
        for child, parent in enumerate(self.parents[1:], 1):
            depths[child] = depths[parent] + 1
        for i, item in enumerate(self.items):
            yield item, depths[i] - depths[i + 1] + 1

    def tree(self) -> Tree:
        phrases = (Phrase(x.first, x.last, label) for x in self.items for label in x.chain)
        words, tags = (tuple(t.text for t in self.tokens), tuple(t.tag for t in self.tokens))
        return Tree(words, tags, tuple(phrases))
