"""How deep a tree is, and how much it leans to the left. Punctuation is left out."""

from itertools import accumulate
from typing import NamedTuple

from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree

_SENTENCE_NODES = {"S", "SBAR", "SBARQ", "SINV", "SQ"}


class Shape(NamedTuple):
    """The measures of one tree. The last two are sums over its words.

    depth: the most phrases above any word.
    yngve: at a word, how many sisters it and the phrases above it have on their right (Yngve 1960).
    frazier: at a word, 1 for each phrase that begins there, or 1.5 for a clause (Frazier 1985).
    """

    depth: int
    yngve: int
    frazier: float


def measure_shape(tree: Tree) -> Shape:
    before = [0, *accumulate(int(is_word(token)) for token in tree.tokens)]
    moved = (Phrase(before[x.start], before[x.end], x.label) for x in tree.phrases)
    phrases = tuple(x for x in moved if x.start < x.end and x.label != "ROOT")
    words = tuple(filter(is_word, tree.tokens))
    bare = Tree(words, ("",) * len(words), phrases)
    nodes, parents = bare.nodes, bare.parents
    depths = [0] * len(nodes) + [-1]  # The last is for the parent of the top, which is -1.
    for node, parent in enumerate(parents):
        depths[node] = depths[parent] + 1
    # A node is awaited at each word between its parent's start and its own.
    pairs = zip(nodes, parents, strict=True)
    yngve = sum(node.start - (nodes[parent].start if parent >= 0 else 0) for node, parent in pairs)
    frazier = sum(1.5 if phrase.label in _SENTENCE_NODES else 1.0 for phrase in phrases)
    return Shape(max(0, *depths), yngve, frazier)
