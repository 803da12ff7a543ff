"""The Triton back end: launches the kernels. Nothing here waits for the device."""

from typing import Any

import torch
import triton
from torch import Tensor
from torch.autograd.function import once_differentiable

from . import gpu_kernels, reference

# Up to this many words one program fills a sentence's whole chart, in one launch.
# Longer sentences have the work to fill the device, and take a launch a width.
SINGLE_LAUNCH = 64
WARPS = 16

sum_inside_spans = reference.sum_inside_spans


def sum_trees(totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    return _SumTrees.apply(totals.contiguous(), spans.contiguous(), lengths)


def best_trees(totals: Tensor, spans: Tensor, lengths: Tensor, count: int) -> Tensor:
    scores = totals.contiguous(), spans.contiguous(), lengths
    best = torch.empty_like(scores[1], dtype=torch.float64)
    splits = torch.empty_like(best, dtype=torch.int32)
    _sweep(gpu_kernels.viterbi, *scores, best, splits, upwards=True)
    nodes = lengths.new_empty(4, count)
    with torch.cuda.device_of(spans):
        gpu_kernels.backtrack[(len(lengths),)](
            splits, lengths, lengths.cumsum(0), nodes, count, spans.shape[1], num_warps=1
        )
    return nodes


def tiles(bits: int) -> dict[str, int]:
    """The compile-time sizes: a tile is SPANS by SPLITS by BLOCK, which holds BITS."""
    block = triton.next_power_of_2(max(bits, 1))
    return {"BITS": bits, "BLOCK": block, "SPANS": 16 if block <= 16 else 8, "SPLITS": 16}


class _SumTrees(torch.autograd.Function):
    """The sum over trees. Each pass works out the splits again, to keep nothing cubic."""

    @staticmethod
    def forward(ctx: Any, totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        inside = torch.zeros_like(spans, dtype=torch.float64)
        marginals = torch.zeros_like(inside)
        known = totals, spans, lengths, inside
        _sweep(gpu_kernels.inside_pass, *known, upwards=True)
        _sweep(gpu_kernels.outside_pass, *known, marginals, upwards=False)
        ctx.save_for_backward(*known, marginals.triu_(1))
        return inside, marginals

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_inside: Tensor, value: Tensor) -> tuple[Tensor, Tensor, None]:
        *known, marginals = ctx.saved_tensors
        value = value.contiguous()
        expected = value.clone()
        _sweep(gpu_kernels.expectation_pass, *known, expected, upwards=True)
        d_totals, d_spans = torch.zeros_like(known[0]), d_inside.triu(1).contiguous()
        tables = marginals, value, expected, d_totals, d_spans
        _sweep(gpu_kernels.gradient_pass, *known, *tables, upwards=False)
        return d_totals, d_spans.triu_(1), None


def _sweep(kernel: Any, totals: Tensor, *tensors: Tensor, upwards: bool) -> None:
    """Run a kernel over every width, from the leaves up or from the root down."""
    batch, size, _, bits = totals.shape
    sizes = tiles(bits)
    arguments = [tensor.detach() for tensor in (totals, *tensors)]
    if size - 1 <= SINGLE_LAUNCH:
        launches = [(1, size - 1, 1)]
    else:
        launches = [(w, w, triton.cdiv(size - w, sizes["SPANS"])) for w in range(1, size)]
    with torch.cuda.device_of(totals):
        for low, high, programs in launches if upwards else reversed(launches):
            kernel[(batch, programs)](*arguments, size, low, high, **sizes, num_warps=WARPS)
