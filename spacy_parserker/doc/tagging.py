"""What a tree's own parts of speech give a Doc: head words, and tags for its tokens."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, Token

from ..analysis.content_heads import locate_heads
from ..analysis.tags import to_universal
from ..errors import ParserkerError, needs_categories
from ..trees.parse import Parse
from ..trees.tree import Bounds
from . import getters

# The heads of each stored parse that was asked for one, and how many tokens its sentence had.
_heads: WeakKeyDictionary[Parse, tuple[int, dict[Bounds, int]]] = WeakKeyDictionary()


def head_word(span: Span, prefix: str) -> Token | None:
    parse, node = getters.find_node(span, prefix)
    heads = read_heads(span, prefix)
    if node is None or (offset := heads.get((parse.starts[node], parse.ends[node]))) is None:
        return None
    head = span.doc.char_span(offset, offset + 1, alignment_mode="expand")
    assert head is not None
    return head[0]


def read_heads(constituent: Span, prefix: str) -> dict[Bounds, int]:
    """For the characters of each node in a constituent's sentence, where its head word starts."""
    stored, _ = getters.find_node(constituent, prefix)
    if not stored.is_labelled:
        raise needs_categories("NP, and so no heads")
    [sentence] = getters.sentences_over(constituent, prefix)
    if stored not in _heads or _heads[stored][0] != len(sentence):
        _heads[stored] = len(sentence), locate_heads(_read_own_parse(sentence, prefix))
    return _heads[stored][1]


def write_tags(doc: Doc, prefix: str) -> None:
    """Fill in each ``tag_`` and ``pos_`` that is empty."""
    for sentence in getters.sentences(doc, prefix):
        if not getters.is_labelled(sentence, prefix):
            raise ParserkerError(
                "This model has no parts of speech for set_tags to write. Leave that setting out, "
                'or use a labelled model: config={"pretrained": "en_labelled"}.'
            )
        tree = _read_own_parse(sentence, prefix).tree()
        pairs = zip(tree.tags, to_universal(tree), strict=True)
        for token in sentence:
            tag, pos = ("_SP", "SPACE") if token.is_space else next(pairs)
            token.tag_, token.pos_ = token.tag_ or tag, token.pos_ or pos


def _read_own_parse(sentence: Span, prefix: str) -> Parse:
    """A sentence's parse with its own tags, as a tagger's may be of any tag set."""
    own, parse = getters.find_node(sentence, prefix)[0].tags, getters.read_parse(sentence, prefix)
    return replace(parse, tokens=[x._replace(tag=own.get(x.start) or x.tag) for x in parse.tokens])
