"""What the extensions return.

Records count characters, not tokens. After retokenising, a node stands as long as its
bounds are still those of tokens: that is, while ``Doc.char_span`` finds it.
"""

import warnings
from collections.abc import Iterable
from functools import cache

from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError, ParserkerWarning
from ..trees.brackets import write_tree
from ..trees.outline import Leaf, Node, Outline
from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree
from .records import Record, read_records, record_at

_UNPARSED = (
    "Run a pipeline that has the parserker component on it. If it was stored or cut from "
    "another, keep whole sentences and use store_user_data=True or copy_user_data=True."
)


def doc_constituents(doc: Doc, prefix: str) -> list[Span]:
    records = _records(doc, prefix)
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
    record, node = _node(span, prefix)
    if not record.is_labelled:
        return _no_labels()
    return () if node is None else record.labels(node)


def parse_string(span: Span, prefix: str) -> str:
    return write_tree(outline(span, prefix).tree())


def outline(span: Span, prefix: str) -> Outline:
    """A constituent's nodes and tokens, free of spaCy, for whatever shows or stores a tree."""
    record, node = _node(span, prefix)
    tokens = [
        Leaf(token.text, token.idx, _tag(token, record)) for token in span if not token.is_space
    ]
    nodes = [
        Node(
            record.starts[i],
            record.ends[i],
            record.label(i),
            record.labels(i),
            record.code(i),
            record.stored["probabilities"][i],
        )
        for i in ([] if node is None else record.subtree(node))
        if span.doc.char_span(record.starts[i], record.ends[i]) is not None
    ]
    return Outline(span.text, span.start_char, tokens, nodes)


def sentences(doc: Doc, prefix: str) -> list[Span]:
    """Those that were parsed, whatever ``doc.sents`` has become since."""
    found = [doc.char_span(record.start, record.end) for record in _records(doc, prefix)]
    if any(sentence is None for sentence in found):
        raise ParserkerError(
            "A later component merged tokens across a sentence boundary. "
            "Put the parserker component after it."
        )
    return [sentence for sentence in found if sentence is not None]


def parts(text: Doc | Span, prefix: str) -> list[Span]:
    """Those that have a tree each."""
    if not isinstance(text, Doc | Span):
        raise ParserkerError(f"This takes a parsed Doc or a Span, not a {type(text).__name__}.")
    return sentences(text, prefix) if isinstance(text, Doc) else [text]


def is_labelled(span: Span, prefix: str) -> bool:
    return _record(span, prefix).is_labelled


def token_code(token: Token, prefix: str) -> int | None:
    record = _record(_alone(token), prefix)
    leaf = _leaf(token, record)
    return None if leaf is None else record.code(leaf)


def token_parent(token: Token, prefix: str) -> Span | None:
    return parent(_alone(token), prefix)


def token_labels(token: Token, prefix: str) -> tuple[str, ...]:
    record = _record(_alone(token), prefix)
    if not record.is_labelled:
        return _no_labels()
    leaf = _leaf(token, record)
    return () if leaf is None else record.labels(leaf)


def token_parse_string(token: Token, prefix: str) -> str:
    record = _record(_alone(token), prefix)
    leaf = _leaf(token, record)
    chain = tuple(Phrase(0, 1, label) for label in (() if leaf is None else record.labels(leaf)))
    return "" if token.is_space else write_tree(Tree((token.text,), (_tag(token, record),), chain))


def _alone(token: Token) -> Span:
    return token.doc[token.i : token.i + 1]


def _records(doc: Doc, prefix: str) -> list[Record]:
    records = read_records(doc, prefix)
    if len(doc) and not records:
        raise ParserkerError(f"This Doc has not been parsed. {_UNPARSED}")
    return records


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
    if record.is_labelled:
        return record.tags.get(token.idx, "X")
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
        'or the labelled model: config={"pretrained": "en_labelled"}.',
        ParserkerWarning,
        stacklevel=4,
    )
    return ()
