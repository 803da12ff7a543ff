"""Picking phrases out of parsed text. Each function takes a Doc or a constituent."""

from collections.abc import Iterable
from typing import Literal

from spacy.tokens import Doc, Span

from ..errors import check_setting, needs_categories
from ..trees.parse import Item, Parse
from ..trees.punctuation import is_word
from ..trees.tree import find_parents
from . import getters
from .categories import warn_of_unknown

CLAUSES = frozenset(["S", "SBAR", "SBARQ", "SINV", "SQ"])


def find_phrases(
    text: Doc | Span,
    category: str | Iterable[str] | None = None,
    *,
    function: str | Iterable[str] | None = None,
    which: Literal["all", "outermost", "innermost"] = "all",
    min_words: int = 1,
    max_words: int | None = None,
    min_probability: float = 0.0,
    prefix: str = "",
) -> list[Span]:
    """The nodes that pass every test, parents first. ``which`` then chooses among those.

    A category may come with a function tag, as in "NP-SBJ". Of several, any one will do.
    """
    known = which in ("all", "outermost", "innermost")
    check_setting("which", which, known, "all, outermost or innermost")
    categories, functions = _as_set(category), _as_set(function)
    wanted = (categories or set()) | (functions or set())
    spans, parses = [], []
    for part in getters.parts(text, prefix):
        if wanted and not getters.is_labelled(part, prefix):
            raise needs_categories(min(wanted))
        parses.append(parse := getters.read_parse(part, prefix))
        found = [
            item
            for item in parse.items
            if item.node
            and _has_label(item, categories, functions)
            and min_words <= max(parse.count_words(item), 1)  # A treebank's may be punctuation.
            and (max_words is None or parse.count_words(item) <= max_words)
            and item.node.probability >= min_probability
        ]
        parents = find_parents([item.first for item in found], [item.last for item in found])
        inner = set(parents)
        for i, (item, parent) in enumerate(zip(found, parents, strict=True)):
            if {"all": True, "outermost": parent < 0, "innermost": i not in inner}[which]:
                spans.append(_span(part.doc, parse, item))
    if categories:
        warn_of_unknown(categories, text, parses, prefix)
    return spans


def _as_set(names: str | Iterable[str] | None) -> set[str] | None:
    return None if names is None else {names} if isinstance(names, str) else set(names)


def _has_label(item: Item, categories: set[str] | None, functions: set[str] | None) -> bool:
    """Whether one of an item's categories passes both tests. None passes anything."""
    if categories is None and functions is None:
        return True
    return any(
        (categories is None or categories & {x.label, *(f"{x.label}-{f}" for f in x.functions)})
        and (functions is None or functions.intersection(x.functions))
        for x in (item.phrases if item.node and item.node.labels else ())
    )


def without_clauses(text: Doc | Span, *, prefix: str = "") -> list[Span]:
    """The stretches of a constituent, or of each sentence, that lie in no clause under it.

    A stretch with no word is left out.
    """
    return [span for part in getters.parts(text, prefix) for span in _outside_clauses(part, prefix)]


def _outside_clauses(span: Span, prefix: str) -> list[Span]:
    parse = getters.read_parse(span, prefix)
    if not getters.is_labelled(span, prefix):
        raise needs_categories("S")
    # In "because it rained", the S under the SBAR is the same clause.
    is_shell = bool(parse.items) and parse.items[0].chain[-1:] in [("SBAR",), ("SBARQ",)]
    pieces, start = [], span.start
    for item, parent in zip(parse.items[1:], parse.parents[1:], strict=True):
        is_body = is_shell and parent == 0 and item.chain[:1] in [("S",), ("SQ",), ("SINV",)]
        if CLAUSES.intersection(item.chain) and not is_body:
            clause = _span(span.doc, parse, item)
            pieces.append((start, clause.start))
            start = max(start, clause.end)
    stretches = (span.doc[a:b] for a, b in [*pieces, (start, span.end)])
    return [stretch for stretch in stretches if any(is_word(token.text) for token in stretch)]


def _span(doc: Doc, parse: Parse, item: Item) -> Span:
    span = doc.char_span(*(item.node[:3] if item.node else parse.bounds(item)))  # type: ignore[arg-type]
    assert span is not None
    return span
