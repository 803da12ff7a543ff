"""Rules that rewrite a tree, and the questions that they ask of its nodes."""

import re
from collections.abc import Callable

from spacy_parserker.trees.editing import add_phrase, remove_phrases
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Phrase, Tree

Edit = Callable[[Tree, int], Tree]


def rule(labels: str = "", shapes: str = "") -> Callable[[Edit], Callable[[Tree], Tree]]:
    """Make a rule that edits each phrase with one of these labels, from the last to the first.

    shapes: a regular expression for the phrase's ``shape``.
    """
    wanted = set(labels.split())

    def apply(edit: Edit, tree: Tree) -> Tree:
        for node in reversed([i for i, x in enumerate(tree.labels) if x in wanted or not wanted]):
            if tree.children[node] and (not shapes or re.fullmatch(shapes, shape(tree, node))):
                tree = edit(tree, node)
        return tree

    return lambda edit: lambda tree: apply(edit, tree)


def is_mark(tree: Tree, at: int) -> bool:
    """Whether the token at this position is punctuation."""
    return not is_word(tree.tokens[at]) and tree.tags[at] != "POS"


def parts(tree: Tree, node: int) -> list[int]:
    """A node's children, less punctuation."""
    children = tree.children
    return [x for x in children[node] if children[x] or not is_mark(tree, tree.nodes[x].start)]


def shape(tree: Tree, node: int) -> str:
    """The labels of a node's ``parts``, such as "DT NN"."""
    return " ".join(tree.labels[x] for x in parts(tree, node))


def token(tree: Tree, node: int) -> str:
    """A leaf's token. A phrase has ""."""
    return "" if tree.children[node] else tree.tokens[tree.nodes[node].start]


def span(tree: Tree, node: int) -> range:
    """The positions of a node's tokens."""
    return range(*tree.nodes[node][:2])


def words(tree: Tree, node: int = 0) -> list[str]:
    """A node's tokens in lower case, less punctuation."""
    return [tree.tokens[at].lower() for at in span(tree, node) if not is_mark(tree, at)]


def group(tree: Tree, first: int, last: int, label: str) -> Tree:
    """Put the sisters from ``first`` to ``last`` under a new phrase, which becomes ``first``."""
    phrase = Phrase(tree.nodes[first].start, tree.nodes[last].end, label)
    return add_phrase(tree, phrase, tree.parents[first])


def flatten(tree: Tree, node: int) -> Tree:
    """Leave a phrase with only tokens under it."""
    own = span(tree, node)
    return remove_phrases(
        tree, (i for i, x in enumerate(tree.nodes) if i > node and x.start in own)
    )
