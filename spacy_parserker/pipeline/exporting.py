"""Parsed text in other forms. All but ``draw`` take one constituent, such as a sentence."""

from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..render import exports
from ..render.drawing import Drawing
from ..trees.distances import to_distances
from ..trees.outline import Outline
from . import getters

if TYPE_CHECKING:
    import nltk


def draw(text: Doc | Span, *, prefix: str = "") -> Drawing:
    """Shows in a notebook, prints as text, and has ``.svg`` and ``.html``."""
    return Drawing(getters.outline(part, prefix) for part in getters.parts(text, prefix))


def to_nltk(span: Span, *, prefix: str = "") -> "nltk.Tree":
    """The tree of ``parse_string``, with the tokens as they were written."""
    from ..trees import patterns

    return patterns.to_nltk(_outline(span, prefix).tree())


def to_json(span: Span, *, prefix: str = "") -> dict[str, Any]:
    """Nested plain values, with offsets in the Doc's text."""
    return exports.to_json(_outline(span, prefix))


def to_forest(span: Span, *, prefix: str = "") -> str:
    """LaTeX, for the forest package."""
    return exports.to_forest(_outline(span, prefix))


def to_binary(span: Span, *, prefix: str = "") -> dict[str, list[Any]]:
    """A strictly binary tree over all the tokens, as ``tokens``, ``children`` and ``labels``."""
    return exports.to_binary(_outline(span, prefix))


def distances(span: Span, *, prefix: str = "") -> list[float]:
    """The syntactic distance at each gap between words, and 1 at both ends."""
    outline = _outline(span, prefix)
    before = outline.words_before
    spans = [(before[x.first], before[x.last]) for x in outline.items if outline.words(x)]
    return to_distances(spans) if spans else []


def _outline(span: Span, prefix: str) -> Outline:
    if not isinstance(span, Span):
        raise ParserkerError("This takes one tree. Give it a Span, such as one from doc.sents.")
    return getters.outline(span, prefix)
