import os

import numpy as np
import pytest
import torch
from torch.testing import assert_close
from transformers import AutoModel, AutoTokenizer

from spacy_parserker.encoders import fingerprints, onednn, precision
from spacy_parserker.encoders.download import download_base
from spacy_parserker.encoders.files import encoder_from_files, encoder_to_files
from spacy_parserker.encoders.packing import Packing
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.catalogue import SHIPPED
from spacy_parserker.model.parser import ParserModel

from ..tiny import SAMPLE, load_encoder, make_encoder

SENTENCES = [part.split() for part in SAMPLE.read_text().split(".")[:30]]
needs_onednn = pytest.mark.skipif(not onednn.has_int8(), reason="needs an x86 processor")


@pytest.fixture(scope="module", params=["roberta", "bert", "distilbert"])
def encoder(request, tmp_path_factory):
    return load_encoder(make_encoder(tmp_path_factory.mktemp("e"), request.param), 2)


@pytest.fixture(scope="module")
def roberta(tiny_encoder):
    return load_encoder(tiny_encoder, 2)


def test_a_vector_is_the_mean_of_its_pieces_in_the_last_layer_kept(encoder):
    whole = AutoModel.from_pretrained(encoder.base.name)
    for sentence, vectors in zip(
        SENTENCES[:3], encoder.encode(SENTENCES).split(list(map(len, SENTENCES))), strict=False
    ):
        pieces = [encoder.pieces.split(token) for token in sentence]
        ids = [encoder.pieces.special["cls"], *sum(pieces, []), encoder.pieces.special["sep"]]
        hidden = whole(torch.tensor([ids]), output_hidden_states=True).hidden_states[2][0, 1:-1]
        expected = torch.stack([part.mean(0) for part in hidden.split(list(map(len, pieces)))])
        assert_close(vectors, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("length", [1, 45, 46, 47, 62, 63, 64, 500])
def test_each_piece_counts_in_exactly_one_window(encoder, length):
    windows = list(encoder.pieces.windows([["the"] * length]))
    owners = np.concatenate([window.owners for window in windows])
    assert owners[owners >= 0].tolist() == list(range(length))
    assert max(len(window.ids) for window in windows) <= encoder.pieces.limit
    assert encoder.encode([["the"] * length]).abs().amax(1).min() > 0


def test_odd_tokens_have_vectors_of_their_own(encoder):
    vectors = encoder.encode([["a", "\u200b", "\x00", "\xad", "x" * 5000, "boat"]])
    assert vectors.isfinite().all() and vectors.abs().amax(1).min() > 0
    assert len(vectors.unique(dim=0)) == 6


@pytest.mark.parametrize("token", ["<mask>", "</s>", "<s>", "<pad>", "x<mask>y"])
def test_special_tokens_are_ordinary_text(roberta, token):
    assert not set(roberta.pieces.split(token)) & set(roberta.pieces.special.values())


@pytest.mark.parametrize("odd, usual", [("-LRB-", "("), ("``", '"'), ("”", '"'), ("’s", "'s")])
def test_other_spellings_are_the_plain_characters(roberta, odd, usual):
    assert roberta.pieces.split(odd) == roberta.pieces.split(usual)


def test_masking_hides_a_word(encoder):
    masked = np.array([False, True, False])
    assert_close(
        encoder.encode([["the", "old", "boat"]], masked),
        encoder.encode([["the", "new", "boat"]], masked),
    )


@needs_onednn
@pytest.mark.parametrize("name", ["fp32", "int8"])
def test_the_rest_of_a_batch_does_not_show(roberta, name):
    singly = torch.cat([roberta.encode([sentence], precision=name) for sentence in SENTENCES])
    assert_close(roberta.encode(SENTENCES, precision=name), singly, atol=1e-5, rtol=0)


@needs_onednn
@pytest.mark.parametrize("name", ["int8", "bf16", "fastest"])
def test_faster_precisions_come_close(roberta, name):
    if name == "bf16" and not onednn.has_features("avx512_bf16"):
        pytest.skip("this processor has no bf16")
    exact = roberta.encode(SENTENCES)
    assert 0 < (roberta.encode(SENTENCES, precision=name) - exact).norm() / exact.norm() < 0.15


@pytest.mark.parametrize(
    "device, features, packed, expected",
    [
        ("cuda:0", [], False, "bf16"),
        ("cuda:1", [], False, "fp32"),
        ("cpu", ["amx_bf16"], True, "bf16"),
        ("cpu", ["avx2"], True, "int8"),
        ("cpu", [], False, "fp32"),
    ],
)
def test_fastest_follows_the_processor(monkeypatch, device, features, packed, expected):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda x: [(8, 0), (7, 5)][x.index])
    monkeypatch.setattr(onednn, "has_int8", lambda: True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
    assert precision.resolve_precision("fastest", torch.device(device), packed) == expected


@pytest.mark.parametrize("name", ["bf16", "int8"])
def test_a_precision_that_cannot_run_is_refused(monkeypatch, name):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    with pytest.raises(ParserkerError, match="Set precision to fastest"):
        precision.resolve_precision(name, torch.device("cpu"), is_bert=False)


def test_survives_its_files(encoder):
    again = encoder_from_files(encoder_to_files(encoder), "here")
    assert again.identity == encoder.identity
    assert torch.equal(again.encode(SENTENCES), encoder.encode(SENTENCES))


def test_the_fingerprint_covers_only_the_layers_kept(tiny_encoder, roberta, tmp_path):
    def fingerprint_with_a_change_to(layer):
        model = AutoModel.from_pretrained(tiny_encoder)
        model.encoder.layer[layer].output.dense.bias.data += 1
        model.save_pretrained(make_encoder(tmp_path / str(layer)))
        return load_encoder(str(tmp_path / str(layer)), 2).identity.fingerprint

    assert fingerprint_with_a_change_to(2) == roberta.identity.fingerprint
    assert fingerprint_with_a_change_to(1) != roberta.identity.fingerprint


@pytest.mark.parametrize(
    "wanted", sorted({ParserModel.load(name).encoder_id[:2] for name in SHIPPED})
)
def test_real_tokenizers_split_as_those_of_transformers(wanted):
    pieces = download_base(*wanted, 1).pieces
    theirs = AutoTokenizer.from_pretrained(wanted[0], revision=wanted[1])
    assert pieces.special == {x: getattr(theirs, f"{x}_token_id") for x in pieces.special}
    for word in "Unbelievable", "École", "报纸", "U.S.", "3.5%":
        assert pieces.split(word) == theirs.encode(f" {word}", add_special_tokens=False)


def test_a_file_is_hashed_once_and_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "CLOCK_STEP_SECONDS", 0)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    name, hashed, real = make_encoder(tmp_path / "encoder"), [], fingerprints.fingerprint_tensors
    monkeypatch.setattr(fingerprints, "fingerprint_tensors", lambda x: hashed.append(1) or real(x))
    first = download_base(name, None, None).fingerprint
    assert (download_base(name, None, None).fingerprint, len(hashed)) == (first, 1)
    file = tmp_path / "encoder/model.safetensors"
    status, data = file.stat(), bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert download_base(name, None, None).fingerprint != first


def test_padded_attention_equals_packed():
    packing, projected = Packing([2, 2, 5], torch.device("cpu")), torch.randn(9, 24)
    packed, packing.is_padded = packing.attend(projected, 2), True
    assert_close(packing.attend(projected, 2), packed)


def test_public_operators_take_over_from_private_ones(roberta, tiny_encoder, monkeypatch):
    expected = roberta.encode(SENTENCES)
    monkeypatch.setattr(torch.ops, "mkldnn", None)
    monkeypatch.setattr(torch.ops, "onednn", None)
    for probe in "has_floats", "has_int8":
        monkeypatch.setattr(onednn, probe, getattr(onednn, probe).__wrapped__)
    found = load_encoder(tiny_encoder).encode(SENTENCES, precision="fastest")
    assert_close(found, expected, atol=1e-4, rtol=0)


def test_errors_name_the_fix(tiny_encoder, tmp_path):
    with pytest.raises(ParserkerError, match="at most 3"):
        load_encoder(tiny_encoder, 8)
    with pytest.raises(ParserkerError, match="Cannot load the encoder.*network"):
        load_encoder(str(tmp_path), 2)
