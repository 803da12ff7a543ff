"""What a tree's own parts of speech give a Doc: head words, and tags for its tokens."""

from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token

from ..analysis.content_heads import find_content_heads
from ..analysis.tags import to_universal
from ..errors import ParserkerError, needs_categories
from ..trees.tree import Bounds
from . import getters
from .placing import PlacedTree
from .records import Record

# For each record that was asked for a head: how many tokens its Doc had, and its nodes' heads.
_heads: WeakKeyDictionary[Record, tuple[int, dict[Bounds, int]]] = WeakKeyDictionary()


def head_word(span: Span, prefix: str) -> Token | None:
    record, row = getters.find_node(span, prefix)
    heads = _read_heads(record, span, prefix)
    if row is None:
        return None
    doc, places = span.doc, range(span.start, span.end)
    first, last = (
        next(i for i in each if not doc[i].text.isspace()) for each in (places, reversed(places))
    )
    return doc[heads[first, last]]


def list_heads(placed: PlacedTree, prefix: str) -> dict[Bounds, int]:
    """For each constituent of a tree, the position of its head word."""
    heads, own = _read_heads(placed.record, placed.span, prefix), placed.tokens
    positions = {token.i: i for i, token in enumerate(own)}
    return {(a, b): positions[heads[own[a].i, own[b - 1].i]] for a, b in placed.rows}


def _read_heads(record: Record, constituent: Span, prefix: str) -> dict[Bounds, int]:
    """Each node's head in a record, by its first and last token. White space does not count."""
    if not record.is_labelled:
        raise needs_categories("NP, and so no heads")
    if record not in _heads or _heads[record][0] != len(constituent.doc):
        [placed] = getters.read_trees(next(getters.sentences_over(constituent, prefix)), prefix)
        heads, at = find_content_heads(placed.tree), [token.i for token in placed.tokens]
        found = {(at[a], at[b - 1]): at[heads.get((a, b), a)] for a, b in placed.rows}
        _heads[record] = len(constituent.doc), found
    return _heads[record][1]


def write_tags(doc: Doc, prefix: str) -> None:
    """Fill in each ``tag_`` and ``pos_`` that is empty."""
    for sentence in getters.sentences(doc, prefix):
        if not (tree := getters.read_tree(sentence, prefix)).is_labelled:
            raise ParserkerError(
                "This model has no parts of speech for set_tags to write. Leave that setting out, "
                'or use a labelled model: config={"pretrained": "en_labelled"}.'
            )
        pairs = zip(tree.tags, to_universal(tree), strict=True)
        for token in sentence:
            tag, pos = ("_SP", "SPACE") if token.text.isspace() else next(pairs)
            token.tag_, token.pos_ = token.tag_ or tag, token.pos_ or pos
