"""The compiled CPU back end: shares a batch's sentences out among threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from ..devices import lazy_zeros
from . import cpu_kernels

# With a smaller sum of cubed lengths, threads cost more than they save: they have to
# start, and to share the cores with PyTorch's, which spin for a while after each operation.
_WORTH_THREADS = 2_000_000


def sum_inside_spans(pairs: Tensor, lengths: Tensor) -> Tensor:
    batch, n, _, bits = pairs.shape
    if not bits:
        return pairs.new_empty(batch, n + 1, n + 1, 0)
    return _SumInsideSpans.apply(pairs, lengths)


def sum_trees(totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    return _SumTrees.apply(totals, spans, lengths)


def best_trees(totals: Tensor, spans: Tensor, lengths: Tensor, count: int) -> Tensor:
    trees = [np.empty((3, 2 * n - 1), np.int64) for n in lengths.tolist()]
    _each_sentence(cpu_kernels.best_tree, lengths, totals, spans, trees)
    sentence = np.arange(len(trees)).repeat(2 * lengths.numpy() - 1)
    return torch.from_numpy(np.vstack([sentence, np.hstack(trees)]))


class _SumInsideSpans(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pairs: Tensor, lengths: Tensor) -> Tensor:
        batch, n, _, bits = ctx.shape = pairs.shape
        ctx.lengths = lengths
        totals = lazy_zeros((batch, n + 1, n + 1, bits), pairs.dtype)
        _each_sentence(cpu_kernels.sum_inside_spans, lengths, pairs, totals, threads=False)
        return totals

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_totals: Tensor) -> tuple[Tensor, None]:
        d_pairs = lazy_zeros(ctx.shape, d_totals.dtype)
        kernel = cpu_kernels.sum_covering_spans
        _each_sentence(kernel, ctx.lengths, d_totals, d_pairs, threads=False)
        return d_pairs, None


class _SumTrees(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        inside = lazy_zeros(spans.shape, torch.float64)
        marginals = lazy_zeros(spans.shape, torch.float64)
        # Training keeps one number a node. Parsing, where sentences may be long, keeps none.
        keep = any(ctx.needs_input_grad)
        ctx.kept = [np.empty(keep * (n**3 - n) // 6) for n in lengths.tolist()]
        _each_sentence(cpu_kernels.forward, lengths, totals, spans, inside, marginals, ctx.kept)
        ctx.save_for_backward(lengths, totals, marginals)
        return inside, marginals

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_inside: Tensor, value: Tensor) -> tuple[Tensor, Tensor, None]:
        lengths, totals, marginals = ctx.saved_tensors
        d_totals, d_spans = lazy_zeros(totals.shape, totals.dtype), d_inside.triu(1).contiguous()
        tables = marginals, ctx.kept, value, d_totals, d_spans
        _each_sentence(cpu_kernels.backward, lengths, totals, *tables)
        return d_totals, d_spans, None


def _each_sentence(
    kernel: Callable[..., None],
    lengths: Tensor,
    scores: Tensor,
    *tables: Tensor | Sequence[np.ndarray],
    threads: bool = True,
) -> None:
    """Run a kernel on each sentence's part of ``scores``, [..., bits], and ``tables``.

    The kernels release the GIL. Numba's own thread pools are not used because each
    is unsafe either after a fork or when called from several threads.
    """
    arrays = [
        table.detach().contiguous().numpy() if isinstance(table, Tensor) else table
        for table in (scores, *tables)
    ]
    sizes, bits = lengths.tolist(), (0,) * scores.shape[3] or None
    longest_first = iter(sorted(range(len(sizes)), key=lambda b: -sizes[b]))

    def work() -> None:
        for b in longest_first:
            kernel(sizes[b], bits, *[array[b] for array in arrays])

    helpers = min(torch.get_num_threads(), len(sizes)) - 1
    if not (threads and helpers and sum(n**3 for n in sizes) > _WORTH_THREADS):
        return work()
    with ThreadPoolExecutor(helpers) as pool:
        jobs = [pool.submit(work) for _ in range(helpers)]
        work()
        for job in jobs:
            job.result()
