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
from ..trees.parse import Parse
from . import getters
from .tagging import read_heads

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
    """A drawing that shows in a notebook, prints as text, and has ``.svg`` and ``.html``.

    It can mark each phrase's ``head_word``, and the matches of a pattern.
    """
    compiled = None if pattern is None else Pattern(pattern)
    return Drawing(make_figures(text, functions, heads, compiled, prefix))


def make_figures(
    text: Doc | Span, functions: bool, heads: bool, pattern: Pattern | None, prefix: str
) -> Iterator[Figure]:
    for part in getters.parts(text, prefix):
        parse, found = getters.read_parse(part, prefix), read_heads(part, prefix) if heads else None
        yield Figure(parse, functions=functions, heads=found, pattern=pattern)


def to_nltk(span: Span, *, functions: bool = False, prefix: str = "") -> "nltk.Tree":
    """The tree of ``parse_string``, with the tokens as they were written."""
    return nltk_trees.to_nltk(_read_one_parse(span, prefix, functions).tree())


def to_json(span: Span, *, functions: bool = False, prefix: str = "") -> dict[str, Any]:
    """Nested plain values, with offsets in the Doc's text. Function tags get a key of their own."""
    return exports.to_json(_read_one_parse(span, prefix), functions)


def to_forest(span: Span, *, functions: bool = False, prefix: str = "") -> str:
    """The tree as LaTeX, for the forest package."""
    return exports.to_forest(_read_one_parse(span, prefix, functions))


def to_binary(span: Span, *, functions: bool = False, prefix: str = "") -> dict[str, list[Any]]:
    """A strictly binary tree over all the tokens, as ``tokens``, ``children`` and ``labels``."""
    return exports.to_binary(_read_one_parse(span, prefix, functions))


def distances(span: Span, *, prefix: str = "") -> list[float]:
    """The syntactic distance at each gap between words, and 1 at both ends."""
    parse = _read_one_parse(span, prefix)
    before = parse.words_before
    spans = [(before[x.first], before[x.last]) for x in parse.items if parse.count_words(x)]
    return to_distances(spans) if spans else []


def _read_one_parse(span: Span, prefix: str, functions: bool = False) -> Parse:
    if not isinstance(span, Span):
        raise ParserkerError("This takes one tree. Give it a Span, such as one from doc.sents.")
    parse = getters.read_parse(span, prefix)
    return parse.show_functions() if functions else parse
