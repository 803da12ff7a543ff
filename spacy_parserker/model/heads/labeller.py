"""The labeller: each node's categories and tag, chosen with the tree round it in view.

A code says what a node would be if the parser were right about the rest. In a tree that a person
forced, or in a second-best one, it misleads. So this head also reads the words at the node's
edges, at its split and at its parent's edges.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, gelu, pad

from ...chart import Nodes
from ...devices import to_device
from ...encoders.precision import project
from ..vectors import SharedLayers, Vectors
from .base import Head

PLACES = 8  # A node's two end words, the two at its split, one on either side, and its parent's.
SIZES = 8  # Nodes and their children are told apart by their number of words, up to this.
LEFT, RIGHT, ROOT, UNKNOWN = range(4)  # Where a node stands in its parent.
DROP = 0.2  # In training: the share of the hidden values, codes and parents that are withheld.


class Labeller(Head):
    """Scores each of a code book's ``labels`` for the nodes of binary trees."""

    def __init__(self, shared: SharedLayers, labels: int, bits: int, width: int = 96) -> None:
        super().__init__()
        self.bits, self.width = bits, width
        self.places = nn.Linear(shared.word_width, PLACES * width)
        self.shapes = nn.Parameter(torch.zeros(4 * (SIZES + 1) ** 2, width))
        self.code = nn.Linear(bits, width)
        self.scores = nn.Linear(width + bits, labels)

    @property
    def settings(self) -> dict[str, Any]:
        return {"labels": self.scores.out_features, "bits": self.bits, "width": self.width}

    def start_from(self, signs: Tensor, earlier: "Labeller | None") -> None:
        """Begin with the nearest anchor's label, [labels, bits], or with what another knows."""
        self.scores.weight.data[:, self.width :] = signs / 2
        if earlier:
            nn.init.constant_(self.scores.bias, -10.0)
            for own, theirs in zip(self.parameters(), earlier.parameters(), strict=True):
                own.data[: len(theirs)] = theirs.data

    def forward(self, vectors: Vectors, nodes: Nodes, bits: Tensor, is_tree: bool) -> Tensor:
        """[nodes, labels]. The nodes count their sentences' words.

        bits: [nodes, bits], the scores of their codes.
        is_tree: whether they are whole trees in pre-order. If not, no node's parent is known.
        """
        is_training, (sentence, start, split, end) = torch.is_grad_enabled(), nodes
        parents, side = _find_parents(nodes) if is_tree else (0 * start, 0 * start + UNKNOWN)
        code = (bits.detach().float() / 4).tanh()
        if is_training:
            side = side.masked_fill(torch.rand_like(code[:, 0]) < DROP / 2, UNKNOWN)
            code = code * (torch.rand_like(code[:, :1]) >= DROP)
        firsts = to_device(np.array(vectors.first_words), start.device)
        at, lengths, is_child = firsts[sentence], firsts.diff()[sentence], side < ROOT
        outer = (x.masked_fill(~is_child, -1) for x in (start[parents], end[parents] - 1))
        inner = split - (~nodes.is_leaf).long(), split
        words = torch.stack([start, end - 1, *inner, start - 1, end, *outer], 1)
        # Where there is no word, the row after the last is read, which is zeros.
        is_missing = (words < 0) | (words >= lengths[:, None])
        rows = (words + at[:, None]).masked_fill(is_missing, len(vectors.words))
        table = pad(project(self.places, vectors.words), (0, 0, 0, 1)).view(-1, self.width)
        hidden = embedding_bag(rows * PLACES + torch.arange(PLACES).to(rows), table, mode="sum")
        left, right = (split - start).clamp(max=SIZES), (end - split).clamp(max=SIZES)
        shapes = self.shapes.index_select(0, (left * (SIZES + 1) + right) * 4 + side)
        hidden = dropout(gelu(hidden + shapes + project(self.code, code)), DROP, is_training)
        return project(self.scores, torch.cat([hidden, code], 1))


def _find_parents(nodes: Nodes) -> tuple[Tensor, Tensor]:
    """Each node's parent, and its side of that."""
    count = len(nodes.start)
    own = torch.arange(count, device=nodes.start.device)
    parents, side = own.new_zeros(count + 1), own.new_full((count + 1,), ROOT)
    for name, children in (LEFT, own + 1), (RIGHT, own + 2 * (nodes.split - nodes.start)):
        children = children.masked_fill(nodes.is_leaf, count)
        parents[children] = own
        side.index_fill_(0, children, name)
    return parents[:-1], side[:-1]
