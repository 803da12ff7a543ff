"""Trees in NLTK's classes. They are read by the same rules as bracketed text."""

from dataclasses import replace
from typing import Any

from ..errors import ParserkerError
from ..trees.tree import Tree
from .building import TreeBuilder
from .dialects import Leaves, find_dialect
from .scanning import Bracket


def to_nltk(tree: Tree) -> Any:
    """The tree as an ``nltk.Tree``."""
    import nltk

    if not tree.phrases and not any(tree.tags):  # No word, or one that has no tag.
        return nltk.Tree("X", [*tree.tokens])
    nodes: list[Any] = []
    for node, parent in zip(tree.bracketed.nodes, tree.bracketed.parents, strict=True):
        token, tag = tree.tokens[node.start], tree.tags[node.start]
        if node.label:
            nodes.append(nltk.Tree(node.label, []))
        else:
            nodes.append(nltk.Tree(tag, [token]) if tag else token)
        if parent >= 0:
            nodes[parent].append(nodes[-1])
    return nodes[0]


def from_nltk(tree: Any, word_lemma: bool = False) -> Tree:
    """A leaf is a word, or a pair of a word and its tag as in NLTK's chunk trees."""
    root: Bracket = [str(tree.label())]
    waiting, openings = [(tree, root)], []
    while waiting:
        node, bracket = waiting.pop()
        openings.append(f"({bracket[0] or 'TOP'} ")
        for child in node:
            if hasattr(child, "label"):
                bracket.append([str(child.label())])
                waiting.append((child, bracket[-1]))
            else:
                bracket.append(_read_leaf(child))
    dialect = find_dialect("".join(openings), [root])
    if dialect.leaves is not Leaves.UNTAGGED:
        dialect = replace(dialect, leaves=Leaves.SINGLE)
    return TreeBuilder(dialect, word_lemma).build(root, "")


def _read_leaf(leaf: object) -> str | Bracket:
    match leaf:
        case str() if leaf:
            return leaf
        case (str(word), str(tag)) if word:
            return [tag, word]
    raise ParserkerError(f"The leaf {leaf!r:.40} is no word. Give a word, or a (word, tag) pair.")
