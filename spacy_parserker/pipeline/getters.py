"""What the extensions return.

Records count characters, not tokens. After retokenising, a node stands as long as its
bounds are still those of tokens: that is, while ``Doc.char_span`` finds it.
"""

import warnings
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError, ParserkerWarning
from ..trees.brackets import write_tree
from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree
from .records import Record, read_records, record_at

_UNPARSED = (
    "Run a pipeline that has the parserker component on it. If it was stored or cut from "
    "another, keep whole sentences and use store_user_data=True or copy_user_data=True."
)


def doc_constituents(doc: Doc, prefix: str) -> list[Span]:
    records = read_records(doc, prefix)
    if len(doc) and not records:
        raise ParserkerError(f"This Doc has not been parsed. {_UNPARSED}")
    parsed = (doc.char_span(r.start, r.end, alignment_mode="expand") for r in records)
    if sum(len(span or ()) for span in parsed) < len(doc):
        warnings.warn(f"Part of this Doc has no tree. {_UNPARSED}", ParserkerWarning, 3)
    return [span for record in records for span in _spans(doc, record, range(len(record.starts)))]


def constituents(span: Span, prefix: str) -> list[Span]:
    record, node = _node(span, prefix)
    return [] if node is None else _spans(span.doc, record, record.subtree(node))


def children(span: Span, prefix: str) -> list[Span]:
    record, node = _node(span, prefix)
    if node is None:
        return []
    found: list[Span] = []
    child, stop = node + 1, record.subtree(node).stop
    while child < stop:
        standing = _spans(span.doc, record, [child])
        found += standing
        child = record.subtree(child).stop if standing else child + 1
    return found


def parent(span: Span, prefix: str) -> Span | None:
    if not len(span):
        return None
    record, bounds = _record(span, prefix), (span.start_char, span.end_char)
    for node in record.covering(*bounds):
        if (record.starts[node], record.ends[node]) != bounds:
            for standing in _spans(span.doc, record, [node]):
                return standing
    return None


def code(span: Span, prefix: str) -> int | None:
    record, node = _node(span, prefix)
    return None if node is None else record.code(node)


def probability(span: Span, prefix: str) -> float | None:
    record, node = _node(span, prefix)
    return None if node is None else record.stored["probabilities"][node]


def labels(span: Span, prefix: str) -> tuple[str, ...]:
    _node(span, prefix)
    return _no_labels()


def parse_string(span: Span, prefix: str) -> str:
    record, _ = _node(span, prefix)
    tokens = [token for token in span if not token.is_space]
    before = [0, *accumulate(int(not token.is_space) for token in span)]  # Leaves before each.
    phrases = [
        Phrase(before[node.start - span.start], before[node.end - span.start], node.label_ or "X")
        for node in constituents(span, prefix)
        if len(node) > 1
    ]
    if not record.starts and tokens:
        phrases = [Phrase(0, len(tokens), "X")]
    if len(tokens) == 1 and record.starts:
        phrases = []  # A lone word is one node, whatever white space it has.
    tags = tuple(_tag(token, record) for token in tokens)
    return write_tree(Tree(tuple(token.text for token in tokens), tags, tuple(phrases)))


def token_code(token: Token, prefix: str) -> int | None:
    record = _record(_alone(token), prefix)
    leaf = _leaf(token, record)
    return None if leaf is None else record.code(leaf)


def token_parent(token: Token, prefix: str) -> Span | None:
    return parent(_alone(token), prefix)


def token_labels(token: Token, prefix: str) -> tuple[str, ...]:
    _record(_alone(token), prefix)
    return _no_labels()


def token_parse_string(token: Token, prefix: str) -> str:
    tag = _tag(token, _record(_alone(token), prefix))
    return "" if token.is_space else write_tree(Tree((token.text,), (tag,), ()))


def _alone(token: Token) -> Span:
    return token.doc[token.i : token.i + 1]


def _record(span: Span, prefix: str) -> Record:
    record = record_at(span.doc, prefix, span.start_char)
    if record is None:
        raise ParserkerError(f"{span.text[:40]!r} has not been parsed. {_UNPARSED}")
    return record


def _node(span: Span, prefix: str) -> tuple[Record, int | None]:
    """A constituent's node. A sentence with no word has none, and that is no error."""
    if len(span):
        record, bounds = _record(span, prefix), (span.start_char, span.end_char)
        node = record.by_bounds.get(bounds)
        if node is not None or bounds == (record.start, record.end):
            return record, node
        if (span.start, span.end) == (span.sent.start, span.sent.end):
            raise ParserkerError(
                f"The sentence {span.text[:40]!r} has no tree, as the sentences changed after "
                "parsing. Parse the Doc again, or put the parserker component last."
            )
    raise ParserkerError(
        f"{span.text[:40]!r} is no constituent. "
        f"Use span._.{prefix}parent for the smallest one that covers it."
    )


def _leaf(token: Token, record: Record) -> int | None:
    """The leaf of a sentence's only word is its root, and covers its punctuation too."""
    if len(record.starts) == 1 and is_word(token.text):
        return 0
    return record.by_bounds.get((token.idx, token.idx + len(token)))


def _tag(token: Token, record: Record) -> str:
    if tag := token.tag_ or token.pos_:
        return tag
    leaf = _leaf(token, record)
    if leaf is None:
        return "X" if is_word(token.text) else "PUNCT"
    return record.label(leaf) or "X"


def _spans(doc: Doc, record: Record, nodes: Iterable[int]) -> list[Span]:
    spans = (doc.char_span(record.starts[i], record.ends[i], record.label(i)) for i in nodes)
    return [span for span in spans if span is not None]


@cache
def _no_labels() -> tuple[str, ...]:
    """Warns once."""
    warnings.warn(
        "This model has no categories such as NP, so ._.labels is always empty. Use ._.code, "
        "or a labelled model (en_labelled, which this release does not have yet).",
        ParserkerWarning,
        stacklevel=4,
    )
    return ()
