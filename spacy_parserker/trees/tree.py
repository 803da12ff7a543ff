"""The one tree outside the chart. It is flat, so nothing here recurses on a tree's depth."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from .arcs import Arcs
from .punctuation import find_compounds, find_words, is_word

Bounds = tuple[int, int]


class Phrase(NamedTuple):
    """A node over tokens ``start`` to ``end`` (half-open).

    label: a category, or under a model that has none the code in hexadecimal. It is "" for a
        token's own node, and for a span that had to be a node and has no category.
    functions: its function tags, such as the SBJ of NP-SBJ.
    code, probability: what a model gave it.
    """

    start: int
    end: int
    label: str
    functions: tuple[str, ...] = ()
    code: int | None = None
    probability: float = 1.0

    @property
    def whole_label(self) -> str:
        """The label with its function tags, as in NP-SBJ."""
        return "-".join((self.label, *self.functions))


@dataclass(frozen=True)
class Tree:
    """A sentence's tokens, a tag for each, and the phrases above them in pre-order.

    A node is known by its place in ``nodes``. ``editing`` has the edits, which give a new tree.

    tags: parts of speech. A word that has none has "".
    origin: the file and the line, if it was read from one.
    failed: a parser wrote this in place of a tree.
    spaces: the white space after each token. By default, one space parts each two.
    codes: a model's code for each word that has a node of its own, by the word's position.
        A treebank's tree has None here.
    bits: the length of a code.
    is_labelled: whether its labels are categories, and not codes.
    has_functions: False if it is by a model that gives no function tags.
    arcs: its dependencies, if it came with any. An edit that changes the tokens drops them.
    attributes: a value for each token under names such as "lemma" and "morph", for patterns.
        They are dropped when arcs are.
    """

    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    phrases: tuple[Phrase, ...]
    origin: str = field(default="", compare=False)
    failed: bool = field(default=False, compare=False)
    _: KW_ONLY
    spaces: tuple[str, ...] = field(default=(), compare=False)
    codes: Mapping[int, int | None] | None = field(default=None, hash=False)
    bits: int = 0
    is_labelled: bool = True
    has_functions: bool = field(default=True, compare=False)
    arcs: Arcs | None = None
    attributes: Mapping[str, tuple[str, ...]] | None = field(default=None, compare=False)

    @cached_property
    def nodes(self) -> list[Phrase]:
        """The phrases and a leaf for each token, in pre-order."""
        codes = self.codes or {}
        leaves = (Phrase(i, i + 1, "", (), codes.get(i)) for i in range(len(self.tokens)))
        return sorted([*self.phrases, *leaves], key=lambda node: node.start)

    @cached_property
    def labels(self) -> list[str]:
        """Each node's label. A leaf has its tag."""
        pairs = zip(self.nodes, self.children, strict=True)
        return [node.label if children else self.tags[node.start] for node, children in pairs]

    @cached_property
    def parents(self) -> list[int]:
        """Each node's parent, or -1."""
        return find_parents([x.start for x in self.nodes], [x.end for x in self.nodes])

    @cached_property
    def children(self) -> list[list[int]]:
        """Each node's children. A leaf has none."""
        found: list[list[int]] = [[] for _ in self.nodes]
        for child, parent in enumerate(self.parents):
            if parent >= 0:
                found[parent].append(child)
        return found

    @cached_property
    def chains(self) -> dict[Bounds, list[Phrase]]:
        """The nodes over each span that has any, outermost first. The spans are in pre-order."""
        found: dict[Bounds, list[Phrase]] = {}
        for node in self.nodes:
            found.setdefault(node[:2], []).append(node)
        return found

    @cached_property
    def inner_spans(self) -> dict[Bounds, list[Bounds]]:
        """For each span of ``chains``, the spans just under it."""
        nodes, pairs = self.nodes, zip(self.nodes, self.children, strict=True)
        return {node[:2]: [nodes[i][:2] for i in children] for node, children in pairs}

    def is_constituent(self, start: int, end: int) -> bool:
        """Whether a span of ``chains`` is a phrase, or a word that has a node of its own."""
        if self.chains[start, end][0].label:
            return True
        if self.codes is None:
            return end - start == len(self.tokens) or self.count_words(start, end) > 0
        return start in self.codes if end - start == 1 else self.count_words(start, end) > 0

    def subtree(self, node: int) -> "Tree":
        """A node and all that is under it."""
        start, end = self.nodes[node][:2]
        # As many leaves stand before a node as tokens do.
        own = self.phrases[node - start : bisect_left(self.phrases, end, key=lambda x: x.start)]
        codes = self.codes and {
            i - start: self.codes[i] for i in range(start, end) if i in self.codes
        }
        return replace(
            self,
            tokens=self.tokens[start:end],
            tags=self.tags[start:end],
            phrases=tuple(x._replace(start=x.start - start, end=x.end - start) for x in own),
            spaces=self.spaces and (*self.spaces[start : end - 1], ""),
            codes=codes,
            arcs=self.arcs if end - start == len(self.tokens) else None,
            attributes=self.attributes if end - start == len(self.tokens) else None,
        )

    def with_phrases(self, phrases: Iterable[Phrase]) -> "Tree":
        """These phrases over the same tokens. Of two with one span, the first is the outer."""
        return replace(self, phrases=tuple(sorted(phrases, key=lambda x: (x.start, -x.end))))

    def spell_functions(self) -> "Tree":
        """The tree with each phrase's function tags written into its label, as in NP-SBJ."""
        phrases = (x._replace(label=x.whole_label, functions=()) for x in self.phrases)
        return replace(self, phrases=tuple(phrases))

    @cached_property
    def words(self) -> list[int]:
        """The positions of the tokens that are no punctuation."""
        if self.codes is None:
            return find_words(self.tokens, [True] * len(self.tokens))
        return [i for i, token in enumerate(self.tokens) if i in self.codes or is_word(token)]

    def count_words(self, start: int, end: int) -> int:
        return bisect_left(self.words, end) - bisect_left(self.words, start)

    @cached_property
    def text(self) -> str:
        if not self.spaces:
            return " ".join(self.tokens)
        return "".join(token + space for token, space in zip(self.tokens, self.spaces, strict=True))

    def locate(self, start: int, end: int) -> Bounds:
        """Where some tokens stand in ``text``."""
        return self._offsets[start], self._offsets[end - 1] + len(self.tokens[end - 1])

    @cached_property
    def _offsets(self) -> list[int]:
        pairs = zip(self.tokens, self.spaces or " " * len(self.tokens), strict=True)
        return [0, *accumulate(len(token) + len(space) for token, space in pairs)]

    @cached_property
    def bracketed(self) -> "Tree":
        """The tree as brackets show it, in which a phrase with no label is an X.

        Under the root, a hyphenated word that has no category has no bracket.
        """
        if all(phrase.label for phrase in self.phrases):
            return self
        kept = (
            x for i, x in enumerate(self.phrases) if x.label or not (i and self._is_compound(x))
        )
        return replace(self, phrases=tuple(x._replace(label=x.label or "X") for x in kept))

    def _is_compound(self, phrase: Phrase) -> bool:
        own = slice(phrase.start, phrase.end)
        tokens, spaces = self.tokens[own], [*map(bool, self.spaces[own])]
        words = range(0, len(tokens), 2)
        is_possible = self.is_labelled and bool(spaces)
        return is_possible and find_compounds(tokens, spaces, words) == [(0, len(words))]


@lru_cache(2**16)
def spell_code(code: int | None, bits: int) -> str:
    return "" if code is None else f"{code:0{(bits + 3) // 4}X}"


def in_characters(tree: Tree) -> Tree:
    """The tree over characters, in which each longer token is a phrase labelled WORD."""
    at = [0, *accumulate(map(len, tree.tokens))]
    words = (Phrase(start, end, "WORD") for start, end in pairwise(at) if end - start > 1)
    phrases = [*(x._replace(start=at[x.start], end=at[x.end]) for x in tree.phrases), *words]
    tags = (tag for token, tag in zip(tree.tokens, tree.tags, strict=True) for _ in token)
    return Tree(tuple("".join(tree.tokens)), tuple(tags), ()).with_phrases(phrases)


def find_parents(starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """For nested spans in pre-order, the index of each one's parent, or -1."""
    parents: list[int] = []
    for parent, start in enumerate(starts, -1):
        while parent >= 0 and ends[parent] <= start:
            parent = parents[parent]
        parents.append(parent)
    return parents


def join_functions(functions: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """The function tags of a unary chain's categories, outermost first and each once."""
    return tuple(dict.fromkeys(tag for tags in functions for tag in tags))
