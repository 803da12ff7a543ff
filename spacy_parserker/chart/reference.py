"""The chart in plain PyTorch: any device, batched by width, with autograd."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import pad, softplus


def sum_inside_spans(pairs: Tensor, lengths: Tensor) -> Tensor:
    n = pairs.shape[1]
    above = torch.ones(n, n, dtype=torch.bool, device=pairs.device).triu(1)[..., None]
    # On a CPU, cumsum accumulates in double precision by itself.
    exact = torch.float64 if pairs.is_cuda else pairs.dtype
    totals = (pairs * above).cumsum(2, dtype=exact).flip(1).cumsum(1).flip(1)
    return pad(totals.to(pairs.dtype), (0, 0, 1, 0, 0, 1))


def sum_trees(totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    inside = _leaves(spans)
    splits = []
    for width in range(2, spans.shape[1]):
        l, m, r = _positions(width, spans)
        # inside(l, r) = span(l, r) + log sum_m exp(w(l, m, r) + inside(l, m) + inside(m, r))
        scores = _weights(totals, l, m, r, softplus) + inside[:, l, m] + inside[:, m, r]
        inside[:, l, r] = spans[:, l, r] + scores.logsumexp(2, keepdim=True)
        splits.append(scores.softmax(2))

    marginals = torch.zeros_like(inside)
    marginals[torch.arange(len(lengths), device=lengths.device), 0, lengths] = 1
    for width in reversed(range(2, spans.shape[1])):
        l, m, r = _positions(width, spans)
        # Each node passes marginal(l, r) * p(m | l, r) on to both its children.
        nodes = marginals[:, l, r] * splits.pop()
        marginals[:, l, m] += nodes
        marginals[:, m, r] += nodes
    return inside, marginals


def best_trees(totals: Tensor, spans: Tensor, lengths: Tensor, count: int) -> Tensor:
    best = _leaves(spans)
    splits = torch.zeros_like(best, dtype=torch.long)
    for width in range(2, spans.shape[1]):
        l, m, r = _positions(width, spans)
        # best(l, r) = span(l, r) + max_m (w(l, m, r) + best(l, m) + best(m, r))
        scores = _weights(totals, l, m, r, torch.relu) + best[:, l, m] + best[:, m, r]
        top, choice = scores.max(2, keepdim=True)
        best[:, l, r] = spans[:, l, r] + top
        splits[:, l, r] = l + 1 + choice

    # Read the trees off from their roots, a level at a time.
    nodes = lengths.new_empty(4, count)
    b = torch.arange(len(lengths), device=lengths.device)
    i, l, r = (2 * lengths - 1).cumsum(0) - (2 * lengths - 1), 0 * lengths, lengths
    while len(i):
        m = torch.maximum(splits[b, l, r], l)
        nodes[:, i] = torch.stack([b, l, m, r])
        left, right = torch.stack([i + 1, b, l, m]), torch.stack([i + 2 * (m - l), b, m, r])
        i, b, l, r = torch.cat([left[:, m > l], right[:, m > l]], dim=1)
    return nodes


def _leaves(spans: Tensor) -> Tensor:
    """A chart with only its leaves filled, in double precision where there is any."""
    exact = torch.float32 if spans.is_mps else torch.float64
    return spans.diagonal(1, 1, 2).to(exact).diag_embed(1)


def _positions(width: int, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Starts [spans, 1], splits [spans, width - 1] and ends [spans, 1]."""
    l = torch.arange(spans.shape[1] - width, device=spans.device)[:, None]
    return l, l + torch.arange(1, width, device=spans.device), l + width


def _weights(
    totals: Tensor, l: Tensor, m: Tensor, r: Tensor, weigh: Callable[[Tensor], Tensor]
) -> Tensor:
    """w(l, m, r) = sum_k weigh(mean of pairs(i, j, k) over l <= i < m <= j < r)"""
    area = ((m - l) * (r - m))[..., None]
    return weigh((totals[:, l, r] - totals[:, l, m] - totals[:, m, r]) / area).sum(3)
