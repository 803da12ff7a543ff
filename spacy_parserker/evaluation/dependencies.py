"""Scoring arcs over a treebank's words, in which contractions are apart: "de el" for "del"."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import ParserkerWarning
from ..files import STDIN, read_text
from ..treebanks import conllu
from ..trees.arcs import Arcs
from ..trees.tree import Tree
from .attachment import ArcScores


def read_words(trees: Sequence[Tree], encoding: str) -> list[Tree]:
    """The trees, with those from CoNLL-U read again over their words. A pipe's lose their arcs."""
    found: dict[str, Tree] = {}
    for source in dict.fromkeys(x.origin.rpartition(", line ")[0] for x in trees if x.arcs):
        if Path(source) == STDIN or not Path(source).is_file():
            _warn(f"{source} can be read only once", "Give the treebank as a file.")
            continue
        text = read_text(Path(source), encoding)
        with warnings.catch_warnings(action="ignore", category=ParserkerWarning):
            found |= {x.origin: x for x in conllu.read_trees(text, source, True, as_words=True)}
    return [found.get(tree.origin) or replace(tree, arcs=None) for tree in trees]


def score_arcs(gold: Sequence[Tree], predicted: Sequence[Tree]) -> dict[str, float]:
    """The figures of ``ArcScores``, and the number of "words", if both sides have arcs.

    Every word of a sentence on which the parser failed is wrong.
    """
    if not any(tree.arcs for tree in gold) or not any(tree.arcs for tree in predicted):
        return {}
    scores = ArcScores()
    for expected, found in zip(gold, predicted, strict=True):
        if not expected.arcs:
            continue
        size = len(expected.tokens)
        if found.arcs and len(found.tokens) != size:
            _warn(
                f"{found.origin}: this sentence has other words than that of {expected.origin}",
                "Split its contractions as the treebank does.",
            )
            return {}
        blank = ("",) * size
        scores.add(expected.arcs, found.arcs or Arcs((-2,) * size, blank, blank, blank))
    overall = scores.overall | {"words": scores.counts["tokens"]}
    if all(tree.arcs.roles is None for tree in predicted if tree.arcs):
        overall.pop("roles", None)
    return overall


def _warn(cause: str, fix: str) -> None:
    warnings.warn(f"{cause}, so dependencies are not scored. {fix}", ParserkerWarning, stacklevel=3)
