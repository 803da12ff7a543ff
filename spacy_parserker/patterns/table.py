"""A tree's nodes as a pattern sees them: its phrases, tags and words, numbered in pre-order."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from ..trees.tree import Phrase, Tree, find_parents
from .collins import find_head

ROOT = "ROOT"
Label = str | tuple[str, ...]  # A tuple is a category, and then its function tags.


class NodeTable:
    """Columns with a row for each node. With ``rooted``, the tree stands under ROOT."""

    def __init__(self, tree: Tree, rooted: bool = False) -> None:
        tree, size = tree.bracketed, len(tree.tokens)
        rows: list[tuple[int, int, Label]] = [
            (x.start, x.end, (x.label, *x.functions)) if x.functions else x[:3]
            for x in tree.phrases
        ]
        if rooted and size and not (rows and tree.phrases[0][:3] == (0, size, ROOT)):
            rows.insert(0, (0, size, ROOT))
        rows += [(i, i + 1, tag) for i, tag in enumerate(tree.tags) if tag]
        rows += zip(range(size), range(1, size + 1), tree.tokens, strict=True)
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
        """Each node's children. The extra last row, which -1 finds, has the top node."""
        found: list[list[int]] = [[] for _ in range(self.size + 1)]
        for child, parent in enumerate(self.parents):
            found[parent].append(child)
        return found

    def starting_at(self, position: int) -> range:
        """The nodes whose first token is at a position, from the highest down to the word."""
        return range(bisect_left(self.starts, position), bisect_left(self.starts, position + 1))

    def is_word(self, node: int) -> bool:
        return node + 1 == self.size or self.starts[node + 1] != self.starts[node]

    def category(self, node: int) -> str:
        """A node's label, less any function tags."""
        label = self.labels[node]
        return label if isinstance(label, str) else label[0]

    def functions(self, node: int) -> tuple[str, ...]:
        label = self.labels[node]
        return () if isinstance(label, str) else label[1:]

    @cached_property
    def heads(self) -> list[int]:
        """Each node's head child by Collins's rules, or -1 for a word."""
        return [
            below[find_head(self.category(node), [*map(self.category, below)])] if below else -1
            for node, below in enumerate(self.children[:-1])
        ]

    def describe(self, node: int) -> "MatchedNode":
        bounds = self.starts[node], self.ends[node]
        return MatchedNode(*bounds, self.category(node), self.functions(node), node, self)


@dataclass(frozen=True)
class MatchedNode:
    """A phrase, a tag or a word, over tokens ``start`` to ``end``. ``row`` is its number."""

    start: int
    end: int
    label: str
    functions: tuple[str, ...]
    row: int
    table: NodeTable = field(repr=False, compare=False)

    @property
    def is_word(self) -> bool:
        return self.table.is_word(self.row)

    def subtree(self) -> Tree:
        """The node and all that is under it. A word alone has no tag."""
        table, at = self.table, self.start
        tokens, tags = table.tree.tokens[at : self.end], table.tree.tags[at : self.end]
        phrases = (
            Phrase(table.starts[i] - at, table.ends[i] - at, table.category(i), table.functions(i))
            for i in range(self.row, bisect_left(table.starts, self.end))
            if not (table.is_word(i) or (table.is_word(i + 1) and tags[table.starts[i] - at]))
        )
        return Tree(tokens, ("",) if self.is_word else tags, tuple(phrases))
