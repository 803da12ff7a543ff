"""A sentence's Universal Dependencies (de Marneffe et al. 2021), which stand beside its phrases."""

from collections.abc import Sequence
from typing import NamedTuple

# The features that tell what kind of statement a clause makes. No other morphology is learnt.
TRAITS = (
    "Mood=Cnd", "Mood=Imp", "Mood=Sub", "Polarity=Neg", "PronType=Int", "PronType=Neg",
    "PronType=Rel", "VerbForm=Fin", "Voice=Pass",
)  # fmt: skip
RELATIONS = frozenset([  # Without their subtypes.
    "root", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf",
    "compound", "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed",
    "flat", "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "vocative", "xcomp",
])  # fmt: skip
ROLES = (
    "nsubj", "nsubj:pass", "csubj", "obj", "iobj", "obl", "obl:agent", "ccomp", "xcomp", "advcl",
)  # fmt: skip


class Role(NamedTuple):
    """The positions of a predicate and of its argument's head, and one of ``ROLES``."""

    predicate: int
    argument: int
    name: str


class Arcs(NamedTuple):
    """A dependency tree, with one root and no cycle. The first four have an entry for each token.

    heads: the position of its head, or -1 for the root.
    relations: such as "root", "obj" or "nsubj:pass".
    pos: universal parts of speech.
    traits: those of ``TRAITS`` that it has, as in "Polarity=Neg|VerbForm=Fin".
    roles: every predicate's arguments in order, the understood ones too, as in enhanced
        dependencies. None if the source has no word on those.
    unstated: the traits that the source never marks, so that their absence means nothing.
    """

    heads: tuple[int, ...]
    relations: tuple[str, ...]
    pos: tuple[str, ...]
    traits: tuple[str, ...]
    roles: tuple[Role, ...] | None = None
    unstated: frozenset[str] = frozenset()


def to_role(relation: str) -> str:
    """The role for a basic or an enhanced relation, or "": "obl:from" gives "obl"."""
    base, subtype, *_ = *relation.split(":"), ""
    return next((x for x in (f"{base}:{subtype}", base) if x in ROLES), "")


def measure_depths(heads: Sequence[int]) -> list[int]:
    """How many arcs lie between each token and the root."""
    depths = [-1] * (len(heads) + 1)  # The last stands for the root's head.
    for token in range(len(heads)):
        path = []
        while token >= 0 and depths[token] < 0:
            path.append(token)
            token = heads[token]
        for depth, below in enumerate(reversed(path), depths[token] + 1):
            depths[below] = depth
    return depths[:-1]
