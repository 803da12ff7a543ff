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

# For each record that was asked for a head: how many tokens its Doc had, and its rows' heads.
_heads: WeakKeyDictionary[Record, tuple[int, dict[int, int]]] = WeakKeyDictionary()


def head_word(span: Span, prefix: str) -> Token | None:
    record, row = getters.find_node(span, prefix)
    heads = _read_heads(record, span, prefix)
    if row is None:
        return None
    # A row has no place in the tree if it only adds white space to the next.
    offset = heads[row] if row in heads else heads[row + 1]
    head = span.doc.char_span(offset, offset + 1, alignment_mode="expand")
    assert head is not None
    return head[0]


def list_heads(placed: PlacedTree, prefix: str) -> dict[Bounds, int]:
    """For each constituent of a tree, the position of its head word."""
    heads = _read_heads(placed.record, placed.span, prefix)
    positions = {token.idx: i for i, token in enumerate(placed.tokens)}
    return {span: positions[heads[row]] for span, row in placed.rows.items() if row in heads}


def _read_heads(record: Record, constituent: Span, prefix: str) -> dict[int, int]:
    """For each row of a constituent's record, the character at which its head word starts."""
    if not record.is_labelled:
        raise needs_categories("NP, and so no heads")
    if record not in _heads or _heads[record][0] != len(constituent.doc):
        [placed] = getters.read_trees(next(getters.sentences_over(constituent, prefix)), prefix)
        heads, tokens = find_content_heads(placed.tree), placed.tokens
        found = {row: tokens[heads.get(span, span[0])].idx for span, row in placed.rows.items()}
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
