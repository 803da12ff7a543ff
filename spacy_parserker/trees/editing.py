"""Edits to a tree. Each gives a new tree, whose spaces, codes and probabilities are in step.

A node is its place in ``tree.nodes``. No edit moves the nodes that stand before the change,
so a series of edits is best made from the last node to the first.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

from ..errors import ParserkerError
from .punctuation import is_word
from .tree import Phrase, Tree


def add_phrase(tree: Tree, phrase: Phrase, under: int = -1) -> Tree:
    """Make a phrase of some tokens. It is the outermost of its span that is ``under`` a node."""
    start, end = phrase[:2]
    if start >= end:
        raise ParserkerError("A phrase needs a token. Give it an end that is after its start.")
    first = _check_span(tree, under, start, end)
    at = bisect_left(tree.phrases, (start, -end), first, key=lambda x: (x.start, -x.end))
    return replace(tree, phrases=(*tree.phrases[:at], phrase, *tree.phrases[at:]))


def remove_phrases(tree: Tree, nodes: Iterable[int]) -> Tree:
    """Put the children of each of these phrases in its place. A leaf among them stays."""
    unwanted = {node - tree.nodes[node].start for node in nodes if tree.children[node]}
    return replace(tree, phrases=tuple(x for i, x in enumerate(tree.phrases) if i not in unwanted))


def relabel(tree: Tree, node: int, label: str, functions: tuple[str, ...] | None = None) -> Tree:
    """Change a leaf's tag, or a phrase's label and, if they are given, its function tags."""
    old = tree.nodes[node]
    if not tree.children[node]:
        return replace(tree, tags=(*tree.tags[: old.start], label, *tree.tags[old.end :]))
    new = old._replace(label=label, functions=old.functions if functions is None else functions)
    at = node - old.start  # As many leaves stand before a node as tokens do.
    return replace(tree, phrases=(*tree.phrases[:at], new, *tree.phrases[at + 1 :]))


def replace_tokens(tree: Tree, under: int, start: int, end: int, new: Tree) -> Tree:
    """Put ``new`` in the place of some tokens ``under`` a node, and of their phrases there.

    With ``start == end`` this inserts. A phrase that is left with no token goes.
    """
    first = _check_span(tree, under, start, end)
    shift = len(new.tokens) - (end - start)
    phrases = []
    for i, x in enumerate(tree.phrases):
        is_above = i < first and x.end > tree.nodes[under].start
        overlaps = x.start < end and start < x.end
        if is_above or (overlaps and x.end - x.start > end - start):
            phrases.append(x._replace(end=x.end + shift))
        elif not overlaps:
            phrases.append(_move(x, shift if x.start >= end else 0))
    phrases += (_move(x, start) for x in new.phrases)
    codes = tree.codes
    if codes is not None:
        codes = {i + shift * (i >= end): x for i, x in codes.items() if not start <= i < end}
        codes |= {i + start: x for i, x in (new.codes or dict.fromkeys(new.words)).items()}
    return replace(
        tree,
        tokens=tree.tokens[:start] + new.tokens + tree.tokens[end:],
        tags=tree.tags[:start] + new.tags + tree.tags[end:],
        spaces=tree.spaces and _replace_spaces(tree, start, end, new),
        codes=codes,
        arcs=None,
        attributes=None,
    ).with_phrases(x for x in phrases if x.start < x.end)


def remove_tokens(tree: Tree, positions: Iterable[int]) -> Tree:
    """Take out these tokens, and any phrase that has no others."""
    for at in sorted(set(positions), reverse=True):
        tree = replace_tokens(tree, -1, at, at + 1, Tree((), (), ()))
    return tree


def _check_span(tree: Tree, under: int, start: int, end: int) -> int:
    """Refuse tokens that cannot be a phrase under a node, or count the phrases up to that node."""
    low, high = tree.nodes[under][:2] if under >= 0 else (0, len(tree.tokens))
    if under >= 0 and not tree.children[under]:
        raise ParserkerError(f"Node {under} is a token, so nothing goes under it. Name a phrase.")
    if not low <= start <= end <= high:
        raise ParserkerError(f"Tokens {start} to {end} are not within {low} to {high}.")
    for x in tree.phrases:
        if x.start < start < x.end < end or start < x.start < end < x.end:
            ours, theirs = (" ".join(tree.tokens[a:b]) for a, b in ((start, end), x[:2]))
            raise ParserkerError(f"{ours!r} would cross the phrase {theirs!r}. Remove that first.")
    return under - low + 1


def _move(phrase: Phrase, by: int) -> Phrase:
    return phrase._replace(start=phrase.start + by, end=phrase.end + by)


def _replace_spaces(tree: Tree, start: int, end: int, new: Tree) -> tuple[str, ...]:
    """New tokens end with the space that the old ones did, and no two words run together."""
    before, after = [*tree.spaces[:start]], tree.spaces[end:]
    last = tree.spaces[end - 1] if end else " "
    if start == end and after and is_word(tree.tokens[end]):
        last = last or " "
    if before and not before[-1]:
        before[-1] = last if not new.tokens else " " if start == end else ""
    inner = [*(new.spaces or " " * len(new.tokens))[:-1], last] if new.tokens else []
    return (*before, *inner, *after)
