import pytest
import torch

from spacy_parserker.chart import Chart, Nodes, backends


def test_threads_change_nothing(monkeypatch):
    def marginals():
        return Chart([9, 4, 7, 1], pairs=pairs).span_marginals

    pairs = torch.randn(4, 9, 9, 3, generator=torch.Generator().manual_seed(0))
    alone = marginals()
    monkeypatch.setattr("spacy_parserker.chart.cpu._WORTH_THREADS", 0)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert torch.equal(marginals(), alone)


def test_bit_scores_do_not_drift_in_long_sentences():
    pairs = torch.randn(1, 1200, 1200, 1, generator=torch.Generator().manual_seed(0)) + 5
    rows = [(0, 1197, 1198, 1199), (0, 0, 1, 1200), (0, 0, 1199, 1200), (0, 3, 600, 1100)]
    scores = Chart([1200], pairs=pairs, backend="reference").bit_scores(
        Nodes(*torch.tensor(rows).T)
    )
    exact = [pairs[0, a:m, m:b].double().mean().item() for _, a, m, b in rows]
    assert scores[:, 0].tolist() == pytest.approx(exact, abs=1e-3)


@pytest.mark.parametrize(
    "lengths, settings, message",
    [
        ([3], {}, "span scores, pair scores or both"),
        ([4], {"pairs": torch.zeros(1, 3, 3, 2)}, "1 to 3 words"),
        ([0], {"pairs": torch.zeros(1, 3, 3, 2)}, "1 to 3 words"),
        ([3, 3], {"pairs": torch.zeros(1, 3, 3, 2)}, "pairs must be"),
        ([3], {"spans": torch.zeros(1, 4, 3)}, "spans must be"),
        ([3], {"pairs": torch.zeros(1, 3, 3, 64)}, "at most 63 bits"),
        ([3], {"pairs": torch.zeros(1, 3, 3, 2).half()}, "float32 or float64"),
        ([3], {"spans": torch.zeros(1, 4, 4), "backend": "jax"}, "reference, numba"),
    ],
)
def test_bad_input_is_refused_at_the_door(lengths, settings, message):
    with pytest.raises(ValueError, match=message):
        Chart(lengths, **settings)


@pytest.mark.parametrize(
    "device, has_triton, module",
    [
        ("cpu", True, ".cpu"),
        ("cuda", True, ".gpu"),
        ("cuda", False, ".reference"),
        ("mps", True, ".reference"),
    ],
)
def test_the_back_end_follows_the_device(monkeypatch, device, has_triton, module):
    monkeypatch.setattr(backends, "_triton_works", lambda device: has_triton)
    monkeypatch.setattr(backends, "import_module", lambda name, package: name)
    assert backends.choose_backend("auto", torch.device(device)) == module
