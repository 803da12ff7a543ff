"""The three things by which a search for similar phrases ranks them."""

from collections.abc import Callable
from typing import NamedTuple

from ..trees.tree import Bounds, Tree

CONTENT_BITS = 256
Coder = Callable[[Tree], dict[Bounds, bytes]]  # It gives the content code of each node's span.


class Signature(NamedTuple):
    """A phrase as a search sees it. Each field ranks the phrases that tie on the one before.

    children: its children's categories and tags, less punctuation, as in "DT JJ NN".
        None for a word, and in a tree that has no categories.
    content: the code of what it says, in CONTENT_BITS bits.
    """

    code: int | None
    children: str | None = None
    content: bytes | None = None


def read_signatures(tree: Tree, coder: Coder | None = None) -> dict[Bounds, Signature]:
    """The signature of each constituent, in pre-order."""
    found, contents = {}, coder(tree) if coder else {}
    for span, inner in tree.inner_spans.items():
        if tree.is_constituent(*span):
            below = (x for x in inner if tree.is_labelled and tree.count_words(*x))
            names = " ".join(_name_span(tree, *child) for child in below)
            found[span] = Signature(tree.chains[span][0].code, names or None, contents.get(span))
    return found


def _name_span(tree: Tree, start: int, end: int) -> str:
    return tree.chains[start, end][0].label or (tree.tags[start] if end - start == 1 else "X")
