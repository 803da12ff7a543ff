"""Tree patterns on parsed text. Each function takes a Doc or a constituent."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from spacy.tokens import Doc, Span, Token

from ..analysis.content_heads import find_content_heads
from ..errors import ParserkerError
from ..patterns import Pattern
from ..trees.tree import Tree
from . import getters
from .placing import PlacedTree

# For each attribute of a pattern: what a component marks on a Doc, and where a token has it.
_ATTRIBUTES = {
    "lemma": ("LEMMA", "lemma_"),
    "morph": ("MORPH", "morph"),
    "pos": ("POS", "pos_"),
    "entity": ("ENT_IOB", "ent_type_"),  # A recogniser marks the tokens outside entities too.
}


@dataclass(frozen=True)
class PatternMatch:
    """The node that a pattern begins with, and those that it names. ``match[name]`` gives one."""

    span: Span
    named: dict[str, Span]

    def __getitem__(self, name: str) -> Span:
        return self.named[name]


def find_pattern(
    text: Doc | Span, pattern: str, *, functions: bool = False, prefix: str = ""
) -> list[Span]:
    """The nodes that match a Tregex pattern, parents first and each span once.

    With ``functions``, a label is always spelt with its function tags, so NP misses an NP-SBJ.
    """
    compiled = _compile(pattern, functions)
    return [
        placed.make_span(*bounds)
        for placed in _read_trees(text, compiled, prefix)
        for bounds in fit_pattern(compiled, placed, prefix).find(placed.tree)
    ]


def match_pattern(
    text: Doc | Span, pattern: str, *, functions: bool = False, prefix: str = ""
) -> list[PatternMatch]:
    """A match for each node that fits a Tregex pattern, and each choice of its named nodes."""
    compiled = _compile(pattern, functions)
    return [
        PatternMatch(
            placed.make_span(node.start, node.end),
            {name: placed.make_span(x.start, x.end) for name, x in named.items()},
        )
        for placed in _read_trees(text, compiled, prefix)
        for node, named in fit_pattern(compiled, placed, prefix).match(placed.tree, every_way=True)
    ]


def fit_pattern(pattern: Pattern, placed: PlacedTree, prefix: str) -> Pattern:
    """The pattern for one tree of a Doc, which sees the attributes of that tree's tokens."""
    if not pattern.attributes or not placed.tokens:
        return pattern
    span, record = placed.span, placed.record
    is_whole = (span.start_char, span.end_char) == (record.start, record.end)
    whole = placed if is_whole else getters.read_sentence(span, prefix)
    attributes = read_attributes(span.doc, whole.tokens, pattern.attributes)
    first = sum(token.i < span.start for token in whole.tokens)
    return give_attributes(pattern, replace(whole.tree, attributes=attributes), first)


def give_attributes(pattern: Pattern, sentence: Tree, first: int = 0) -> Pattern:
    """The pattern for a sentence, or for its phrase that begins at the token ``first``."""
    needs_rules = sentence.is_labelled and not sentence.arcs
    return pattern.within(sentence, first, find_content_heads(sentence) if needs_rules else None)


def read_attributes(
    doc: Doc, tokens: Sequence[Token], wanted: Collection[str]
) -> dict[str, tuple[str, ...]]:
    """Some tokens' values, for each wanted attribute that a component has set on their Doc."""
    return {
        name: tuple(str(getattr(token, field)) for token in tokens)
        for name, (mark, field) in _ATTRIBUTES.items()
        if name in wanted and doc.has_annotation(mark)
    }


def _read_trees(text: Doc | Span, pattern: Pattern, prefix: str) -> Iterator[PlacedTree]:
    for placed in getters.read_trees(text, prefix):
        pattern.check(placed.tree.is_labelled, placed.tree.has_functions)
        yield placed


def _compile(pattern: str, functions: bool) -> Pattern:
    if not isinstance(pattern, str):
        raise ParserkerError(f"The pattern is a {type(pattern).__name__}. Give a string.")
    return _compile_once(pattern, functions)


@lru_cache(maxsize=32)
def _compile_once(pattern: str, functions: bool) -> Pattern:
    return Pattern(pattern, whole_labels=functions)
