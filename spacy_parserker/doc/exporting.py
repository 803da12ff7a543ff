"""Parsed text in other forms. All but ``draw`` take one constituent, such as a sentence.

With ``functions``, a category is spelt with its function tags, as in NP-SBJ.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from ..analysis.distances import to_distances
from ..errors import ParserkerError
from ..patterns import Pattern
from ..render import exports
from ..render.drawing import Drawing
from ..render.figure import Figure
from ..treebanks import nltk_trees
from ..trees.tree import Tree
from . import getters
from .heading import describe_arcs, list_heads
from .matching import fit_pattern

if TYPE_CHECKING:
    import nltk


def draw(
    text: Doc | Span,
    *,
    functions: bool = False,
    heads: bool = False,
    pattern: str | None = None,
    prefix: str = "",
) -> Drawing:
    """A drawing that shows in a notebook, prints as text, and has ``.svg``, ``.png`` and more.

    It can mark each phrase's ``head_word``, and the matches of a pattern.
    """
    compiled = None if pattern is None else Pattern(pattern)
    return Drawing(make_figures(text, functions, heads, compiled, prefix))


def make_figures(
    text: Doc | Span, functions: bool, heads: bool, pattern: Pattern | None, prefix: str
) -> Iterator[Figure]:
    bare = ((placed, None) for placed in getters.read_trees(text, prefix))
    for placed, fitted in fit_pattern(pattern, text, prefix) if pattern else bare:
        found = list_heads(placed, prefix) if heads else None
        yield Figure(placed.tree, functions=functions, heads=found, pattern=fitted)


def to_nltk(span: Span, *, functions: bool = False, prefix: str = "") -> "nltk.Tree":
    """The tree of ``parse_string``, with the tokens as they were written."""
    return nltk_trees.to_nltk(_read_one_tree(span, prefix, functions))


def to_json(span: Span, *, functions: bool = False, prefix: str = "") -> dict[str, Any]:
    """Nested plain values, with offsets in the Doc's text. Function tags get a key of their own."""
    [placed] = getters.read_trees(_check_span(span), prefix)
    arcs = describe_arcs(placed, prefix)
    return exports.to_json(placed.tree, getters.locate_text(span), functions, arcs)


def to_forest(span: Span, *, functions: bool = False, prefix: str = "") -> str:
    """The tree as LaTeX, for the forest package."""
    return exports.to_forest(_read_one_tree(span, prefix, functions))


def to_binary(span: Span, *, functions: bool = False, prefix: str = "") -> dict[str, list[Any]]:
    """A strictly binary tree over all the tokens, as ``tokens``, ``children`` and ``labels``."""
    return exports.to_binary(_read_one_tree(span, prefix, functions))


def distances(span: Span, *, prefix: str = "") -> list[float]:
    """The syntactic distance at each gap between words, and 1 at both ends."""
    tree = _read_one_tree(span, prefix)
    spans = [(tree.count_words(0, a), tree.count_words(0, b)) for a, b in tree.chains]
    return to_distances((a, b) for a, b in spans if a < b) if tree.words else []


def _read_one_tree(span: Span, prefix: str, functions: bool = False) -> Tree:
    tree = getters.read_tree(_check_span(span), prefix)
    return tree.spell_functions() if functions else tree


def _check_span(span: Span) -> Span:
    if not isinstance(span, Span):
        raise ParserkerError("This takes one tree. Give it a Span, such as one from doc.sents.")
    return span
