import pytest
import torch
from torch.testing import assert_close

from spacy_parserker.model.network import Network
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.sentence import Sentence


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Network({"hash": {"bits": 4}}, width=10)


def head_scores(layer, left, right):
    query, key = layer.query(left).view(4, 3), layer.key(right).view(4, 3)
    return (query * key).sum(1) / 3**0.5


def test_each_bit_is_an_attention_head(network):
    layer, vectors = network.hash, torch.randn(7, 10)
    pairs = layer(vectors, [2, 5])
    assert pairs.shape == (2, 5, 5, 4)
    assert_close(pairs[1, 1, 3], head_scores(layer, vectors[3], vectors[5]))
    with torch.no_grad():
        assert_close(layer(vectors, [2, 5]), pairs)


def test_a_first_order_score_is_the_head_on_the_childrens_means(network):
    layer, vectors = network.hash, torch.randn(6, 10)
    chart = layer.chart(layer(vectors, [6]), [6])
    best = chart.best()
    left, right = vectors.tensor_split([int(best.split[0])])
    assert_close(chart.bit_scores(best)[0], head_scores(layer, left.mean(0), right.mean(0)))


def test_standardising_undoes_a_shift_and_a_scale(network):
    sentences, encoded = [Sentence("abcdefghi")], torch.randn(9, 10)
    network.shared.standardise_by(sentences, encoded)
    expected = network.shared(sentences, encoded).words
    network.shared.standardise_by(sentences, 5 * encoded + 3)
    assert_close(network.shared(sentences, 5 * encoded + 3).words, expected)


def test_punctuation_has_vectors(network):
    sentences = [Sentence(["Yes", ",", "go"]), Sentence(["!"]), Sentence(["No", "."])]
    vectors = network.shared(sentences, encoded := torch.randn(6, 10))
    assert_close(vectors.tokens, encoded)
    assert_close(vectors.words, encoded[[0, 2, 4]])
    assert vectors.first_words[:3] == [0, 2, 2]


def test_another_head_changes_no_fingerprint(tiny_model):
    model = ParserModel.load(tiny_model)
    before = model.fingerprint
    model.network.add_head("functions", names=["NP SBJ"])
    assert model.fingerprint == before
    model.network.hash.key.bias.data += 1
    assert model.fingerprint != before
