"""The matcher's look-up over a tree. It has a row for each node that a pattern sees.

Those are more than the tree's own: a ROOT stands above it, and a word stands under its tag.
"""

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from ..trees.categories import split_label
from ..trees.spelling import escape
from ..trees.tree import Tree, find_parents
from .collins import find_head

ROOT = "ROOT"
Label = str | tuple[str, ...]  # A tuple is a category, and then its function tags.


class MatchedNode(NamedTuple):
    """A phrase, a tag or a word, over tokens ``start`` to ``end``.

    place: its place in the nodes of ``Tree.bracketed``, which a word shares with its tag.
        The ROOT above a tree has -1.
    """

    start: int
    end: int
    place: int
    is_word: bool


class Lookup:
    """Columns of rows, in pre-order. ``top`` is the row of the tree's own top node."""

    def __init__(self, tree: Tree) -> None:
        tree, size = tree.bracketed, len(tree.tokens)
        self.top = int(size > 0 and not (tree.phrases and tree.phrases[0][:3] == (0, size, ROOT)))
        rows: list[tuple[int, int, Label]] = [(0, size, ROOT)] if self.top else []
        rows += [
            (x.start, x.end, (x.label, *x.functions)) if x.functions else x[:3]
            for x in tree.phrases
        ]
        rows += [(i, i + 1, tag) for i, tag in enumerate(tree.tags) if tag]
        rows += [(i, i + 1, x if x.isalnum() else escape(x)) for i, x in enumerate(tree.tokens)]
        rows.sort(key=itemgetter(0))  # It is stable, so a word stays after all that is above it.
        self.tree, self.size = tree, len(rows)
        self.starts: tuple[int, ...]
        self.ends: tuple[int, ...]
        self.labels: tuple[Label, ...]
        self.starts, self.ends, self.labels = zip(*rows, strict=True) if rows else ((), (), ())

    @cached_property
    def everything(self) -> set[int]:
        return set(range(self.size))

    @cached_property
    def parents(self) -> list[int]:
        return find_parents(self.starts, self.ends)

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.size)]
        for child in range(1, self.size):
            found[self.parents[child]].append(child)
        return found

    def starting_at(self, position: int) -> range:
        """The nodes whose first token is at a position, from the highest down to the word."""
        return range(bisect_left(self.starts, position), bisect_left(self.starts, position + 1))

    def is_word(self, node: int) -> bool:
        return node + 1 == self.size or self.starts[node + 1] != self.starts[node]

    def is_phrase(self, node: int) -> bool:
        """Whether a node is neither a word nor a tag."""
        return not (
            self.is_word(node) or (self.tree.tags[self.starts[node]] and self.is_word(node + 1))
        )

    def category(self, node: int) -> str:
        """A node's label, less any function tags."""
        label = self.labels[node]
        return label if isinstance(label, str) else label[0]

    @cached_property
    def heads(self) -> list[int]:
        """Each node's head child by Collins's rules, or -1 for a word."""
        bare = [split_label(self.category(node))[0] for node in range(self.size)]
        return [
            below[find_head(bare[node], [bare[child] for child in below])] if below else -1
            for node, below in enumerate(self.children)
        ]

    def describe(self, node: int) -> MatchedNode:
        start, is_word = self.starts[node], self.is_word(node)
        place = node - self.top - self._tags_before[start + is_word]
        return MatchedNode(start, self.ends[node], place, is_word)

    @cached_property
    def _tags_before(self) -> list[int]:
        return [0, *accumulate(map(bool, self.tree.tags))]
