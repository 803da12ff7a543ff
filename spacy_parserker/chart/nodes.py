"""The nodes of a batch of binary trees."""

from typing import NamedTuple

from torch import Tensor

# A span with this score or less is in no tree, so a back end need not try its splits.
PRUNED = -1e9


class Nodes(NamedTuple):
    """Parallel integer tensors, one entry a node.

    A node covers words ``start`` to ``end`` (half-open) of ``sentence``, and its
    children meet at ``split``. A leaf has ``split == start``. Whole trees are
    listed sentence by sentence in pre-order, 2n - 1 nodes for n words, so the
    children of node i are nodes ``i + 1`` and ``i + 2 * (split - start)``.
    """

    sentence: Tensor
    start: Tensor
    split: Tensor
    end: Tensor

    @property
    def is_leaf(self) -> Tensor:
        return self.split == self.start
