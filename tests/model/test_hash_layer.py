import pytest
import torch
from torch.testing import assert_close

from spacy_parserker.model.hash_layer import HashLayer


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return HashLayer(10, bits=4, order=1)


def head_scores(layer, left, right):
    query, key = layer.query(left).view(4, 3), layer.key(right).view(4, 3)
    return (query * key).sum(1) / 3**0.5


def test_each_bit_is_an_attention_head(layer):
    vectors = torch.randn(7, 10)
    pairs = layer(vectors, [2, 5])
    assert pairs.shape == (2, 5, 5, 4)
    assert_close(pairs[1, 1, 3], head_scores(layer, vectors[3], vectors[5]))
    with torch.no_grad():
        assert_close(layer(vectors, [2, 5]), pairs)


def test_a_first_order_score_is_the_head_on_the_childrens_means(layer):
    vectors = torch.randn(6, 10)
    chart = layer.chart(vectors, [6])
    best = chart.best()
    left, right = vectors.tensor_split([int(best.split[0])])
    assert_close(chart.bit_scores(best)[0], head_scores(layer, left.mean(0), right.mean(0)))


def test_standardising_undoes_a_shift_and_a_scale(layer):
    vectors = torch.randn(9, 10)
    layer.standardise_by(vectors)
    expected = layer(vectors, [9])
    layer.standardise_by(5 * vectors + 3)
    assert_close(layer(5 * vectors + 3, [9]), expected)
