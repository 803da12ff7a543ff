from itertools import product
from math import exp, log
from statistics import fmean

import pytest
import torch

from spacy_parserker.chart import Chart, Nodes
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.heads.contrastive import (
    NEGATIVE_TERMS,
    POSITIVE_TERMS,
    ContrastiveLoss,
    same_words,
)
from spacy_parserker.model.sentence import Sentence

KINDS = torch.tensor([0, 1, 0, 2, 0, 1])
POSITIVE = KINDS[:, None] == KINDS
S = torch.randn(6, 6, generator=torch.Generator().manual_seed(0), dtype=torch.float64)


def by_definition(negative, positive):
    def lse(values):
        return log(sum(map(exp, values)))

    losses = []
    for i, row in enumerate(S.tolist()):
        p = [s for j, s in enumerate(row) if POSITIVE[i, j]]
        n = [s for j, s in enumerate(row) if not POSITIVE[i, j]]
        balanced = -log(fmean(exp(-s) for s in p))
        first = {"all": n + p, "self": [*n, row[i]], "balanced": [*n, balanced]}[negative]
        second = {"self": row[i], "max": lse(p), "min": -lse(-s for s in p), "mean": fmean(p)}
        losses.append(lse(first) - (second | {"balanced": balanced})[positive])
    return fmean(losses)


@pytest.mark.parametrize(
    "name, terms",
    [(f"{a}/{b}", (a, b)) for a, b in product(NEGATIVE_TERMS, POSITIVE_TERMS)]
    + [
        ("self", ("all", "self")),
        ("sup", ("all", "mean")),
        ("hash", ("self", "self")),
        ("max", ("self", "max")),
        ("min", ("self", "min")),
        ("balanced_min", ("balanced", "min")),
    ],
)
def test_equals_its_definition(name, terms):
    loss = ContrastiveLoss(name, 1.0)
    assert loss.of_similarities(S, POSITIVE).item() == pytest.approx(by_definition(*terms))
    s = S.clone().requires_grad_()
    loss.of_similarities(s, torch.ones_like(POSITIVE)).backward()  # With no negatives at all.
    assert s.grad.isfinite().all()


def test_similarity_is_the_mean_marginal_of_the_other_nodes_code():
    torch.manual_seed(0)
    chart = Chart([3], pairs=torch.randn(1, 3, 3, 2), backend="reference")
    nodes, codes = chart.best(), torch.rand(5, 2) > 0.5
    on, off = chart.bit_marginals(nodes)
    s = torch.where(codes[None], on[:, None], off[:, None]).mean(2) / 0.1
    loss, positive = ContrastiveLoss("self", 0.1), torch.eye(5, dtype=torch.bool)
    torch.testing.assert_close(
        loss(chart, nodes, codes, positive), loss.of_similarities(s, positive)
    )


def test_positives_have_the_same_words():
    nodes = Nodes(*torch.tensor([(0, 0, 1, 2), (1, 1, 2, 3), (1, 0, 1, 2)]).T)
    same = same_words([Sentence("ab"), Sentence("b,ab")], nodes)
    assert same.int().tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_an_unknown_loss_lists_the_known():
    with pytest.raises(ParserkerError, match="balanced_min"):
        ContrastiveLoss("best", 1.0)
