"""Each phrase's head word and relation. Rules give the heads of a tree that came with no arcs."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Span, Token

from ..analysis.content_heads import find_content_heads
from ..errors import needs_categories
from ..trees.heading import find_heads, find_relations, require_arcs
from ..trees.tree import Bounds, Tree
from . import getters
from .placing import PlacedTree
from .records import Record


class _Heading(NamedTuple):
    """What is known of a sentence while its Doc has ``size`` tokens.

    places: the Doc's position for each of the tree's tokens.
    positions: the reverse.
    heads, relations: for each span of the tree. With no arcs there are no relations.
    """

    size: int
    tree: Tree
    places: list[int]
    positions: dict[int, int]
    heads: dict[Bounds, int]
    relations: dict[Bounds, str]

    def locate(self, span: Span) -> Bounds:
        """A constituent's bounds in the tree, which has no white space."""
        own = range(span.start, span.end)
        first, last = (next(filter(self.positions.__contains__, x)) for x in (own, reversed(own)))
        return self.positions[first], self.positions[last] + 1


_known: WeakKeyDictionary[Record, _Heading] = WeakKeyDictionary()


def head_word(span: Span, prefix: str) -> Token | None:
    record, row = getters.find_node(span, prefix)
    known = _read_heading(record, span, prefix)
    return None if row is None else span.doc[known.places[known.heads[known.locate(span)]]]


def relation(span: Span, prefix: str) -> str:
    record, row = getters.find_node(span, prefix)
    known = _read_heading(record, span, prefix)
    require_arcs(known.tree)
    return "" if row is None else known.relations[known.locate(span)]


def list_heads(placed: PlacedTree, prefix: str) -> dict[Bounds, int]:
    """For each constituent of a tree, the position of its head word."""
    known, at = _place(placed, prefix)
    return {(a, b): known.heads[at + a, at + b] - at for a, b in placed.rows}


def describe_arcs(placed: PlacedTree, prefix: str, origin: int = 0) -> dict[Bounds, dict[str, Any]]:
    """Each span's head and relation, and each token's own arc, for JSON. It is empty with no arcs.

    A head is given by the character at which it starts, counted from ``origin``.
    """
    if placed.record.arcs is None:
        return {}
    (known, at), doc = _place(placed, prefix), placed.span.doc
    arcs = require_arcs(known.tree)

    def find_start(token: int) -> int | None:
        return None if token < 0 else doc[known.places[token]].idx - origin

    found: dict[Bounds, dict[str, Any]] = {}
    for a, b in placed.tree.chains:
        span = i, _ = at + a, at + b
        found[a, b] = {"head": find_start(known.heads[span]), "relation": known.relations[span]}
        if b - a == 1:
            arc = {"head": find_start(arcs.heads[i]), "relation": arcs.relations[i]}
            found[a, b] |= {"pos": arcs.pos[i], "dependency": arc}
    return found


def _place(placed: PlacedTree, prefix: str) -> tuple[_Heading, int]:
    """A tree's sentence, and where in that it starts."""
    known = _read_heading(placed.record, placed.span, prefix)
    return known, known.positions[placed.tokens[0].i] if placed.tokens else 0


def _read_heading(record: Record, constituent: Span, prefix: str) -> _Heading:
    if not record.is_labelled:
        raise needs_categories("NP, and so no heads")
    size = len(constituent.doc)
    if record not in _known or _known[record].size != size:
        tree, _, tokens, *_ = getters.read_sentence(constituent, prefix)
        spans, places = [node[:2] for node in tree.nodes], [token.i for token in tokens]
        if tree.arcs:  # Of the nodes over one span, the outermost comes first.
            heads = dict(zip(spans, find_heads(tree), strict=True))
            relations = dict(zip(spans[::-1], find_relations(tree)[::-1], strict=True))
        else:
            heads, relations = {x: x[0] for x in spans} | find_content_heads(tree), {}
        positions = {place: i for i, place in enumerate(places)}
        _known[record] = _Heading(size, tree, places, positions, heads, relations)
    return _known[record]
