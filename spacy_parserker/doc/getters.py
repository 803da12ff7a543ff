"""What the extensions return, and the trees that all else is computed from.

A record counts characters, not tokens. After retokenising, a node stands as long as its
bounds are still those of tokens: that is, while ``Doc.char_span`` finds it.
"""

import warnings
from collections.abc import Iterable, Iterator
from functools import cache

from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError, ParserkerWarning
from ..treebanks.brackets import write_tree
from ..trees.tree import Phrase, Tree, join_functions
from .placing import PlacedTree, place_tree, read_tag
from .records import Record, find_record, read_records

_UNPARSED = (
    "Run a pipeline that has the parserker component on it. If it was stored or cut from "
    "another, keep whole sentences and use store_user_data=True or copy_user_data=True."
)


def doc_constituents(doc: Doc, prefix: str) -> list[Span]:
    records = _doc_records(doc, prefix)
    _warn_of_gaps(doc, (doc.char_span(x.start, x.end, alignment_mode="expand") for x in records))
    return [span for record in records for span in _spans(doc, record, range(len(record.bounds)))]


def constituents(span: Span, prefix: str) -> list[Span]:
    record, row = find_node(span, prefix)
    return [] if row is None else _spans(span.doc, record, record.list_under(row))


def children(span: Span, prefix: str) -> list[Span]:
    record, row = find_node(span, prefix)
    if row is None:
        return []
    found: list[Span] = []
    child, stop = row + 1, record.list_under(row).stop
    while child < stop:
        standing = _spans(span.doc, record, [child])
        found += standing
        child = record.list_under(child).stop if standing else child + 1
    return found


def parent(span: Span, prefix: str) -> Span | None:
    if not len(span):
        return None
    record, bounds = _sentence_record(span, prefix), (span.start_char, span.end_char)
    for row in record.list_covering(*bounds):
        if record.bounds[row] != bounds:
            for standing in _spans(span.doc, record, [row]):
                return standing
    return None


def code(span: Span, prefix: str) -> int | None:
    record, row = find_node(span, prefix)
    return None if row is None else record.code(row)


def probability(span: Span, prefix: str) -> float | None:
    record, row = find_node(span, prefix)
    return None if row is None else record.values["probabilities"][row]


def labels(span: Span, prefix: str) -> tuple[str, ...]:
    record, row = find_node(span, prefix)
    if not record.is_labelled:
        return _no_labels()
    return () if row is None else record.categories(row)


def functions(span: Span, prefix: str) -> tuple[str, ...]:
    record, row = find_node(span, prefix)
    return () if row is None else join_functions(record.functions(row))


def parse_string(span: Span, prefix: str) -> str:
    return write_tree(read_tree(span, prefix))


def read_tree(span: Span, prefix: str) -> Tree:
    """The tree of a constituent."""
    return place_tree(*find_node(span, prefix), span).tree


def read_trees(text: Doc | Span, prefix: str) -> Iterator[PlacedTree]:
    """The tree of each of a Doc's sentences, or that of one constituent."""
    if isinstance(text := check_text(text), Span):
        spans = [text]
    else:
        _warn_of_gaps(text, spans := sentences(text, prefix))
    return (place_tree(*find_node(span, prefix), span) for span in spans)


def read_sentence(span: Span, prefix: str) -> PlacedTree:
    """The tree of the sentence in which a span starts. Unlike a part of it, this has the arcs."""
    sentence = _sentence_of(span.doc, _sentence_record(span, prefix))
    return place_tree(*find_node(sentence, prefix), sentence)


def locate_text(span: Span) -> int:
    """Where the text of a span's tree starts in the Doc: at its first token that is no space."""
    return next((token.idx for token in span if not token.text.isspace()), span.start_char)


def sentences(doc: Doc, prefix: str) -> list[Span]:
    """The sentences that were parsed, whatever ``doc.sents`` has become since."""
    return [_sentence_of(doc, record) for record in _doc_records(doc, prefix)]


def sentences_over(span: Span, prefix: str) -> Iterator[Span]:
    """The parsed sentences that have any of a span's tokens."""
    while len(span):
        yield (sentence := _sentence_of(span.doc, _sentence_record(span, prefix)))
        span = span.doc[sentence.end : span.end]


def check_text(text: Doc | Span) -> Doc | Span:
    if not isinstance(text, Doc | Span):
        raise ParserkerError(f"This takes a parsed Doc or a Span, not a {type(text).__name__}.")
    return text


def token_code(token: Token, prefix: str) -> int | None:
    record = _sentence_record(_as_span(token), prefix)
    leaf = record.find_word(token.text, token.idx)
    return None if leaf is None else record.code(leaf)


def token_parent(token: Token, prefix: str) -> Span | None:
    return parent(_as_span(token), prefix)


def token_labels(token: Token, prefix: str) -> tuple[str, ...]:
    record = _sentence_record(_as_span(token), prefix)
    if not record.is_labelled:
        return _no_labels()
    leaf = record.find_word(token.text, token.idx)
    return () if leaf is None else record.categories(leaf)


def token_parse_string(token: Token, prefix: str) -> str:
    record = _sentence_record(_as_span(token), prefix)
    leaf = record.find_word(token.text, token.idx)
    chain = tuple(
        Phrase(0, 1, label) for label in (() if leaf is None else record.categories(leaf))
    )
    return (
        ""
        if token.text.isspace()
        else write_tree(Tree((token.text,), (read_tag(record, token),), chain))
    )


def _as_span(token: Token) -> Span:
    return token.doc[token.i : token.i + 1]


def _doc_records(doc: Doc, prefix: str) -> list[Record]:
    records = read_records(doc, prefix)
    if len(doc) and not records:
        raise ParserkerError(f"This Doc has not been parsed. {_UNPARSED}")
    return records


def _sentence_of(doc: Doc, record: Record) -> Span:
    if (sentence := doc.char_span(record.start, record.end)) is None:
        raise ParserkerError(
            "A later component merged tokens across a sentence boundary. "
            "Put the parserker component after it."
        )
    return sentence


def _warn_of_gaps(doc: Doc, parsed: Iterable[Span | None]) -> None:
    if sum(len(span or ()) for span in parsed) < len(doc):
        warnings.warn(f"Part of this Doc has no tree. {_UNPARSED}", ParserkerWarning, stacklevel=4)


def _sentence_record(span: Span, prefix: str) -> Record:
    record = find_record(span.doc, prefix, span.start_char)
    if record is None:
        raise ParserkerError(f"{span.text[:40]!r} has not been parsed. {_UNPARSED}")
    return record


def find_node(span: Span, prefix: str) -> tuple[Record, int | None]:
    """A constituent's row. A sentence with no word has none, and that is no error."""
    if len(span):
        record, bounds = _sentence_record(span, prefix), (span.start_char, span.end_char)
        row = record.rows.get(bounds)
        if row is not None or bounds == (record.start, record.end):
            return record, row
        if (span.start, span.end) == (span.sent.start, span.sent.end):
            raise ParserkerError(
                f"The sentence {span.text[:40]!r} has no tree, as the sentences changed after "
                "parsing. Parse the Doc again, or put the parserker component last."
            )
    raise ParserkerError(
        f"{span.text[:40]!r} is no constituent. "
        f"Use span._.{prefix}parent for the smallest one that covers it."
    )


def _spans(doc: Doc, record: Record, rows: Iterable[int]) -> list[Span]:
    spans = (doc.char_span(*record.bounds[i], record.label(i)) for i in rows)
    return [span for span in spans if span is not None]


@cache
def _no_labels() -> tuple[str, ...]:
    """The empty labels of a model with no categories, with a warning the first time."""
    warnings.warn(
        "This model has no categories such as NP, so ._.labels is always empty. Use ._.code, "
        'or the labelled model: config={"pretrained": "en_labelled"}.',
        ParserkerWarning,
        stacklevel=4,
    )
    return ()
