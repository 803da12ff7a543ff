"""The chart that every parser here uses."""

import copy
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, softplus

from ..devices import lazy_zeros, to_device
from .backends import choose_backend
from .nodes import Nodes

MAX_BITS = 63  # A code is a non-negative int64.


class Chart:
    """A distribution over the binary trees of a batch, with a code at each node.

    lengths: words in each sentence, from 1 to n.
    spans: [batch, n + 1, n + 1]. ``spans[b, l, r]`` is added to the score of every
        tree that has a node over words ``l`` to ``r``, half-open.
    pairs: [batch, n, n, bits], the hash layer's score for each pair of words and bit.
    order: how pairs score a node's bits. At order 1, by their mean over the pairs
        that the node's split separates; at order 0, by its first and last word.

    Scores must be finite, in the padding too. Give ``spans``, ``pairs`` or both.
    """

    def __init__(
        self,
        lengths: Sequence[int],
        *,
        spans: Tensor | None = None,
        pairs: Tensor | None = None,
        order: int = 1,
        backend: str = "auto",
    ) -> None:
        if pairs is None:
            if spans is None:
                raise ValueError("A chart needs span scores, pair scores or both.")
            n = spans.shape[1] - 1
            pairs = spans.new_zeros(len(spans), n, n, 0)
        _check_shapes(lengths, spans, pairs, order)
        self.order, self.bits = order, pairs.shape[3]
        self._spans = spans
        self._pairs = pairs[..., :0] if order else pairs  # Order 1 reads their totals instead.
        self._leaves = pairs.diagonal(dim1=1, dim2=2).transpose(1, 2).contiguous()
        self._count = 2 * sum(lengths) - len(lengths)
        self._lengths = to_device(torch.tensor(lengths), pairs.device)
        self._backend = choose_backend(backend, pairs.device)
        split_pairs = pairs if order else pairs[..., :0]
        self._totals = self._backend.sum_inside_spans(split_pairs, self._lengths)

    def best(self) -> Nodes:
        """The best tree of each sentence, given the best code at each node."""
        with torch.no_grad():
            weights = self._span_weights(maximise=True)
            rows = self._backend.best_trees(
                self._totals.detach(), weights, self._lengths, self._count
            )
        return Nodes(*rows)

    def soften(self, temperature: float) -> "Chart":
        """A chart with the pair scores divided by a temperature. Span scores stay as they are."""
        softer = copy.copy(self)
        softer._pairs, softer._leaves = self._pairs / temperature, self._leaves / temperature
        softer._totals = _divide_totals(self._totals, self._lengths, temperature)
        for name in "_weights", "_sums":
            softer.__dict__.pop(name, None)
        return softer

    def weigh_nodes(self, sentence: int) -> np.ndarray:
        """Each possible node's weight under its best code, as ``ranking`` takes them."""
        n, device = int(self._lengths[sentence]), self._pairs.device
        weights = torch.zeros(n + 1, n + 1, n + 1, dtype=torch.float64)
        for width in range(1, n + 1):
            l = torch.arange(n + 1 - width)[:, None]
            splits = torch.arange(1, width) if width > 1 else torch.zeros(1, dtype=torch.long)
            l, m, r = (x.flatten() for x in torch.broadcast_tensors(l, l + splits, l + width))
            nodes = Nodes(*torch.stack([torch.full_like(l, sentence), l, m, r]).to(device))
            weights[l, m, r] = self.bit_scores(nodes).relu().sum(1).cpu().double()
        if self._spans is not None:
            weights += self._spans[sentence, : n + 1, None, : n + 1].cpu()
        return weights.numpy()

    @property
    def log_partition(self) -> Tensor:
        """The log of the summed weight of all trees and codes: [batch]."""
        inside, _ = self._sums
        return inside[:, 0].gather(1, self._lengths[:, None])[:, 0]

    @property
    def span_marginals(self) -> Tensor:
        """The probability that each span is a node: [batch, n + 1, n + 1]."""
        return self._sums[1]

    def node_marginals(self, nodes: Nodes) -> Tensor:
        """The probability of each node's span together with its split: [nodes]."""
        return self._node_marginals(nodes, self.bit_scores(nodes))

    def bit_scores(self, nodes: Nodes) -> Tensor:
        """The score of each bit when it is on: [nodes, bits]. Off scores 0."""
        sentence, start, split, end = nodes
        if self.order == 0:
            return _cells(self._pairs, sentence, start, end - 1)
        whole, left, right = _family(self._totals, nodes)
        area = ((split - start) * (end - split))[:, None]
        leaf = self._leaves[sentence, start]
        return torch.where(area > 0, (whole - left - right) / area.clamp(min=1), leaf)

    def bit_marginals(self, nodes: Nodes) -> tuple[Tensor, Tensor]:
        """The probability of each node with each bit on, and off: [nodes, bits], twice.

        At order 0 the split plays no part, and a node is just its span.
        """
        bits = self.bit_scores(nodes)
        if self.order == 0:
            node = _cells(self.span_marginals, nodes.sentence, nodes.start, nodes.end)
        else:
            node = self._node_marginals(nodes, bits)
        node = node.to(bits.dtype)[:, None]
        on = node * bits.sigmoid()
        return on, node - on

    def codes(self, nodes: Nodes) -> Tensor:
        """Each node's best code, with bit 0 the most significant: [nodes]."""
        on = self.bit_scores(nodes) > 0
        places = torch.arange(on.shape[1] - 1, -1, -1, device=on.device)
        return (on.long() << places).sum(1)

    def log_probability(self, trees: Nodes) -> Tensor:
        """The log probability of one whole tree a sentence, over all codes: [batch]."""
        log_partition = self.log_partition
        weights = softplus(self.bit_scores(trees)).sum(1).to(log_partition.dtype)
        if self._spans is not None:
            weights = weights + self._spans[trees.sentence, trees.start, trees.end]
        return (-log_partition).index_add(0, trees.sentence, weights)

    def _node_marginals(self, nodes: Nodes, bits: Tensor) -> Tensor:
        inside, marginals = self._sums
        cell = nodes.sentence, nodes.start, nodes.end
        whole, left, right = _family(inside, nodes)
        # log p(m | l, r) = weight(l, m, r) + inside(l, m) + inside(m, r) - inside(l, r)
        log_split = left + right - whole + _cells(self._weights, *cell)
        if self.order:
            log_split = log_split + softplus(bits).sum(1)
        return _cells(marginals, *cell) * log_split.masked_fill(nodes.is_leaf, 0).exp()

    @cached_property
    def _weights(self) -> Tensor:
        return self._span_weights(maximise=False)

    @cached_property
    def _sums(self) -> tuple[Tensor, Tensor]:
        return self._backend.sum_trees(self._totals, self._weights, self._lengths)

    def _span_weights(self, *, maximise: bool) -> Tensor:
        """The part of a node's weight that does not depend on its split."""
        weigh = torch.relu if maximise else softplus
        if self.order == 0:
            weights = pad(weigh(self._pairs).sum(3), (1, 0, 0, 1))
        else:
            weights = weigh(self._leaves).sum(2).diag_embed(offset=1)
        return weights if self._spans is None else weights + self._spans


def _divide_totals(totals: Tensor, lengths: Tensor, by: float) -> Tensor:
    """Most of a batch's cells are padding, which a CPU saves time by never touching."""
    if not totals.is_cpu or totals.requires_grad:
        return totals / by
    divided = lazy_zeros(totals.shape, totals.dtype)
    source, target = totals.numpy(), divided.numpy()
    for b, size in enumerate((lengths + 1).tolist()):
        target[b, :size, :size] = source[b, :size, :size] / by
    return divided


def _cells(table: Tensor, sentence: Tensor, row: Tensor, column: Tensor) -> Tensor:
    """``table[sentence, row, column]``, by the kind of indexing with a quick gradient."""
    size = table.shape[1]
    flat = column.add(row.add(sentence, alpha=size), alpha=size)
    return table.flatten(0, 2).index_select(0, flat.flatten()).unflatten(0, flat.shape)


def _family(table: Tensor, nodes: Nodes) -> tuple[Tensor, ...]:
    """The cells of each node, of its left child and of its right child."""
    sentence, start, split, end = nodes
    rows, columns = torch.stack([start, start, split]), torch.stack([end, split, end])
    return _cells(table, sentence, rows, columns).unbind()


def _check_shapes(lengths: Sequence[int], spans: Tensor | None, pairs: Tensor, order: int) -> None:
    """Check the shapes once, here, as the compiled kernels check no bounds."""
    batch = len(lengths)
    if pairs.dim() != 4 or pairs.shape[:2] != (batch, pairs.shape[2]):
        raise ValueError(f"pairs must be [{batch}, n, n, bits], not {[*pairs.shape]}.")
    n = pairs.shape[1]
    if spans is not None and spans.shape != (batch, n + 1, n + 1):
        raise ValueError(f"spans must be {[batch, n + 1, n + 1]}, not {[*spans.shape]}.")
    if not lengths or min(lengths) < 1 or max(lengths) > n:
        raise ValueError(f"There must be a sentence, and each needs 1 to {n} words.")
    if order not in (0, 1) or pairs.shape[3] > MAX_BITS:
        raise ValueError(f"The order must be 0 or 1, with at most {MAX_BITS} bits.")
    if pairs.dtype not in (torch.float32, torch.float64):
        raise ValueError(f"Scores must be float32 or float64, not {pairs.dtype}.")
