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
from .categories import warn_of_unknown_functions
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
    return [
        placed.make_span(*bounds)
        for placed, fitted in fit_pattern(_compile(pattern, functions), text, prefix)
        for bounds in fitted.find(placed.tree)
    ]


def match_pattern(
    text: Doc | Span, pattern: str, *, functions: bool = False, prefix: str = ""
) -> list[PatternMatch]:
    """A match for each node that fits a Tregex pattern, and each choice of its named nodes."""
    return [
        PatternMatch(
            placed.make_span(node.start, node.end),
            {name: placed.make_span(x.start, x.end) for name, x in named.items()},
        )
        for placed, fitted in fit_pattern(_compile(pattern, functions), text, prefix)
        for node, named in fitted.match(placed.tree, every_way=True)
    ]


def fit_pattern(
    pattern: Pattern, text: Doc | Span, prefix: str
) -> Iterator[tuple[PlacedTree, Pattern]]:
    """Each tree, with the pattern that sees the attributes of its tokens."""
    names, trees = list_annotated(getters.check_text(text).doc, pattern.attributes), []
    for placed in getters.read_trees(text, prefix):
        pattern.check(placed.tree.is_labelled, placed.tree.has_functions)
        trees += [placed.tree] if pattern.functions else []
        yield placed, _fit_one(pattern, placed, names, prefix)
    warn_of_unknown_functions(pattern.functions, text, trees, prefix)


def _fit_one(pattern: Pattern, placed: PlacedTree, names: Collection[str], prefix: str) -> Pattern:
    if not pattern.attributes or not placed.tokens:
        return pattern
    span, record = placed.span, placed.record
    is_whole = (span.start_char, span.end_char) == (record.start, record.end)
    whole = placed if is_whole else getters.read_sentence(span, prefix)
    attributes = read_attributes(whole.tokens, names)
    first = sum(token.i < span.start for token in whole.tokens)
    return give_attributes(pattern, replace(whole.tree, attributes=attributes), first)


def give_attributes(pattern: Pattern, sentence: Tree, first: int = 0) -> Pattern:
    """The pattern for a sentence, or for its phrase that begins at the token ``first``."""
    needs_rules = sentence.is_labelled and not sentence.arcs
    return pattern.within(sentence, first, find_content_heads(sentence) if needs_rules else None)


def list_annotated(doc: Doc, wanted: Collection[str]) -> list[str]:
    """The wanted attributes that a component has set. This may read every token."""
    return [x for x, (mark, _) in _ATTRIBUTES.items() if x in wanted and doc.has_annotation(mark)]


def read_attributes(tokens: Sequence[Token], names: Collection[str]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(str(getattr(x, _ATTRIBUTES[name][1])) for x in tokens) for name in names}


def _compile(pattern: str, functions: bool) -> Pattern:
    if not isinstance(pattern, str):
        raise ParserkerError(f"The pattern is a {type(pattern).__name__}. Give a string.")
    return _compile_once(pattern, functions)


@lru_cache(maxsize=32)
def _compile_once(pattern: str, functions: bool) -> Pattern:
    return Pattern(pattern, whole_labels=functions)
