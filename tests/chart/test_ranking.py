import random

import pytest
import torch

from spacy_parserker.chart import Chart
from spacy_parserker.chart.ranking import log_total, rank_trees

from .brute_force import all_trees, tree_scores


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("hidden", [0.0, 0.6, 1.0])
@pytest.mark.parametrize("n", [1, 2, 3, 5, 7])
def test_the_best_distinct_trees_are_those_of_brute_force(n, hidden, order):
    torch.manual_seed(n)
    pairs, spans = torch.randn(n, n, 3).double() + 0.5, torch.randn(n + 1, n + 1).double()
    trees, rng = all_trees(0, n), random.Random(n)
    scores = tree_scores(trees, pairs, spans, order, torch.relu)
    inner = sorted({node for tree in trees for node in tree if node[0] < node[1]})
    shows = {node: None if rng.random() < hidden else rng.choice("AB") for node in inner}
    expected = {}
    for score, tree in sorted(zip(scores.tolist(), trees, strict=True), reverse=True):
        shown = tuple((x[0], x[2], shows[x]) for x in tree if shows.get(x))
        expected.setdefault(shown, score)

    chart = Chart([n], pairs=pairs[None], spans=spans[None], order=order, backend="reference")
    weights = chart.weigh_nodes(0)
    assert log_total(weights) == pytest.approx(scores.logsumexp(0).item())
    for k in 1, 5, 1000:
        found = rank_trees(weights, lambda a, b: [shows[a, m, b] for m in range(a + 1, b)], k)
        assert [tree.shown for tree in found] == list(expected)[:k]
        assert [tree.score for tree in found] == pytest.approx(list(expected.values())[:k])
        assert all(scores[trees.index([*x.nodes])] == pytest.approx(x.score) for x in found)


def test_a_softened_chart_is_one_of_smaller_scores():
    torch.manual_seed(0)
    pairs, spans = torch.randn(2, 5, 5, 4), torch.randn(2, 6, 6)
    chart = Chart([5, 3], pairs=pairs, spans=spans, backend="reference")
    sharp = chart.span_marginals
    expected = Chart([5, 3], pairs=pairs / 3, spans=spans, backend="reference").span_marginals
    torch.testing.assert_close(chart.soften(3).span_marginals, expected)
    assert chart.span_marginals is sharp
