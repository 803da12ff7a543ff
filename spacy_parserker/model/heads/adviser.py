"""The adviser: a second opinion on each node's label, from the tokens at its edges.

A code is a mean over pairs of words, and takes thousands of trees to move. This head learns
from a few hundred what a treebank labels otherwise than the model did, and any new category.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, pad

from ...chart import Nodes
from ...devices import to_device
from ...encoders.precision import project
from ..vectors import SharedLayers, Vectors
from .base import Head

WIDTH = 128
PLACES = 6  # A node's first and last word, the two at its split, and the token on either side.
SIZES = 12  # Nodes are told apart by their number of words up to this, and roots from the rest.
DROP = 0.3


class Adviser(Head):
    """What it gives is added to the model's own score for each label. At first that is 0."""

    def __init__(self, shared: SharedLayers, labels: int) -> None:
        super().__init__()
        self.places = nn.Linear(shared.settings["width"], PLACES * WIDTH)
        self.sizes = nn.Embedding(2 * (SIZES + 1), WIDTH)
        self.scores = nn.Linear(WIDTH, labels)
        nn.init.zeros_(self.scores.weight)
        nn.init.zeros_(self.scores.bias)

    @property
    def settings(self) -> dict[str, Any]:
        return {"labels": self.scores.out_features}

    def take_over(self, earlier: "Adviser") -> None:
        """Start from another adviser, whose labels are the first of these."""
        for own, theirs in zip(self.parameters(), earlier.parameters(), strict=True):
            own.data[: len(theirs)] = theirs.data

    def forward(self, vectors: Vectors, nodes: Nodes) -> Tensor:
        """[nodes, labels]. The nodes count their sentences' words."""
        device = vectors.tokens.device
        rows, edges = to_device(vectors.word_rows, device), to_device(_mark_edges(vectors), device)
        firsts = to_device(np.array(vectors.first_words), device)
        at, lengths = firsts[nodes.sentence], firsts.diff()[nodes.sentence]
        first, last = rows[at + nodes.start], rows[at + nodes.end - 1]
        left, right = rows[at + nodes.split - (~nodes.is_leaf).long()], rows[at + nodes.split]
        # Past a sentence's ends there is no token, but the last row, of zeros.
        before, after = (first - 1).masked_fill(edges[first], -1), last + 1
        after = after.masked_fill(edges[after], -1)
        by_place = pad(project(self.places, vectors.tokens), (0, 0, 0, 1)).chunk(PLACES, 1)
        places = zip(by_place, (first, last, left, right, before, after), strict=True)
        size = nodes.end - nodes.start
        hidden = self.sizes(2 * size.clamp(max=SIZES) + (size == lengths))
        hidden = gelu(hidden + torch.stack([table[own] for table, own in places]).sum(0))
        return project(self.scores, dropout(hidden, DROP, torch.is_grad_enabled()))


def _mark_edges(vectors: Vectors) -> np.ndarray:
    """For each token, and for one past the last, whether a sentence starts there."""
    edges = np.zeros(len(vectors.tokens) + 1, bool)
    edges[np.cumsum([0, *(len(sentence.tokens) for sentence in vectors.sentences)])] = True
    return edges
