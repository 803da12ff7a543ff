"""Measures of syntactic complexity: Lu's (2010) counts and ratios, and those of a tree's shape."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ..errors import ParserkerWarning
from ..patterns import Pattern
from ..trees.punctuation import is_word
from ..trees.tree import Tree
from .shapes import measure_shape

Measures = dict[str, float | None]

# A Unit is a sentence's main clause, or a further one joined to it. A Finite clause has a tensed
# verb, or joined ones, at its head, or is a command.
_MACROS = """
@ Main       S|SBARQ|SINV|SQ;
@ Tensed     MD|VBD|VBP|VBZ;
@ Headed     __ <# @Tensed;
@ Finite     S|SINV|SQ [== @Headed | < (VP [== @Headed | < CC < (VP == @Headed)])
                        | > ROOT <, (VP <# VB)];
@ Unit       @Main [> ROOT | $-- @Main !>> SBAR|VP];
@ Dependent  SBAR < @Finite;
"""
_STRUCTURES = {
    "VP": "VP > S|SINV|SQ; @Tensed > (SQ !< VP)",
    "C": "@Finite; FRAG > ROOT !<< @Finite",
    "T": "@Unit; FRAG > ROOT !<< @Unit",
    "DC": "@Dependent",
    "CT": "@Unit << @Dependent",
    "CP": "ADJP|ADVP|NP|VP < CC",
    "CN": """NP !> NP [<< JJ|POS|PP|S|VBG | << (NP $++ NP !$+ CC)];
        SBAR [$+ VP | > VP] [<, S | <# WHNP | <# (IN < that|for)];
        S $+ VP < (VP <# TO|VBG)""",
}
RATIOS = {"MLS": "W/S", "MLT": "W/T", "MLC": "W/C"} | {
    name: name
    for name in [
        "C/S", "VP/T", "C/T", "DC/C", "DC/T", "T/S", "CT/T", "CP/T", "CP/C", "CN/T", "CN/C",
    ]
}  # fmt: skip
COLUMNS = ("W", "S", *_STRUCTURES, *RATIOS, "depth", "max_depth", "yngve", "frazier")
_PENN_TAG = re.compile(r"(NN|VB|JJ|RB|PRP|W[DPR]).*|C[CD]|P?DT|EX|FW|IN|LS|MD|POS|RP|SYM|TO|UH|\W")


def measure_trees(trees: Iterable[Tree]) -> Measures:
    """One document's measures, under the names in COLUMNS. None is one that has no value."""
    totals: Counter[str] = Counter()
    depth, max_depth, yngve, frazier = 0, 0, 0, 0.0
    for tree in (each.bracketed for each in trees):
        if tags := [tag for x, tag in zip(tree.tokens, tree.tags, strict=True) if is_word(x)]:
            totals.update(W=len(tags), S=1, penn=sum(bool(_PENN_TAG.fullmatch(x)) for x in tags))
            totals.update(_count_structures(tree))
            shape = measure_shape(tree)
            depth, max_depth = depth + shape.depth, max(max_depth, shape.depth)
            yngve, frazier = yngve + shape.yngve, frazier + shape.frazier
    found: Measures = {name: totals[name] for name in ("W", "S", *_STRUCTURES)}
    if 2 * totals["penn"] < totals["W"]:
        found |= dict.fromkeys(_STRUCTURES)
        message = (
            "Lu's counts need the Penn Treebank's tags, which these trees lack, so they are left "
            "empty. For English, parse with en_labelled."
        )
        warnings.warn(message, ParserkerWarning, stacklevel=3)
    for name, ratio in RATIOS.items():
        found[name] = _divide(*(found[count] for count in ratio.split("/")))
    return found | {
        "depth": _divide(depth, totals["S"]),
        "max_depth": max_depth if totals["S"] else None,
        "yngve": _divide(yngve, totals["W"]),
        "frazier": _divide(frazier, totals["W"]),
    }


def _count_structures(tree: Tree) -> dict[str, int]:
    # In lower case, no word is taken for a label.
    lowered = replace(tree, tokens=tuple(map(str.lower, tree.tokens)))
    return {name: _compile(name).count(lowered) for name in _STRUCTURES}


@cache
def _compile(name: str) -> Pattern:
    return Pattern(_MACROS + _STRUCTURES[name])


def _divide(count: float | None, units: float | None) -> float | None:
    return count / units if count is not None and units else None
