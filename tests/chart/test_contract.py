"""What every back end owes, on every device that it runs on."""

import math
from functools import partial

import pytest
import torch
from torch.testing import assert_close

from spacy_parserker.chart import Chart, Nodes

from . import brute_force

GPU = torch.cuda.is_available()
close = partial(assert_close, check_device=False, check_dtype=False, rtol=1e-7, atol=1e-7)
orders = pytest.mark.parametrize("order", [0, 1])


@pytest.fixture(params=["reference", "reference-cuda", "numba", "triton", "triton-by-width"])
def chart(request, monkeypatch):
    """Makes charts from CPU tensors. With no GPU, Triton runs in its interpreter."""
    backend, _, variant = request.param.partition("-")
    if backend != "reference":
        pytest.importorskip(backend)
    if variant == "cuda" and not GPU:
        pytest.skip("needs a GPU")
    if variant == "by-width":
        monkeypatch.setattr("spacy_parserker.chart.gpu.SINGLE_LAUNCH", 0)
    device = "cuda" if GPU and (backend == "triton" or variant == "cuda") else "cpu"

    def make(lengths, order=1, **scores):
        scores = {name: tensor.to(device) for name, tensor in scores.items()}
        return Chart(lengths, order=order, backend=backend, **scores)

    make.nodes = lambda rows: Nodes(*torch.tensor(rows, device=device).T)
    return make


def scores(lengths, bits=3, dtype=torch.float64):
    generator = torch.Generator().manual_seed(sum(lengths))
    n, batch = max(lengths), len(lengths)
    random = partial(torch.randn, generator=generator, dtype=dtype)
    return {
        "pairs": (2 * random(batch, n, n, bits)).requires_grad_(),
        "spans": random(batch, n + 1, n + 1).requires_grad_(),
    }


def rows(nodes, sentence):
    return [tuple(row[1:]) for row in torch.stack(nodes).T.tolist() if row[0] == sentence]


@orders
def test_equals_brute_force(chart, order):
    lengths = [6, 1, 4, 2]
    given = scores(lengths)
    filled = chart(lengths, order, **given)
    best = filled.best()
    for b, n in enumerate(lengths):
        pairs, spans = given["pairs"][b], given["spans"][b]
        trees = brute_force.all_trees(0, n)
        sums = brute_force.tree_scores(trees, pairs, spans, order)
        maxima = brute_force.tree_scores(trees, pairs, spans, order, torch.relu)
        close(filled.log_partition[b], sums.logsumexp(0))
        assert rows(best, b) == trees[maxima.argmax()]
        close(filled.log_probability(best)[b], sums.log_softmax(0)[maxima.argmax()])

        expected = brute_force.node_marginals(trees, sums)
        nodes = chart.nodes([(b, *node) for node in expected])
        close(filled.node_marginals(nodes), torch.stack(list(expected.values())))
        by_span = torch.zeros_like(spans)
        for (start, _, end), marginal in expected.items():
            by_span[start, end] += marginal
        close(filled.span_marginals[b], by_span)

        bits = torch.stack([brute_force.bit_scores(pairs, node, order) for node in expected])
        shares = [p if order else by_span[node[0], node[2]] for node, p in expected.items()]
        on, off = filled.bit_marginals(nodes)
        close(on, torch.stack(shares)[:, None] * bits.sigmoid())
        close(off, torch.stack(shares)[:, None] * (-bits).sigmoid())
        codes = [int("".join("01"[g > 0] for g in row), 2) for row in bits.tolist()]
        assert filled.codes(nodes).tolist() == codes


def test_counts_trees_as_catalan_numbers(chart):
    lengths = [1, 2, 3, 7, 19]
    filled = chart(lengths, spans=torch.zeros(5, 20, 20, dtype=torch.float64))
    counts = [math.comb(2 * n - 2, n - 1) // n for n in lengths]
    close(filled.log_partition, torch.tensor(counts, dtype=torch.float64).log())


def test_counts_codes_too(chart):
    filled = chart([4], pairs=torch.zeros(1, 4, 4, 5, dtype=torch.float64))
    assert filled.log_partition.exp().item() == pytest.approx(5 * 32**7)


@orders
def test_marginals_sum_to_the_node_count(chart, order):
    filled = chart([9, 1, 5], order, **scores([9, 1, 5]))
    close(filled.span_marginals.sum((1, 2)), torch.tensor([17, 1, 9]).double())


@orders
def test_gradients_equal_finite_differences(chart, order):
    lengths = [5, 3]
    nodes = chart.nodes([(0, 0, 2, 5), (0, 1, 2, 4), (0, 3, 3, 4), (1, 0, 1, 2)])

    def outputs(pairs, spans):
        filled = chart(lengths, order, pairs=pairs, spans=spans)
        parts = filled.log_partition, filled.span_marginals, *filled.bit_marginals(nodes)
        return torch.cat([part.flatten() for part in parts]).cpu()

    inputs = tuple(scores(lengths).values())
    assert torch.autograd.gradcheck(outputs, inputs, fast_mode=True, nondet_tol=1e-12)


@orders
def test_padding_changes_nothing(chart, order):
    given = scores([4, 8])
    batch = chart([4, 8], order, **given)
    pairs, spans = given["pairs"][:1, :4, :4], given["spans"][:1, :5, :5]
    alone = chart([4], order, pairs=pairs, spans=spans)
    assert rows(batch.best(), 0) == rows(alone.best(), 0)
    close(batch.log_partition[0], alone.log_partition[0])
    close(batch.span_marginals[0, :5, :5], alone.span_marginals[0])
    assert not batch.span_marginals[0, :, 5:].any()
    gradients = [
        torch.autograd.grad(filled.span_marginals[0].square().sum(), list(given.values()))
        for filled in (batch, alone)
    ]
    close(*gradients)


def test_mirrored_input_gives_mirrored_output(chart):
    pairs = scores([7])["pairs"]
    mirrored = chart([7], pairs=pairs.flip(1, 2).transpose(1, 2)).span_marginals
    close(mirrored.flip(1, 2).transpose(1, 2), chart([7], pairs=pairs).span_marginals)


def test_a_large_span_score_forces_its_span(chart):
    given = scores([8], dtype=torch.float32)
    given["spans"].data[0, 2, 5] = 1e4
    filled = chart([8], **given)
    assert (2, 5) in [(start, end) for start, _, end in rows(filled.best(), 0)]
    assert filled.span_marginals[0, 2, 5].item() == pytest.approx(1, abs=1e-4)


def test_ties_go_to_the_first_split(chart):
    best = chart([3], spans=torch.zeros(1, 4, 4)).best()
    assert rows(best, 0) == [(0, 1, 3), (0, 0, 1), (1, 2, 3), (1, 1, 2), (2, 2, 3)]


@pytest.mark.parametrize("bits", [16, 24, 1, 48] if GPU else [12])
def test_single_precision_past_one_tile_equals_the_reference(chart, bits):
    lengths = [150, 70, 33] if GPU else [19, 3]
    results = []
    for make, dtype in (chart, torch.float32), (partial(Chart, backend="reference"), torch.float64):
        given = scores(lengths, bits, torch.float32)
        filled = make(lengths, **{name: x.to(dtype) for name, x in given.items()})
        best = filled.best()
        loss = filled.bit_marginals(best)[0].square().sum() + filled.log_partition.sum()
        gradients = torch.autograd.grad(loss, list(given.values()))
        results.append([torch.stack(best), filled.span_marginals, *gradients])
    close(*results, rtol=1e-3, atol=1e-3)
