"""What every head has."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from ...trees.tree import Tree
from ..vectors import Vectors


class Head(nn.Module):
    """One named part of a network. It is made from the shared layers and its ``settings``.

    The hash layer and the code book make a tree together, inside the chart. Any other head reads
    the shared vectors and adds to that tree, through ``loss`` and ``decode``.
    """

    rate_factor = 1.0  # Its learning rate, over the network's.

    @property
    def settings(self) -> dict[str, Any]:
        """The constructor's other arguments, as plain values."""
        raise NotImplementedError

    def loss(self, vectors: Vectors, gold: Sequence[Tree]) -> Tensor | float:
        """What it has still to learn from some trees, summed over them."""
        return 0.0

    def decode(self, vectors: Vectors, trees: list[Tree]) -> list[Tree]:
        """The sentences' trees, with what this head adds to them."""
        return trees
