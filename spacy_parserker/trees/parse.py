"""The record of a parsed sentence, which goes from decoding to storage."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from .punctuation import find_compounds, is_word
from .tree import Bounds, Phrase, Tree, find_parents

_NODE_COLUMNS = ("starts", "ends", "codes", "probabilities", "labels", "functions")
Functions = tuple[tuple[str, ...], ...]  # The function tags of each category in a unary chain.


class Leaf(NamedTuple):
    """A word or a punctuation mark."""

    text: str
    start: int
    tag: str


class Node(NamedTuple):
    """One row of a parse's columns."""

    start: int
    end: int
    label: str
    labels: tuple[str, ...]
    code: int | None
    probability: float
    functions: Functions = ()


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
        """The item's labels in a bracketed tree, less a token's tag."""
        chain = self.node.labels if self.node else ()
        return chain if chain or self.token else ((self.node and self.node.label) or "X",)

    @property
    def phrases(self) -> list[Phrase]:
        """The chain as phrases, each with its function tags."""
        pairs = zip_longest(self.chain, self.node.functions if self.node else (), fillvalue=())
        return [Phrase(self.first, self.last, *pair) for pair in pairs]  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False, kw_only=True)
class Parse:
    """A sentence's nodes in pre-order, as named columns. A node is known by its row.

    Offsets count the characters of the document, in which ``text`` begins at ``start``.

    labels: each node's categories, outermost first. None if the model has no categories.
    functions: for each node, the function tags of each of its categories, or () if none has
        any. None if no node has any.
    tags: a labelled model's parts of speech, by where each token starts. A treebank's word
        that has none has "".
    tokens: the sentence's tokens. A Doc has its own, so they are added only to show a tree.
    """

    text: str = ""
    start: int = 0
    bits: int = 0
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    codes: list[int | None] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    labels: list[tuple[str, ...]] | None = None
    functions: list[Functions] | None = None
    tags: dict[int, str] = field(default_factory=dict)
    tokens: list[Leaf] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_labelled(self) -> bool:
        return self.labels is not None

    def categories(self, node: int) -> tuple[str, ...]:
        return self.labels[node] if self.labels else ()

    def functions_of(self, node: int) -> Functions:
        return self.functions[node] if self.functions else ()

    def label(self, node: int) -> str:
        """A node's outermost category, or for a model that has none its code in hexadecimal."""
        if self.labels is not None:
            return next(iter(self.labels[node]), "")
        code = self.codes[node]
        return "" if code is None else f"{code:0{(self.bits + 3) // 4}X}"

    def tag(self, text: str, start: int) -> str:
        """The model's tag for a token: its part of speech, or else its code."""
        if self.is_labelled:
            return self.tags.get(start, "X")
        leaf = self.leaf(text, start)
        if leaf is None:
            return "X" if is_word(text) else "PUNCT"
        return self.label(leaf) or "X"

    def leaf(self, text: str, start: int) -> int | None:
        """A token's node. That of a sentence's only word is the root, punctuation and all."""
        if len(self.starts) == 1 and is_word(text):
            return 0
        return self.by_bounds.get((start, start + len(text)))

    @cached_property
    def by_bounds(self) -> dict[Bounds, int]:
        return {bounds: i for i, bounds in enumerate(zip(self.starts, self.ends, strict=True))}

    def subtree(self, node: int) -> range:
        """A node, and all the nodes under it."""
        return range(node, bisect_right(self.starts, self.ends[node] - 1))

    def covering(self, start: int, end: int) -> Iterator[int]:
        """The nodes that cover some characters, smallest first."""
        node = bisect_right(self.starts, start) - 1
        while node >= 0:
            if self.ends[node] >= end:
                yield node
            node = self._node_parents[node]

    @cached_property
    def _node_parents(self) -> list[int]:
        return find_parents(self.starts, self.ends)

    def take_nodes(self, nodes: Iterable[int]) -> "Parse":
        """A copy with just these rows, in this order."""
        rows, columns = list(nodes), {name: getattr(self, name) for name in _NODE_COLUMNS}
        return replace(self, **{name: x and [x[i] for i in rows] for name, x in columns.items()})  # type: ignore[arg-type]

    def shift_offsets(self, by: int) -> "Parse":
        """The same parse, as if its sentence stood ``by`` characters later."""
        return replace(
            self,
            start=self.start + by,
            starts=[start + by for start in self.starts],
            ends=[end + by for end in self.ends],
            tags={start + by: tag for start, tag in self.tags.items()},
            tokens=[token._replace(start=token.start + by) for token in self.tokens],
        )

    def show_functions(self) -> "Parse":
        """A copy whose categories are spelt with their function tags, as in NP-SBJ."""
        if not self.labels or not self.functions:
            return self
        labels = [
            tuple("-".join((x, *tags)) for x, tags in zip(chain, functions, strict=False)) or chain
            for chain, functions in zip(self.labels, self.functions, strict=True)
        ]
        return replace(self, labels=labels, functions=None)

    @cached_property
    def nodes(self) -> list[Node]:
        rows = zip(self.starts, self.ends, self.codes, self.probabilities, strict=True)
        return [
            Node(
                start,
                end,
                self.label(i),
                self.categories(i),
                code,
                probability,
                self.functions_of(i),
            )
            for i, (start, end, code, probability) in enumerate(rows)
        ]

    # The rest reads the nodes together with the tokens.

    @cached_property
    def items(self) -> list[Item]:
        """The phrases and the tokens in pre-order, under one root."""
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
        """For each item, the indices of the items just under it."""
        found: list[list[int]] = [[] for _ in self.items]
        for child, parent in enumerate(self.parents[1:], 1):
            found[parent].append(child)
        return found

    @cached_property
    def words_before(self) -> list[int]:
        """For each position among the tokens, the position among the words."""
        # The only word of "Yes." has no node of its own: the root stands for it.
        # A treebank's phrase, which has no code, may be one punctuation mark.
        words = (
            is_word(x.token.text) or bool(x.node and (x.node.code is not None or not x.node.labels))
            for x in self.items
            if x.token
        )
        return [0, *accumulate(map(int, words))]

    def count_words(self, item: Item) -> int:
        return self.words_before[item.last] - self.words_before[item.first]

    def bounds(self, item: Item) -> Bounds:
        """An item's bounds in characters, with no white space at either end."""
        last = self.tokens[item.last - 1]
        return self.tokens[item.first].start, last.start + len(last.text)

    def text_of(self, item: Item) -> str:
        start, end = self.bounds(item)
        return self.text[start - self.start : end - self.start]

    def walk(self) -> Iterator[tuple[Item, int]]:
        """Each item, and how many items end with it, itself included."""
        depths = [0] * (len(self.items) + 1)
        for child, parent in enumerate(self.parents[1:], 1):
            depths[child] = depths[parent] + 1
        for i, item in enumerate(self.items):
            yield item, depths[i] - depths[i + 1] + 1

    def _is_bare_compound(self, item: Item) -> bool:
        """Whether an item is a hyphenated word to which a labelled model gave no category."""
        if not self.is_labelled or not item.node or item.node.labels or item.token:
            return False
        tokens = self.tokens[item.first : item.last]
        spaces = [a.start + len(a.text) < b.start for a, b in pairwise(tokens)]
        words = range(0, len(tokens), 2)
        return find_compounds([x.text for x in tokens], spaces, words) == [(0, len(words))]

    def tree(self) -> Tree:
        """The bracketed tree. Under its root, a hyphenated word with no category has no bracket."""
        items = (x for i, x in enumerate(self.items) if not (i and self._is_bare_compound(x)))
        phrases = (phrase for item in items for phrase in item.phrases)
        words, tags = (tuple(t.text for t in self.tokens), tuple(t.tag for t in self.tokens))
        return Tree(words, tags, tuple(phrases))
