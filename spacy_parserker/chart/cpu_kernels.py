"""Numba kernels for one sentence of n words. ``backends`` derives the backward pass.

Tables are indexed [start, end], and totals [start, end, bit]; all may be padded.
Those that inner loops read are mirrored at [end, start], so both children lie along rows.
``bits`` is a tuple with an entry a bit, or None if there are none. Its length is part
of its type, so each number of bits gets its own vector code.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray as Array

from .lanes import load, maximum, minimum, product, store, total
from .nodes import PRUNED

Bits = Any
inline = njit(forceinline=True, fastmath=True, error_model="numpy")

NEGLIGIBLE = 1e-25  # Skipping such terms saves most of a long chart, and denormals.


def kernel(function: Any) -> Any:
    """Compile a function, and cache it if there is a folder that Numba may write to."""
    compile_it = partial(njit, function, nogil=True, fastmath=True, error_model="numpy")
    try:
        return compile_it(cache=True)
    except RuntimeError:
        return compile_it(cache=False)


@kernel
def sum_inside_spans(n: int, bits: Bits, pairs: Array, totals: Array) -> None:
    below = np.zeros((n + 1, len(bits)))  # totals(l + 1, r), in double precision
    for l in range(n - 2, -1, -1):
        row = np.zeros(len(bits))
        for r in range(l + 2, n + 1):
            for k in range(len(bits)):
                row[k] += pairs[l, r - 1, k]
                below[r, k] += row[k]
                totals[l, r, k] = totals[r, l, k] = below[r, k]


@kernel
def sum_covering_spans(n: int, bits: Bits, d_totals: Array, d_pairs: Array) -> None:
    """The gradient of ``sum_inside_spans``: a pair gets that of each span that holds it."""
    above = np.zeros((n + 1, len(bits)))
    for l in range(n - 1):
        row = np.zeros(len(bits))
        for r in range(n, l + 1, -1):
            for k in range(len(bits)):
                row[k] += d_totals[l, r, k]
                above[r, k] += row[k]
                d_pairs[l, r - 1, k] = above[r, k]


@kernel
def forward(
    n: int, bits: Bits, totals: Array, spans: Array, inside: Array, marginals: Array, kept: Array
) -> None:
    """Fill ``inside`` and ``marginals``. ``kept``, unless empty, takes every split distribution."""
    p, products = np.empty(n), np.empty(n)
    i = 0
    for l in range(n - 1, -1, -1):
        inside[l, l + 1] = inside[l + 1, l] = spans[l, l + 1]
        for r in range(l + 2, n + 1):
            if spans[l, r] <= PRUNED and not len(kept):
                inside[l, r] = inside[r, l] = spans[l, r]
                continue
            below = _split_distribution(bits, totals, inside, l, r, products, p)
            inside[l, r] = inside[r, l] = spans[l, r] + below
            if len(kept):
                for a in range(r - l - 1):
                    kept[i + a] = p[a]
            i += r - l - 1

    marginals[0, n] = 1.0
    for l in range(n):
        for r in range(n, l + 1, -1):
            i -= r - l - 1
            if marginals[l, r] < NEGLIGIBLE:
                continue
            if not len(kept):
                _split_distribution(bits, totals, inside, l, r, products, p)
            for a in range(r - l - 1):
                node = marginals[l, r] * (kept[i + a] if len(kept) else p[a])
                marginals[l, l + 1 + a] += node
                marginals[l + 1 + a, r] += node


@kernel
def backward(
    n: int,
    bits: Bits,
    totals: Array,
    marginals: Array,
    p: Array,
    value: Array,
    d_totals: Array,
    d_spans: Array,
) -> None:
    expected = value.copy()
    i = 0
    for l in range(n - 1, -1, -1):
        for r in range(l + 2, n + 1):
            for m in range(l + 1, r):
                expected[l, r] += p[i] * (expected[l, m] + expected[m, r])
                i += 1

    for l in range(n):
        for r in range(n, l + 1, -1):
            for m in range(r - 1, l, -1):
                i -= 1
                gain = value[l, r] + expected[l, m] + expected[m, r] - expected[l, r]
                u = p[i] * (d_spans[l, r] + marginals[l, r] * gain)
                if abs(u) < NEGLIGIBLE:
                    continue
                d_spans[l, m] += u
                d_spans[m, r] += u
                if bits is not None:
                    g = _bit_scores(bits, totals, l, m, r)
                    d = _sigmoid(g) * (u / ((m - l) * (r - m)))
                    store(d_totals, l, r, load(bits, d_totals, l, r) + d)
                    store(d_totals, l, m, load(bits, d_totals, l, m) - d)
                    store(d_totals, m, r, load(bits, d_totals, m, r) - d)


@kernel
def best_tree(n: int, bits: Bits, totals: Array, spans: Array, nodes: Array) -> None:
    """Write start, split and end into ``nodes``, [3, 2n - 1], in pre-order."""
    best = np.empty((n + 1, n + 1))
    splits = np.empty((n + 1, n + 1), np.int32)
    for l in range(n - 1, -1, -1):
        best[l, l + 1] = best[l + 1, l] = spans[l, l + 1]
        splits[l, l + 1] = l
        for r in range(l + 2, n + 1):
            if spans[l, r] <= PRUNED:
                best[l, r] = best[r, l] = spans[l, r]
                splits[l, r] = l + 1
                continue
            top, choice = -1e300, l + 1
            for m in range(l + 1, r):
                score = best[l, m] + best[r, m]
                if bits is not None:
                    score += total(maximum(_bit_scores(bits, totals, l, m, r), 0))
                if score > top:
                    top, choice = score, m
            best[l, r] = best[r, l] = spans[l, r] + top
            splits[l, r] = choice

    nodes[0, 0], nodes[2, 0] = 0, n
    for i in range(2 * n - 1):
        l, r = nodes[0, i], nodes[2, i]
        m = nodes[1, i] = splits[l, r]
        if m > l:
            nodes[0, i + 1], nodes[2, i + 1] = l, m
            nodes[0, i + 2 * (m - l)], nodes[2, i + 2 * (m - l)] = m, r


@kernel
def _split_distribution(
    bits: Bits, totals: Array, inside: Array, l: int, r: int, products: Array, p: Array
) -> float:
    """Put p(m | l, r) in ``p[m - l - 1]``, and return the log of its normaliser.

    exp(sum_k softplus(g_k)) = exp(sum_k max(g_k, 0)) * prod_k (1 + exp(-|g_k|))
    """
    top, count = -1e300, r - l - 1
    for a in range(count):
        m = l + 1 + a
        p[a], products[a] = inside[l, m] + inside[r, m], 1.0
        if bits is not None:
            g = _bit_scores(bits, totals, l, m, r)
            p[a] += total(maximum(g, 0))
            products[a] = product(1 + _decay(g))
        top = max(top, p[a])
    mass = 0.0
    for a in range(count):
        p[a] = products[a] * _exp(p[a] - top)
        mass += p[a]
    for a in range(count):
        p[a] /= mass
    return top + math.log(mass)


@inline
def _bit_scores(bits: Bits, totals: Array, l: int, m: int, r: int) -> Any:
    between = load(bits, totals, l, r) - load(bits, totals, l, m) - load(bits, totals, r, m)
    return between * (1 / ((m - l) * (r - m)))


@inline
def _sigmoid(g: Any) -> Any:
    decay = _decay(g)
    step = minimum(g * 1e30, 1)  # 1 where g > 0, and below any decay elsewhere
    return maximum(step, decay) / (1 + decay)


# math.exp is a call, which keeps a loop from being vectorised. These two take a short
# series at a small fraction of x, and square it back up.


@inline
def _exp(x: float) -> float:
    """exp(x) for x <= 0, in double precision."""
    t = max(x, -128.0) / 256
    y = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t / 720)))))
    for _ in range(8):
        y *= y
    return y


@inline
def _decay(g: Any) -> Any:
    """exp(-|g|) in each lane, with little absolute error in single precision too."""
    t = maximum(minimum(g, 0 - g), -40) * (1 / 64)
    y = t + t * t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120))))
    for _ in range(6):
        y = y * (y + 2)  # y is exp - 1, and (1 + y) ** 2 = 1 + y * (y + 2)
    return y + 1
