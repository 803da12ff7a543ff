"""Tree patterns on parsed text. Each function takes a Doc or a constituent."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..patterns import Pattern
from . import getters
from .placing import PlacedTree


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
        for bounds in compiled.find(placed.tree)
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
        for node, named in compiled.match(placed.tree, every_way=True)
    ]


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
