import pytest
import torch

from spacy_parserker.benchmarks import chart


def test_the_rivals_compute_the_same_thing():
    pytest.importorskip("torch_struct")
    spans = torch.randn(2, 8, 8, generator=torch.Generator().manual_seed(0))
    best, marginals = chart._parse([7, 7], "numba", spans=spans)
    their_best, their_marginals = (x[..., 0] for x in chart._torch_struct(spans))
    torch.testing.assert_close(marginals[:, :-1, 1:].float(), their_marginals)
    assert their_best[best.sentence, best.start, best.end - 1].all()
