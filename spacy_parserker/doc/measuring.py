"""The syntactic complexity of parsed text."""

from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..analysis.complexity import Measures, measure_trees
from ..errors import needs_categories
from ..trees.tree import Tree
from . import getters


def complexity(text: Doc | Span | list[Doc] | list[Span], *, prefix: str = "") -> Measures:
    """Lu's (2010) nine counts and fourteen ratios, depth, and Yngve's and Frazier's measures.

    A list, such as ``read_treebank`` gives, is measured as one document.
    """
    texts = text if isinstance(text, list) else [text]
    return measure_trees(tree for each in texts for tree in read_labelled_trees(each, prefix))


def read_labelled_trees(text: Doc | Span, prefix: str) -> Iterator[Tree]:
    for placed in getters.read_trees(text, prefix):
        if not placed.tree.is_labelled:
            raise needs_categories("S")
        yield placed.tree
