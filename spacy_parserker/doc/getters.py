"""What the extensions return.

A parse counts characters, not tokens. After retokenising, a node stands as long as its
bounds are still those of tokens: that is, while ``Doc.char_span`` finds it.
"""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError, ParserkerWarning
from ..treebanks.brackets import write_tree
from ..trees.parse import Leaf, Parse
from ..trees.tree import Phrase, Tree, join_functions
from .records import parse_at, read_parses

_UNPARSED = (
    "Run a pipeline that has the parserker component on it. If it was stored or cut from "
    "another, keep whole sentences and use store_user_data=True or copy_user_data=True."
)


def doc_constituents(doc: Doc, prefix: str) -> list[Span]:
    parses = _doc_parses(doc, prefix)
    _warn_of_gaps(doc, (doc.char_span(x.start, x.end, alignment_mode="expand") for x in parses))
    return [span for parse in parses for span in _spans(doc, parse, range(len(parse.starts)))]


def constituents(span: Span, prefix: str) -> list[Span]:
    parse, node = find_node(span, prefix)
    return [] if node is None else _spans(span.doc, parse, parse.subtree(node))


def children(span: Span, prefix: str) -> list[Span]:
    parse, node = find_node(span, prefix)
    if node is None:
        return []
    found: list[Span] = []
    child, stop = node + 1, parse.subtree(node).stop
    while child < stop:
        standing = _spans(span.doc, parse, [child])
        found += standing
        child = parse.subtree(child).stop if standing else child + 1
    return found


def parent(span: Span, prefix: str) -> Span | None:
    if not len(span):
        return None
    parse, bounds = _sentence_parse(span, prefix), (span.start_char, span.end_char)
    for node in parse.covering(*bounds):
        if (parse.starts[node], parse.ends[node]) != bounds:
            for standing in _spans(span.doc, parse, [node]):
                return standing
    return None


def code(span: Span, prefix: str) -> int | None:
    parse, node = find_node(span, prefix)
    return None if node is None else parse.codes[node]


def probability(span: Span, prefix: str) -> float | None:
    parse, node = find_node(span, prefix)
    return None if node is None else parse.probabilities[node]


def labels(span: Span, prefix: str) -> tuple[str, ...]:
    parse, node = find_node(span, prefix)
    if not parse.is_labelled:
        return _no_labels()
    return () if node is None else parse.categories(node)


def functions(span: Span, prefix: str) -> tuple[str, ...]:
    parse, node = find_node(span, prefix)
    return () if node is None else join_functions(parse.functions_of(node))


def parse_string(span: Span, prefix: str) -> str:
    return write_tree(read_parse(span, prefix).tree())


def read_parse(span: Span, prefix: str) -> Parse:
    """A constituent's part of its sentence's parse, with the Doc's tokens."""
    parse, node = find_node(span, prefix)
    standing = parse.take_nodes(
        i
        for i in ([] if node is None else parse.subtree(node))
        if span.doc.char_span(parse.starts[i], parse.ends[i]) is not None
    )
    return replace(
        standing, text=span.text, start=span.start_char, tags={}, tokens=_leaves(span, parse)
    )


def add_tokens(parse: Parse, sentence: Span) -> Parse:
    """A sentence's parse that is not stored on its Doc, with the Doc's tokens."""
    return replace(parse, tokens=_leaves(sentence, parse))


def sentences(doc: Doc, prefix: str) -> list[Span]:
    """The sentences that were parsed, whatever ``doc.sents`` has become since."""
    return [_sentence_of(doc, parse) for parse in _doc_parses(doc, prefix)]


def sentences_over(span: Span, prefix: str) -> Iterator[Span]:
    """The parsed sentences that have any of a span's tokens."""
    while len(span):
        yield (sentence := _sentence_of(span.doc, _sentence_parse(span, prefix)))
        span = span.doc[sentence.end : span.end]


def check_text(text: Doc | Span) -> Doc | Span:
    if not isinstance(text, Doc | Span):
        raise ParserkerError(f"This takes a parsed Doc or a Span, not a {type(text).__name__}.")
    return text


def parts(text: Doc | Span, prefix: str) -> list[Span]:
    """The spans that have a tree each: a Doc's sentences, or the Span itself."""
    if isinstance(text := check_text(text), Span):
        return [text]
    _warn_of_gaps(text, found := sentences(text, prefix))
    return found


def is_labelled(span: Span, prefix: str) -> bool:
    return _sentence_parse(span, prefix).is_labelled


def token_code(token: Token, prefix: str) -> int | None:
    parse = _sentence_parse(_as_span(token), prefix)
    leaf = parse.leaf(token.text, token.idx)
    return None if leaf is None else parse.codes[leaf]


def token_parent(token: Token, prefix: str) -> Span | None:
    return parent(_as_span(token), prefix)


def token_labels(token: Token, prefix: str) -> tuple[str, ...]:
    parse = _sentence_parse(_as_span(token), prefix)
    if not parse.is_labelled:
        return _no_labels()
    leaf = parse.leaf(token.text, token.idx)
    return () if leaf is None else parse.categories(leaf)


def token_parse_string(token: Token, prefix: str) -> str:
    parse = _sentence_parse(_as_span(token), prefix)
    leaf = parse.leaf(token.text, token.idx)
    chain = tuple(Phrase(0, 1, label) for label in (() if leaf is None else parse.categories(leaf)))
    return "" if token.is_space else write_tree(Tree((token.text,), (_tag(token, parse),), chain))


def _as_span(token: Token) -> Span:
    return token.doc[token.i : token.i + 1]


def _doc_parses(doc: Doc, prefix: str) -> list[Parse]:
    parses = read_parses(doc, prefix)
    if len(doc) and not parses:
        raise ParserkerError(f"This Doc has not been parsed. {_UNPARSED}")
    return parses


def _sentence_of(doc: Doc, parse: Parse) -> Span:
    if (sentence := doc.char_span(parse.start, parse.end)) is None:
        raise ParserkerError(
            "A later component merged tokens across a sentence boundary. "
            "Put the parserker component after it."
        )
    return sentence


def _warn_of_gaps(doc: Doc, parsed: Iterable[Span | None]) -> None:
    if sum(len(span or ()) for span in parsed) < len(doc):
        warnings.warn(f"Part of this Doc has no tree. {_UNPARSED}", ParserkerWarning, stacklevel=4)


def _sentence_parse(span: Span, prefix: str) -> Parse:
    parse = parse_at(span.doc, prefix, span.start_char)
    if parse is None:
        raise ParserkerError(f"{span.text[:40]!r} has not been parsed. {_UNPARSED}")
    return parse


def find_node(span: Span, prefix: str) -> tuple[Parse, int | None]:
    """A constituent's node. A sentence with no word has none, and that is no error."""
    if len(span):
        parse, bounds = _sentence_parse(span, prefix), (span.start_char, span.end_char)
        node = parse.by_bounds.get(bounds)
        if node is not None or bounds == (parse.start, parse.end):
            return parse, node
        if (span.start, span.end) == (span.sent.start, span.sent.end):
            raise ParserkerError(
                f"The sentence {span.text[:40]!r} has no tree, as the sentences changed after "
                "parsing. Parse the Doc again, or put the parserker component last."
            )
    raise ParserkerError(
        f"{span.text[:40]!r} is no constituent. "
        f"Use span._.{prefix}parent for the smallest one that covers it."
    )


def _leaves(span: Span, parse: Parse) -> list[Leaf]:
    return [Leaf(t.text, t.idx, _tag(t, parse)) for t in span if not t.is_space]


def _tag(token: Token, parse: Parse) -> str:
    return token.tag_ or token.pos_ or parse.tag(token.text, token.idx)


def _spans(doc: Doc, parse: Parse, nodes: Iterable[int]) -> list[Span]:
    spans = (doc.char_span(parse.starts[i], parse.ends[i], parse.label(i)) for i in nodes)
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
