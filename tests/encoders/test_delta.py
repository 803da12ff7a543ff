import pytest
import torch
from torch.testing import assert_close

from spacy_parserker.encoders import onednn
from spacy_parserker.encoders.files import encoder_from_files, encoder_to_files

from ..tiny import SAMPLE, load_encoder, make_encoder

SENTENCES = [part.split() for part in SAMPLE.read_text().split(".")[:5]]
NO_DROPOUT = {
    "roberta": {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0},
    "distilbert": {"dropout": 0, "attention_dropout": 0},
}


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    return {k: make_encoder(tmp_path_factory.mktemp(k), k, **x) for k, x in NO_DROPOUT.items()}


def tuned(name, frozen_layers, rank):
    encoder = load_encoder(name)
    encoder.unfreeze_above(frozen_layers, rank)
    torch.manual_seed(0)
    for parameter in encoder.trainable_parameters().values():
        parameter.data.normal_(std=0.1)
    encoder.note_update()
    return encoder


@pytest.mark.parametrize("kind", NO_DROPOUT)
@pytest.mark.parametrize("frozen_layers, rank", [(1, 2), (0, 2), (1, None), (0, None)])
def test_training_parsing_and_files_agree(names, kind, frozen_layers, rank):
    encoder, base = tuned(names[kind], frozen_layers, rank), load_encoder(names[kind])
    merged = encoder.encode(SENTENCES)
    assert (merged - base.encode(SENTENCES)).abs().mean() > 0.05
    training = encoder.encode_for_training(SENTENCES, None, "fp32")
    assert_close(training, merged, atol=0.02, rtol=0)
    training.square().mul(torch.randn_like(training)).sum().backward()
    assert all(x.grad is not None for x in encoder.trainable_parameters().values())
    again = encoder_from_files(encoder_to_files(encoder), "here")
    assert torch.equal(again.encode(SENTENCES), merged)
    assert again.identity == encoder.identity != base.identity
    assert again.identity.base == base.identity.fingerprint


def test_a_delta_that_has_not_trained_changes_nothing(names):
    encoder, base = load_encoder(names["roberta"]), load_encoder(names["roberta"])
    encoder.unfreeze_above(1, rank=2)
    assert encoder.identity == base.identity
    assert encoder_to_files(encoder) == encoder_to_files(base)


@pytest.mark.skipif(not onednn.has_int8(), reason="needs an x86 processor")
def test_the_gradient_in_int8_comes_close(names):
    def gradient(precision):
        encoder = tuned(names["roberta"], 0, 2)
        encoder.encode_for_training(SENTENCES, None, precision)[:, :4].sum().backward()
        return torch.cat([x.grad.flatten() for x in encoder.trainable_parameters().values()])

    exact = gradient("fp32")
    assert 0 < (gradient("int8") - exact).norm() / exact.norm() < 0.2
