"""Which children each category has in the treebank, so that a tree's labels agree with each other.

The labeller judges each node alone. In a tree that it did not expect, its choices can clash, as in
(VP (VP saw it) (PP with that)). So in such a tree the labels that are in doubt are chosen together,
and each phrase pays for children that are rare. An ordinary parse gains nothing from this.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter
from typing import Any

from torch import Tensor

from ...chart import Nodes
from ...trees.labels import Label, collapse
from ...trees.tree import Tree, find_parents
from ..sentence import Sentence
from ..vectors import SharedLayers
from .base import Head

EDGE = "."  # It stands before and after a phrase's children, and above the root.
FREE, WEIGHT = 4.0, 0.8  # A phrase pays this share of its children's surprisal above FREE.
CHOICES, MARGIN = 4, 10.0  # A node may have its few best labels, if their log odds are this near.
BEAM = 6  # The ways to label a subtree that are kept.
MANY = 50_000  # Among so many phrases, a rule that occurs once is not kept.
# A way to label a subtree: its score, what its parent sees of it, and its labels in pre-order.
Way = tuple[float, tuple[str, ...], tuple[int, ...]]


class Grammar(Head):
    """It has no weights. ``rules`` counts each category with its children, as in "PP IN NP"."""

    def __init__(self, shared: SharedLayers, rules: Mapping[str, int] | None = None) -> None:
        super().__init__()
        self.rules = Counter(rules)
        self._weights: dict[tuple[str, tuple[str, ...]], float] = {}

    @property
    def settings(self) -> dict[str, Any]:
        return {"rules": dict(sorted(self.rules.items()))}

    def learn(self, sentences: Sequence[Sentence], gold: Sequence[Tree]) -> None:
        """Count the rules of some trees. A few new trees weigh a tenth of all the earlier ones."""
        pairs = zip(gold, sentences, strict=True)
        new = Counter(x for tree, sentence in pairs for x in _list_rules(tree, sentence.words))
        times, least = max(self.rules.total() // max(10 * new.total(), 1), 1), new.total() > MANY
        self.rules.update({rule: times * count for rule, count in new.items() if count > least})
        self.__dict__.pop("_chains", None)
        self._weights.clear()

    def choose(
        self, labels: Sequence[Label], nodes: Nodes, odds: Tensor
    ) -> tuple[list[int], list[float]]:
        """Each node's label, and each tree's score. ``odds`` is [nodes, labels]."""
        best, indices = odds.log_softmax(1).topk(min(CHOICES, odds.shape[1]))
        columns = best.tolist(), indices.tolist(), nodes.is_leaf.tolist()
        weigh, trees = self._recall_weight, list[list[Way]]()
        for chances, choices, is_leaf in zip(*map(reversed, columns), strict=True):
            inner: list[Way] = [(0.0, (), ())]
            if not is_leaf:
                left, right = trees.pop(), trees.pop()
                inner = [(a[0] + b[0], a[1] + b[1], a[2] + b[2]) for a in left for b in right]
            ways: dict[tuple[str, ...], Way] = {}
            for chance, index in zip(chances, choices, strict=True):
                for score, seen, chosen in inner if chance > chances[0] - MARGIN else ():
                    chain, tag = labels[index]
                    seen = (tag,) if is_leaf else seen
                    for category in reversed(chain):
                        score, seen = score + weigh(category, seen), (category,)
                    if seen not in ways or score + chance > ways[seen][0]:
                        ways[seen] = score + chance, seen, (index, *chosen)
            trees.append(_prune(ways.values()))
        tops = [max((x[0] + weigh(EDGE, x[1]), x[2]) for x in own) for own in reversed(trees)]
        return [index for _, chosen in tops for index in chosen], [score for score, _ in tops]

    def _recall_weight(self, parent: str, children: tuple[str, ...]) -> float:
        if (weight := self._weights.get((parent, children))) is None:
            if len(self._weights) > MANY:
                self._weights.clear()
            weight = self._weights[parent, children] = self._weigh_phrase(parent, children)
        return weight

    def _weigh_phrase(self, parent: str, children: tuple[str, ...]) -> float:
        """A rule that was never seen is judged as a chain, each child given the one before."""
        counts, chain = self._chains, 1.0
        for before, child in pairwise((EDGE, *children, EDGE)):
            chain *= (counts[parent, before, child] + 0.02) / (counts[parent, before] + 1)
        unseen = 1 + counts[parent, EDGE] / 20
        seen = self.rules[" ".join([parent, *children])]
        chance = (seen + unseen * chain) / (counts[parent, EDGE] + unseen)
        return WEIGHT * min(math.log(chance + 1e-300) + FREE, 0)

    @cached_property
    def _chains(self) -> Counter[tuple[str, ...]]:
        """How often a parent has each child, and each two side by side."""
        counts = Counter[tuple[str, ...]]()
        for rule, count in self.rules.items():
            parent, *children = rule.split(" ")
            for before, child in pairwise((EDGE, *children, EDGE)):
                counts[parent, before, child] += count
                counts[parent, before] += count
        return counts


def _prune(ways: Iterable[Way]) -> list[Way]:
    """Each way that closes a phrase is kept. The others have yet to pay for their children."""
    ways = [*ways]
    if len(ways) <= BEAM:
        return ways
    closed = [way for way in ways if len(way[1]) == 1]
    return closed + nlargest(BEAM, (way for way in ways if len(way[1]) > 1), key=itemgetter(0))


def _list_rules(tree: Tree, words: Sequence[int]) -> Iterator[str]:
    """The rules of a tree, as a parser of ``words`` sees it."""
    labels = collapse(tree, words)
    spans = sorted(labels, key=lambda x: (x[0], -x[1]))
    children: dict[int, list[str]] = {}
    for span, parent in zip(spans, find_parents(*zip(*spans, strict=True)), strict=True):
        chain = (*labels[span].categories, labels[span].tag)
        children.setdefault(parent, []).append(chain[0])
        yield from (f"{outer} {inner}" for outer, inner in pairwise(chain) if inner)
    for parent, own in children.items():
        yield " ".join([labels[spans[parent]].categories[-1] if parent >= 0 else EDGE, *own])
