"""The k best distinct trees of one sentence (Huang and Chiang 2005; Huang et al. 2006).

weights: [n + 1, n + 1, n + 1]. Entry [l, m, r] scores the node over l..r that splits at m, and
[l, l, l + 1] a leaf. A tree's score is the sum of its nodes'.
"""

import heapq
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

Triple = tuple[int, int, int]  # Start, split and end.
# Given a span, what its node shows at each split. None is a node that does not show.
Describe = Callable[[int, int], Sequence[Hashable | None]]


class Ranked(NamedTuple):
    """A binary tree's score, its nodes in pre-order, and what a reader sees of it."""

    score: float
    nodes: tuple[Triple, ...]
    shown: tuple[Hashable, ...]


def rank_trees(weights: np.ndarray, describe: Describe, k: int) -> list[Ranked]:
    """The best trees, best first. Of those that show the same, only the best counts.

    This recurses as deep as the sentence is long, so callers limit the length.
    """
    ranking, n = _Ranking(weights, describe), len(weights) - 1
    trees = map(partial(ranking.find, 0, n), range(k))
    return list(iter(lambda: next(trees, None), None))


def log_total(weights: np.ndarray) -> float:
    """The log of the sum, over all trees, of exp(score)."""
    return float(_fill(weights, np.logaddexp)[0, -1])


@dataclass
class _Cell:
    """A span's trees so far. A candidate is (-score, split, the ranks of its two children)."""

    shows: Sequence[Hashable | None]
    candidates: list[tuple[float, int, int, int]]
    trees: list[Ranked] = field(default_factory=list)
    seen: set[Hashable] = field(default_factory=set)
    last: tuple[int, int, int] | None = None  # Its successors are not yet candidates.


class _Ranking:
    """Works out each span's trees only as far down its list as they are asked for."""

    def __init__(self, weights: np.ndarray, describe: Describe) -> None:
        self.weights, self.describe, self.best = weights, describe, _fill(weights, np.maximum)
        self.cells: dict[tuple[int, int], _Cell] = {}

    def find(self, l: int, r: int, rank: int) -> Ranked | None:
        """The tree of this rank over l..r, or None if there are not so many."""
        if r - l == 1:
            return None if rank else Ranked(self.best[l, r], ((l, l, r),), ())
        cell = self.cells.get((l, r)) or self.cells.setdefault((l, r), self._start(l, r))
        while len(cell.trees) <= rank:
            if cell.last:
                m, i, j = cell.last
                cell.last = None
                # Each pair of ranks has one predecessor, so none is a candidate twice.
                for a, b in [(i, j + 1)] + [(i + 1, j)] * (j == 0):
                    if (left := self.find(l, m, a)) and (right := self.find(m, r, b)):
                        score = self.weights[l, m, r] + left.score + right.score
                        heapq.heappush(cell.candidates, (-score, m, a, b))
            if not cell.candidates:
                return None
            cost, m, i, j = heapq.heappop(cell.candidates)
            cell.last, left, right = (m, i, j), self.find(l, m, i), self.find(m, r, j)
            assert left and right
            own = cell.shows[m - l - 1]
            shown = (() if own is None else ((l, r, own),)) + left.shown + right.shown
            if shown not in cell.seen:
                cell.seen.add(shown)
                cell.trees.append(Ranked(-cost, ((l, m, r), *left.nodes, *right.nodes), shown))
        return cell.trees[rank]

    def _start(self, l: int, r: int) -> _Cell:
        m = np.arange(l + 1, r)
        scores = self.weights[l, m, r] + self.best[l, m] + self.best[m, r]
        candidates = [(-x, split, 0, 0) for split, x in enumerate(scores.tolist(), l + 1)]
        return _Cell(self.describe(l, r), sorted(candidates))


def _fill(weights: np.ndarray, combine: np.ufunc) -> np.ndarray:
    """Each span's score, with its splits combined by max or by log-sum: [n + 1, n + 1]."""
    n = len(weights) - 1
    table, words = np.zeros((n + 1, n + 1)), np.arange(n)
    table[words, words + 1] = weights[words, words, words + 1]
    for width in range(2, n + 1):
        l = words[: n + 1 - width, None]
        m, r = l + np.arange(1, width), l + width
        # table(l, r) = combine_m (weights(l, m, r) + table(l, m) + table(m, r))
        scores = weights[l, m, r] + table[l, m] + table[m, r]
        table[l, r] = combine.reduce(scores, axis=1, keepdims=True)
    return table
