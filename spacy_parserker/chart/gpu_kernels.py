"""Triton kernels. ``backends`` derives the backward pass.

A pass covers the widths ``low`` to ``high``. Axis 0 of the grid is the sentence, and
axis 1 shares out the spans of a width, so it may exceed 1 only if ``low == high``.
Tables are [batch, size, size], indexed [start, end]; totals have BITS values a cell.

Within one width a span can be the left child of one node and the right child of
another. So top-down passes add what a right child is due to its mirror cell,
[end, start], and fold that in when the span's own turn comes. No two threads then
write one cell, and with no atomics the results are the same in every run.
"""

from typing import TypeAlias

import triton
import triton.language as tl

Tensor: TypeAlias = tl.tensor  # A pointer, a scalar or a tile.
kernel = triton.jit(do_not_specialize=["size", "low", "high"])


@kernel
def inside_pass(
    totals: Tensor, spans: Tensor, lengths: Tensor, inside: Tensor,
    size: Tensor, low: Tensor, high: Tensor,
    BITS: tl.constexpr, BLOCK: tl.constexpr, SPANS: tl.constexpr, SPLITS: tl.constexpr,
) -> None:  # fmt: skip
    n, base, first, step = _program(lengths, size, SPANS)
    for width in range(low, tl.minimum(high, n) + 1):
        for start in range(first, n - width + 1, step):
            cell, live = _spans(base, size, n, width, start, SPANS)
            # A running log-sum-exp over the splits.
            top = tl.full([SPANS], -1e30, tl.float64)
            total = tl.zeros([SPANS], totals.dtype.element_ty)
            for offset in range(1, width, SPLITS):
                left, right, _, area, ok = _splits(cell, live, size, width, offset, SPLITS)
                bits = _bits(totals, cell, left, right, area, live, ok, BITS, BLOCK)
                score = _softplus(bits, BITS, BLOCK) + _both(inside, left, right, ok)
                score = tl.where(ok, score, -1e30)
                new_top = tl.maximum(top, tl.max(score, 1))
                total *= tl.exp((top - new_top).to(total.dtype))
                total += tl.sum(tl.exp((score - new_top[:, None]).to(total.dtype)), 1)
                top = new_top
            below = tl.where(width > 1, top + tl.log(tl.maximum(total, 1.0)), 0.0)
            tl.store(inside + cell, tl.load(spans + cell, live) + below, live)
        tl.debug_barrier()


@kernel
def outside_pass(
    totals: Tensor, spans: Tensor, lengths: Tensor, inside: Tensor, marginals: Tensor,
    size: Tensor, low: Tensor, high: Tensor,
    BITS: tl.constexpr, BLOCK: tl.constexpr, SPANS: tl.constexpr, SPLITS: tl.constexpr,
) -> None:  # fmt: skip
    n, base, first, step = _program(lengths, size, SPANS)
    for width in range(tl.minimum(high, n), low - 1, -1):
        for start in range(first, n - width + 1, step):
            cell, live = _spans(base, size, n, width, start, SPANS)
            own = _both(marginals, cell, cell + width * (size - 1), live)
            own = tl.where(width == n, 1.0, own)
            for offset in range(1, width, SPLITS):
                left, right, mirror, area, ok = _splits(cell, live, size, width, offset, SPLITS)
                bits = _bits(totals, cell, left, right, area, live, ok, BITS, BLOCK)
                p = _split_probability(
                    spans, inside, bits, cell, left, right, live, ok, BITS, BLOCK
                )
                _add_to_both(marginals, left, mirror, own[:, None] * p, ok)
            tl.debug_barrier()
            tl.store(marginals + cell, own, live)
        tl.debug_barrier()


@kernel
def expectation_pass(
    totals: Tensor, spans: Tensor, lengths: Tensor, inside: Tensor, expected: Tensor,
    size: Tensor, low: Tensor, high: Tensor,
    BITS: tl.constexpr, BLOCK: tl.constexpr, SPANS: tl.constexpr, SPLITS: tl.constexpr,
) -> None:  # fmt: skip
    n, base, first, step = _program(lengths, size, SPANS)
    for width in range(low, tl.minimum(high, n) + 1):
        for start in range(first, n - width + 1, step):
            cell, live = _spans(base, size, n, width, start, SPANS)
            total = tl.load(expected + cell, live, 0.0)
            for offset in range(1, width, SPLITS):
                left, right, _, area, ok = _splits(cell, live, size, width, offset, SPLITS)
                bits = _bits(totals, cell, left, right, area, live, ok, BITS, BLOCK)
                p = _split_probability(
                    spans, inside, bits, cell, left, right, live, ok, BITS, BLOCK
                )
                total += tl.sum(p * _both(expected, left, right, ok), 1)
            tl.debug_barrier()
            tl.store(expected + cell, total, live)
        tl.debug_barrier()


@kernel
def gradient_pass(
    totals: Tensor, spans: Tensor, lengths: Tensor, inside: Tensor, marginals: Tensor,
    value: Tensor, expected: Tensor, d_totals: Tensor, d_spans: Tensor,
    size: Tensor, low: Tensor, high: Tensor,
    BITS: tl.constexpr, BLOCK: tl.constexpr, SPANS: tl.constexpr, SPLITS: tl.constexpr,
) -> None:  # fmt: skip
    n, base, first, step = _program(lengths, size, SPANS)
    k = tl.arange(0, BLOCK)
    for width in range(tl.minimum(high, n), low - 1, -1):
        for start in range(first, n - width + 1, step):
            cell, live = _spans(base, size, n, width, start, SPANS)
            own, own_live = cell[:, None] * BITS + k[None, :], live[:, None] & (k < BITS)[None, :]
            own_mirror = own + width * (size - 1) * BITS
            d_own = _both(d_totals, own, own_mirror, own_live)
            d_span = _both(d_spans, cell, cell + width * (size - 1), live)
            marginal = tl.load(marginals + cell, live, 0.0)
            gap = tl.load(value + cell, live, 0.0) - tl.load(expected + cell, live, 0.0)
            for offset in range(1, width, SPLITS):
                left, right, mirror, area, ok = _splits(cell, live, size, width, offset, SPLITS)
                bits = _bits(totals, cell, left, right, area, live, ok, BITS, BLOCK)
                p = _split_probability(
                    spans, inside, bits, cell, left, right, live, ok, BITS, BLOCK
                )
                gain = gap[:, None] + _both(expected, left, right, ok)
                u = p * (d_span[:, None] + marginal[:, None] * gain)
                _add_to_both(d_spans, left, mirror, u, ok)
                d_bits = (u.to(bits.dtype) / area)[:, :, None] * tl.sigmoid(bits)
                d_own += tl.sum(d_bits, 1)
                left_bits, bits_ok = _per_bit(left, ok, BITS, BLOCK)
                mirror_bits, bits_ok = _per_bit(mirror, ok, BITS, BLOCK)
                _add_to_both(d_totals, left_bits, mirror_bits, -d_bits, bits_ok)
            tl.debug_barrier()
            tl.store(d_spans + cell, d_span, live)
            tl.store(d_totals + own, d_own, own_live)
            tl.store(d_totals + own_mirror, 0.0, own_live)
        tl.debug_barrier()


@kernel
def viterbi(
    totals: Tensor, spans: Tensor, lengths: Tensor, best: Tensor, splits: Tensor,
    size: Tensor, low: Tensor, high: Tensor,
    BITS: tl.constexpr, BLOCK: tl.constexpr, SPANS: tl.constexpr, SPLITS: tl.constexpr,
) -> None:  # fmt: skip
    """Find the best splits. ``splits`` gets the width of each left child: 0 for a leaf."""
    n, base, first, step = _program(lengths, size, SPANS)
    for width in range(low, tl.minimum(high, n) + 1):
        for start in range(first, n - width + 1, step):
            cell, live = _spans(base, size, n, width, start, SPANS)
            top = tl.full([SPANS], -1e30, tl.float64)
            choice = tl.zeros([SPANS], tl.int32) + tl.minimum(width - 1, 1)
            for offset in range(1, width, SPLITS):
                left, right, _, area, ok = _splits(cell, live, size, width, offset, SPLITS)
                bits = _bits(totals, cell, left, right, area, live, ok, BITS, BLOCK)
                score = tl.sum(tl.maximum(bits, 0.0), 2) + _both(best, left, right, ok)
                new_top, index = tl.max(tl.where(ok, score, -1e30), 1, return_indices=True)
                choice = tl.where(new_top > top, offset + index, choice)
                top = tl.maximum(top, new_top)
            below = tl.where(width > 1, top, 0.0)
            tl.store(best + cell, tl.load(spans + cell, live) + below, live)
            tl.store(splits + cell, choice, live)
        tl.debug_barrier()


@triton.jit(do_not_specialize=["count", "size"])
def backtrack(
    splits: Tensor, lengths: Tensor, words: Tensor, nodes: Tensor, count: Tensor, size: Tensor
) -> None:
    """Fill ``nodes``, [4, count], in pre-order. ``words`` is the running sum of lengths."""
    b = tl.program_id(0).to(tl.int64)
    n = tl.load(lengths + b)
    root = nodes + 2 * (tl.load(words + b) - n) - b
    tl.store(root + count, 0)
    tl.store(root + 3 * count, n)
    for i in range(2 * n - 1):
        tl.debug_barrier()
        l, r = tl.load(root + i + count), tl.load(root + i + 3 * count)
        m = l + tl.load(splits + (b * size + l) * size + r)
        tl.store(root + i, b)
        tl.store(root + i + 2 * count, m)
        left, right = root + i + 1, root + i + 2 * (m - l)
        tl.store(left + count, l, m > l)
        tl.store(left + 3 * count, m, m > l)
        tl.store(right + count, m, m > l)
        tl.store(right + 3 * count, r, m > l)


@triton.jit
def _program(lengths: Tensor, size: Tensor, SPANS: tl.constexpr) -> tuple:
    """This program's sentence length and first cell, its first start and its stride."""
    b = tl.program_id(0)
    n = tl.load(lengths + b).to(tl.int32)
    return n, b.to(tl.int64) * size * size, tl.program_id(1) * SPANS, tl.num_programs(1) * SPANS


@triton.jit
def _spans(
    base: Tensor, size: Tensor, n: Tensor, width: Tensor, start: Tensor, SPANS: tl.constexpr
) -> tuple:
    """The cells of a run of spans, and which of them are in the sentence: [SPANS]."""
    l = start + tl.arange(0, SPANS)
    return base + l * size + l + width, l + width <= n


@triton.jit
def _splits(
    cell: Tensor, live: Tensor, size: Tensor, width: Tensor, offset: Tensor, SPLITS: tl.constexpr
) -> tuple:
    """Cells [l, m], [m, r] and [r, m], the pairs split, and which exist: [SPANS, SPLITS]."""
    a = offset + tl.arange(0, SPLITS)[None, :]
    left = cell[:, None] - width + a
    area = tl.maximum(a * (width - a), 1)
    return left, cell[:, None] + a * size, left + width * size, area, live[:, None] & (a < width)


@triton.jit
def _per_bit(cells: Tensor, ok: Tensor, BITS: tl.constexpr, BLOCK: tl.constexpr) -> tuple:
    k = tl.arange(0, BLOCK)[None, None, :]
    return cells[:, :, None] * BITS + k, ok[:, :, None] & (k < BITS)


@triton.jit
def _bits(
    totals: Tensor, cell: Tensor, left: Tensor, right: Tensor, area: Tensor,
    live: Tensor, ok: Tensor, BITS: tl.constexpr, BLOCK: tl.constexpr,
) -> Tensor:  # fmt: skip
    """Bit scores, [SPANS, SPLITS, BLOCK]: (totals(l, r) - totals(l, m) - totals(m, r)) / area"""
    whole, whole_ok = _per_bit(cell[:, None], live[:, None], BITS, BLOCK)
    lefts, mask = _per_bit(left, ok, BITS, BLOCK)
    rights, mask = _per_bit(right, ok, BITS, BLOCK)
    between = tl.load(totals + whole, whole_ok, 0.0) - _both(totals, lefts, rights, mask)
    return between * (1 / area.to(between.dtype))[:, :, None]


@triton.jit
def _softplus(bits: Tensor, BITS: tl.constexpr, BLOCK: tl.constexpr) -> Tensor:
    """sum_k softplus(g_k)"""
    each = tl.maximum(bits, 0.0) + tl.log(1 + tl.exp(-tl.abs(bits)))
    return tl.sum(tl.where(tl.arange(0, BLOCK)[None, None, :] < BITS, each, 0.0), 2)


@triton.jit
def _split_probability(
    spans: Tensor, inside: Tensor, bits: Tensor, cell: Tensor, left: Tensor, right: Tensor,
    live: Tensor, ok: Tensor, BITS: tl.constexpr, BLOCK: tl.constexpr,
) -> Tensor:  # fmt: skip
    total = tl.load(inside + cell, live, 0.0) - tl.load(spans + cell, live, 0.0)
    score = _softplus(bits, BITS, BLOCK) + _both(inside, left, right, ok) - total[:, None]
    return tl.exp(tl.where(ok, score, -1e30).to(bits.dtype))


@triton.jit
def _both(table: Tensor, first: Tensor, second: Tensor, mask: Tensor) -> Tensor:
    return tl.load(table + first, mask, 0.0) + tl.load(table + second, mask, 0.0)


@triton.jit
def _add_to_both(table: Tensor, first: Tensor, second: Tensor, x: Tensor, mask: Tensor) -> None:
    old_first, old_second = tl.load(table + first, mask, 0.0), tl.load(table + second, mask, 0.0)
    tl.debug_barrier()  # Several threads may hold one cell: all read before any writes.
    tl.store(table + first, old_first + x, mask)
    tl.store(table + second, old_second + x, mask)
