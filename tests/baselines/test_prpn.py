import random

import pytest
import torch

from spacy_parserker.analysis.distances import gates, left_extents, to_distances
from spacy_parserker.baselines import prpn, prpn_training
from spacy_parserker.baselines.branching import branch

from .test_ccm import corpus


@pytest.mark.parametrize("seed", range(5))
def test_hard_gates_give_a_known_trees_left_extents(seed):
    tree = branch("abcdefghijkl", "random", seed)
    distances = torch.tensor(to_distances(tree))
    for t, expected in enumerate(gates(left_extents(tree))[1:], 1):
        found = prpn.soft_gates(distances[t], distances[:t].flip(0), sharpness=1e6)
        assert found.flip(0).tolist() == expected


def test_the_two_decoders():
    def phrases(decoder):
        return {(a, b) for a, b in prpn.decode([0, 1, 4, 2, 3], decoder) if b - a > 1}

    assert phrases("unbiased") == {(0, 5), (0, 2), (2, 5), (2, 4)}
    assert phrases("original") == {(0, 5), (0, 2), (2, 5), (3, 5)}


def test_no_prediction_sees_a_later_word_or_another_sentence():
    torch.manual_seed(0)
    model, words = prpn.PRPN(9, 8, 12).eval(), torch.randint(9, (2, 20))
    every = torch.ones_like(words, dtype=torch.bool)
    assert torch.allclose(
        model(words, every)[:17], model(words[:1, :17], every[:1, :17]), atol=1e-5
    )


def test_it_learns_to_beat_a_unigram_model_and_trains_its_distances():
    torch.manual_seed(0)
    rng = random.Random(0)
    sentences = [[2 + 2 * kind + rng.randrange(2) for kind in each] for each in corpus(3000)]
    model = prpn.PRPN(10, 32, 32)
    # Trained gates may be fully open or shut, and then pass no gradient. So look at the start.
    words = torch.tensor([[0, 2, 4, 6, 2, 4]])
    model(words, words >= 0)[:, 2].sum().backward()
    assert model.convolve.weight.grad.any()
    model.zero_grad()
    *_, last = prpn_training.train(model, sentences, 4)
    assert last.model < 0.7 * last.unigram
    distances = model.distances(words)
    assert distances.max() - distances.min() > 0.5
