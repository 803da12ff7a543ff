"""Encoders outside the BERT family train and are saved, or the error names the cause."""

import pytest
import spacy
import torch

from spacy_parserker.errors import ParserkerError

from ..tiny import load_encoder, make_encoder

SIZES = {
    "albert": {"embedding_size": 16},
    "longformer": {"attention_window": [4, 4, 4]},
    "bart": {"decoder_layers": 1, "decoder_attention_heads": 2, "decoder_ffn_dim": 32},
    "t5": {"d_ff": 32, "d_kv": 8},
}


def encode(nlp):
    return nlp.get_pipe("transformer").model.encoder.encode([["the", "boat"]])


@pytest.mark.parametrize("kind, frozen", [("albert", 0), ("longformer", 1), ("bart", 1)])
def test_it_trains_and_is_saved(make_trainable, tmp_path, kind, frozen):
    name = make_encoder(tmp_path / "encoder", kind, **SIZES[kind])
    nlp, examples = make_trainable({"name": name, "frozen_layers": frozen})
    before = encode(nlp)
    nlp.update(examples, sgd=nlp.create_optimizer())
    nlp.to_disk(tmp_path / "saved")
    assert not torch.equal(encode(nlp), before)
    assert torch.equal(encode(spacy.load(tmp_path / "saved")), encode(nlp))


@pytest.mark.parametrize(
    "kind, settings, cause",
    [
        ("albert", {"frozen_layers": 1}, "repeats one layer.*Set it to 0"),
        ("roberta", {"frozen_layers": 4}, "only 2 layers.*Lower it"),
        ("roberta", {"frozen_layers": 2, "rank": 2}, "only 2 layers.*Lower it"),
    ],
)
def test_tuning_that_would_change_nothing_is_refused(
    make_trainable, tmp_path, kind, settings, cause
):
    name = make_encoder(tmp_path, kind, **SIZES.get(kind, {}))
    with pytest.raises(ParserkerError, match=cause):
        make_trainable({"name": name, **settings})


def test_t5_is_refused_by_name(tmp_path):
    with pytest.raises(ParserkerError, match="masked language model.*t5 is not"):
        load_encoder(make_encoder(tmp_path, "t5", **SIZES["t5"]))
