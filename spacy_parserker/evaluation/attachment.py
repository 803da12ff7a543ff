"""Scores for dependencies: attachment (Zeman et al. 2018), and verbs' subjects and objects."""

from collections import Counter

from ..trees.arcs import Arcs


class ArcScores:
    """Scores added up over sentences. Every figure is a share, from 0 to 1.

    Punctuation counts, and a relation's subtype does not, as in UD's own scorer.
    """

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, gold: Arcs, predicted: Arcs) -> None:
        """Count one sentence. The two have the same tokens."""
        counts = self.counts
        for own, other in zip(
            zip(*gold[:3], strict=True), zip(*predicted[:3], strict=True), strict=True
        ):
            counts["tokens"] += 1
            counts["uas"] += own[0] == other[0]
            counts["las"] += own[0] == other[0] and _base(own[1]) == _base(other[1])
            counts["pos"] += own[2] == other[2]
        if gold.roles is not None:
            expected, found = _list_core_roles(gold), _list_core_roles(predicted)
            counts.update(roles=len(expected) + len(found), shared=2 * len(expected & found))

    @property
    def overall(self) -> dict[str, float]:
        """Under "uas", "las" and "pos". If the gold trees have roles, their F1 under "roles"."""
        counts = self.counts
        shares = {name: counts[name] / max(counts["tokens"], 1) for name in ("uas", "las", "pos")}
        return shares | ({"roles": counts["shared"] / counts["roles"]} if counts["roles"] else {})


def _list_core_roles(arcs: Arcs) -> set[tuple[int, int, str]]:
    """The subjects and objects of the words that these arcs call verbs."""
    return {
        (predicate, argument, _base(name))
        for predicate, argument, name in arcs.roles or ()
        if arcs.pos[predicate] == "VERB" and _base(name) in ("nsubj", "obj")
    }


def _base(relation: str) -> str:
    return relation.partition(":")[0]
