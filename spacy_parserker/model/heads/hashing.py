"""The attention hash layer (Wang and Utiyama 2024), which gives a tree and its nodes' codes."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from ...chart import Chart, Nodes
from ...devices import lazy_zeros, to_device
from ...encoders.precision import project
from ..vectors import SharedLayers
from .base import Head
from .contrastive import ContrastiveLoss


class HashLayer(Head):
    """One attention head for each bit of a code. The chart's best tree is its decoding.

    order: 1 scores a node by the pairs of words that its split parts, and 0 by its two ends.
    """

    def __init__(self, shared: SharedLayers, bits: int = 16, order: int = 1) -> None:
        super().__init__()
        self.bits, self.order = bits, order
        self.head_width = math.ceil(shared.settings["width"] / bits)
        self.query = nn.Linear(shared.word_width, bits * self.head_width)
        self.key = nn.Linear(shared.word_width, bits * self.head_width)

    @property
    def settings(self) -> dict[str, Any]:
        return {"bits": self.bits, "order": self.order}

    def forward(self, words: Tensor, lengths: Sequence[int]) -> Tensor:
        """Score each pair of words in each sentence: [batch, n, n, bits].

        words: [words, width], sentence after sentence.
        """
        queries, keys = project(self.query, words), project(self.key, words)
        if words.is_cpu and not torch.is_grad_enabled():
            return self._attend_unpadded(queries, keys, lengths)
        real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        rows = to_device(real.flatten().nonzero()[:, 0], words.device)
        queries, keys = (
            flat.new_zeros(real.numel(), flat.shape[1]).index_copy_(0, rows, flat)
            for flat in (queries, keys)
        )
        return self._attend(queries, keys, len(lengths)).contiguous()

    def chart(self, pairs: Tensor, lengths: Sequence[int], spans: Tensor | None = None) -> Chart:
        """The distribution over trees and codes. ``spans`` is added to it, from any device."""
        spans = None if spans is None else to_device(spans, pairs.device)
        return Chart(lengths, pairs=pairs, spans=spans, order=self.order)

    @staticmethod
    def contrast(
        loss: ContrastiveLoss, view: Chart, other: Chart, nodes: Nodes, positive: Tensor
    ) -> Tensor:
        """Contrastive hashing: one view learns the codes that another gives some nodes.

        positive: [nodes, nodes], true for the pairs of nodes that should share a code.
        """
        return loss(view, nodes, other.bit_scores(nodes) > 0, positive)

    def _attend(self, queries: Tensor, keys: Tensor, batch: int) -> Tensor:
        """From two of [batch * n, bits * d_k] to [batch, n, n, bits]."""
        q, k = (
            x.view(batch, -1, self.bits, self.head_width).transpose(1, 2) for x in (queries, keys)
        )
        # z_k(i, j) = (Wq_k h_i) . (Wk_k h_j) / sqrt(d_k)
        return (q @ k.mT / math.sqrt(self.head_width)).permute(0, 2, 3, 1)

    def _attend_unpadded(self, queries: Tensor, keys: Tensor, lengths: Sequence[int]) -> Tensor:
        """One length at a time, so that no rounding depends on the rest of the batch."""
        pairs = lazy_zeros((len(lengths), max(lengths), max(lengths), self.bits), keys.dtype)
        sentence = word = 0
        for n, group in groupby(lengths):
            count = len(list(group))
            words = slice(word, word + count * n)
            scores = self._attend(queries[words].double(), keys[words].double(), count)
            pairs[sentence : sentence + count, :n, :n] = scores
            sentence, word = sentence + count, words.stop
        return pairs
