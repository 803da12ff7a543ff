"""A parser's trees, laid over the gold tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ..analysis.signatures import Coder, Signature, read_signatures
from ..errors import ParserkerError
from ..trees.spelling import plain
from ..trees.tree import Bounds, Phrase, Tree
from .unlabelled import scored_words


class Prediction(NamedTuple):
    """A parser's tree. A model's also has the signature and the probability of its nodes."""

    tree: Tree
    signatures: Mapping[Bounds, Signature] = {}
    probabilities: Mapping[Bounds, float] = {}

    @property
    def spans(self) -> list[Bounds]:
        return [phrase[:2] for phrase in self.tree.phrases]

    @staticmethod
    def from_model(tree: Tree, coder: Coder | None = None) -> "Prediction":
        signatures = {x: y for x, y in read_signatures(tree, coder).items() if y.code is not None}
        chances = {x[:2]: x.probability for x in tree.phrases if x.label or not tree.is_labelled}
        return Prediction(tree.bracketed, signatures, chances)

    def spread(self, gold: Tree, positions: Sequence[int]) -> "Prediction":
        """This prediction over all the gold tokens, among which its own have these positions."""

        def moved(start: int, end: int) -> Bounds:
            return positions[start], positions[end - 1] + 1

        own = dict(zip(positions, self.tree.tags, strict=True))
        tags = tuple(own.get(i, "") for i in range(len(gold.tokens)))
        phrases = tuple(Phrase._make((*moved(*x[:2]), *x[2:])) for x in self.tree.phrases)
        arcs = self.tree.arcs if len(positions) == len(gold.tokens) else None
        return Prediction(
            Tree(gold.tokens, tags, phrases, is_labelled=self.tree.is_labelled, arcs=arcs),
            {moved(*bounds): x for bounds, x in self.signatures.items()},
            {moved(*bounds): x for bounds, x in self.probabilities.items()},
        )


def align(gold: Sequence[Tree], predicted: Sequence[Tree]) -> list[Prediction]:
    """A file's trees, laid over the gold ones. Each needs at least the scored tokens.

    One with no tokens at all is a parser's failure, and counts as a tree with no brackets.
    """
    categories = {phrase.label for tree in gold for phrase in tree.phrases} - {"X", ""}
    labels = [phrase.label in categories for tree in predicted for phrase in tree.phrases]
    is_labelled, aligned = 2 * sum(labels) > len(labels), []
    for expected, found, words in zip(gold, predicted, scored_words(gold), strict=False):
        if not found.tokens:
            blank = Tree(expected.tokens, ("",) * len(expected.tokens), (), failed=True)
            aligned.append(Prediction(replace(blank, is_labelled=is_labelled)))
            continue
        positions = _kept(expected, found, words)
        tokens = (plain(expected.tokens[i]) for i in positions)
        for wanted, token in zip_longest(tokens, map(plain, found.tokens), fillvalue=""):
            if wanted != token:
                raise ParserkerError(
                    f"{found.origin}: this tree has {_name(token)} where that of {expected.origin} "
                    f"has {_name(wanted)}. Give trees of the same tokens, in the same order."
                )
        own = Prediction(replace(found, is_labelled=is_labelled))
        aligned.append(own.spread(expected, positions))
    if len(gold) != len(predicted):
        raise ParserkerError(
            f"{max(gold, predicted, key=len)[len(aligned)].origin}: this tree has no counterpart. "
            f"There are {len(gold)} gold trees and {len(predicted)} predicted. Give one for each."
        )
    return aligned


def drop_unpaired(gold: Sequence[Tree], predicted: Sequence[Tree]) -> Sequence[Tree]:
    """The predicted trees, less those that stand for a skipped gold tree or for a blank line.

    ``gold`` has a tree with no tokens in the place of each that was skipped.
    """
    if len(gold) == len(predicted):
        return [found for expected, found in zip(gold, predicted, strict=True) if expected.tokens]
    parsed = [tree for tree in predicted if tree.tokens]
    return parsed if len(parsed) == sum(bool(tree.tokens) for tree in gold) else predicted


def _kept(gold: Tree, found: Tree, scored: list[bool]) -> list[int]:
    """The positions of the gold tokens that a predicted tree should have."""
    if len(found.tokens) == sum(scored):
        return [i for i, word in enumerate(scored) if word]
    kept: list[int] = []
    tokens = [*map(plain, found.tokens), None]
    for i, token in enumerate(map(plain, gold.tokens)):
        if scored[i] or token == tokens[min(len(kept), len(found.tokens))]:
            kept.append(i)
    return kept


def _name(token: str) -> str:
    return repr(token[:40]) if token else "no more tokens"
