"""Picking phrases out of parsed text. Each function takes a Doc or a constituent."""

from collections.abc import Iterable
from typing import Literal

from spacy.tokens import Doc, Span

from ..errors import check_setting, needs_categories
from ..trees.categories import split_label
from ..trees.punctuation import is_word
from ..trees.tree import Phrase, find_parents
from . import getters
from .categories import warn_of_unknown, warn_of_unknown_functions
from .placing import PlacedTree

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
    spans, trees = [], []
    for placed in getters.read_trees(text, prefix):
        trees.append(tree := placed.tree)
        if wanted and not tree.is_labelled:
            raise needs_categories(min(wanted))
        found = [
            span
            for span, chain in tree.chains.items()
            if tree.is_constituent(*span)
            and any(_has_label(node, categories, functions) for node in chain)
            and min_words <= max(tree.count_words(*span), 1)  # A treebank's may be punctuation.
            and (max_words is None or tree.count_words(*span) <= max_words)
            and chain[0].probability >= min_probability
        ]
        parents = find_parents([start for start, _ in found], [end for _, end in found])
        inner = set(parents)
        for i, (span, parent) in enumerate(zip(found, parents, strict=True)):
            if {"all": True, "outermost": parent < 0, "innermost": i not in inner}[which]:
                spans.append(placed.make_span(*span))
    if categories:
        warn_of_unknown(categories, text, trees, prefix)
    whole = {phrase.label for tree in trees for phrase in tree.phrases}  # Some have a hyphen.
    tags = {tag for name in (categories or set()) - whole for tag in split_label(name)[1]}
    warn_of_unknown_functions(tags | (functions or set()), text, trees, prefix)
    return spans


def _as_set(names: str | Iterable[str] | None) -> set[str] | None:
    return None if names is None else {names} if isinstance(names, str) else set(names)


def _has_label(node: Phrase, categories: set[str] | None, functions: set[str] | None) -> bool:
    """Whether a node passes both tests. None passes anything."""
    names = {node.label, *(f"{node.label}-{tag}" for tag in node.functions)} - {""}
    has_function = functions is None or not functions.isdisjoint(node.functions)
    return has_function and (categories is None or not categories.isdisjoint(names))


def without_clauses(text: Doc | Span, *, prefix: str = "") -> list[Span]:
    """The stretches of a constituent, or of each sentence, that lie in no clause under it.

    A stretch with no word is left out.
    """
    return [x for placed in getters.read_trees(text, prefix) for x in _outside_clauses(placed)]


def _outside_clauses(placed: PlacedTree) -> list[Span]:
    tree, span = placed.tree, placed.span
    if not tree.is_labelled:
        raise needs_categories("S")
    pieces, start, whole = [], span.start, (0, len(tree.tokens))
    for node, parent in zip(tree.nodes, tree.parents, strict=True):
        above = tree.nodes[parent]
        # In "because it rained", the S under the SBAR is the same clause.
        is_shell = above[:2] == whole and above.label in ("SBAR", "SBARQ")
        is_body = is_shell and node.label in ("S", "SQ", "SINV")
        if node.label in CLAUSES and node[:2] != whole and not is_body:
            clause = placed.make_span(node.start, node.end)
            pieces.append((start, clause.start))
            start = max(start, clause.end)
    stretches = (span.doc[a:b] for a, b in [*pieces, (start, span.end)])
    return [stretch for stretch in stretches if any(is_word(token.text) for token in stretch)]
