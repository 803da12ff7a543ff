"""Tree patterns on parsed text. Each function takes a Doc or a constituent."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from ..patterns import Pattern
from ..trees.parse import Parse
from ..trees.tree import Bounds
from . import getters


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
        spans.make(bounds)
        for spans in _read_trees(text, compiled, prefix)
        for bounds in compiled.find(spans.tree)
    ]


def match_pattern(
    text: Doc | Span, pattern: str, *, functions: bool = False, prefix: str = ""
) -> list[PatternMatch]:
    """A match for each node that fits a Tregex pattern, and each choice of its named nodes."""
    compiled = _compile(pattern, functions)
    return [
        PatternMatch(
            spans.make((node.start, node.end)),
            {name: spans.make((x.start, x.end)) for name, x in named.items()},
        )
        for spans in _read_trees(text, compiled, prefix)
        for node, named in compiled.match(spans.tree, every_way=True)
    ]


class _TreeSpans:
    """A parse's tree, and the Span of each of its nodes."""

    def __init__(self, doc: Doc, parse: Parse) -> None:
        self._doc, self._parse, self.tree = doc, parse, parse.tree()
        self._items = {item[:2]: item for item in reversed(parse.items)}

    def make(self, bounds: Bounds) -> Span:
        item = self._items[bounds]
        span = self._doc.char_span(*(item.node[:3] if item.node else self._parse.bounds(item)))  # type: ignore[arg-type]
        assert span is not None
        return span


def _read_trees(text: Doc | Span, pattern: Pattern, prefix: str) -> Iterator[_TreeSpans]:
    for part in getters.parts(text, prefix):
        pattern.check(getters.is_labelled(part, prefix))
        yield _TreeSpans(part.doc, getters.read_parse(part, prefix))


def _compile(pattern: str, functions: bool) -> Pattern:
    if not isinstance(pattern, str):
        raise ParserkerError(f"The pattern is a {type(pattern).__name__}. Give a string.")
    return _compile_once(pattern, functions)


@lru_cache(maxsize=32)
def _compile_once(pattern: str, functions: bool) -> Pattern:
    return Pattern(pattern, whole_labels=functions)
