import numpy as np
import pytest
import torch
from torch.testing import assert_close

from spacy_parserker.encoders import files as encoder_files
from spacy_parserker.encoders import precision
from spacy_parserker.encoders.files import download_encoder
from spacy_parserker.errors import ParserkerError

from ..tiny import SAMPLE, make_encoder

SENTENCES = [part.split() for part in SAMPLE.read_text().split(".")[:30]]
needs_onednn = pytest.mark.skipif(not precision.has_onednn(), reason="needs an x86 processor")


@pytest.fixture(scope="module", params=["roberta", "bert", "distilbert"])
def encoder(request, tmp_path_factory):
    return download_encoder(make_encoder(tmp_path_factory.mktemp("e"), request.param), None, 2)


@pytest.fixture(scope="module")
def roberta(tiny_encoder):
    return download_encoder(tiny_encoder, None, 2)


def test_a_vector_is_the_mean_of_its_pieces_in_the_last_layer_kept(encoder):
    whole = download_encoder(encoder.name, None, None).model
    for sentence, vectors in zip(
        SENTENCES[:3], encoder(SENTENCES).split(list(map(len, SENTENCES))), strict=False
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
    assert encoder([["the"] * length]).abs().amax(1).min() > 0


def test_odd_tokens_have_vectors_of_their_own(encoder):
    vectors = encoder([["a", "\u200b", "\x00", "\xad", "x" * 5000, "boat"]])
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
        encoder([["the", "old", "boat"]], masked), encoder([["the", "new", "boat"]], masked)
    )


@needs_onednn
@pytest.mark.parametrize("name", ["fp32", "int8"])
def test_the_rest_of_a_batch_does_not_show(roberta, name):
    singly = torch.cat([roberta([sentence], precision=name) for sentence in SENTENCES])
    assert_close(roberta(SENTENCES, precision=name), singly, atol=1e-5, rtol=0)


@needs_onednn
@pytest.mark.parametrize("name", ["int8", "bf16", "fastest"])
def test_faster_precisions_come_close(roberta, name):
    if name == "bf16" and not precision._has("avx512_bf16"):
        pytest.skip("this processor has no bf16")
    exact = roberta(SENTENCES)
    assert 0 < (roberta(SENTENCES, precision=name) - exact).norm() / exact.norm() < 0.15


@pytest.mark.parametrize(
    "device, features, packed, expected",
    [
        ("cuda", [], False, "bf16"),
        ("cpu", ["amx_bf16"], True, "bf16"),
        ("cpu", ["avx2"], True, "int8"),
        ("cpu", [], False, "fp32"),
    ],
)
def test_fastest_follows_the_processor(monkeypatch, device, features, packed, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: dict.fromkeys(features, True))
    assert precision.choose_precision("fastest", torch.device(device), packed) == expected


@pytest.mark.parametrize("name", ["bf16", "int8"])
def test_a_precision_that_cannot_run_is_refused(monkeypatch, name):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    with pytest.raises(ParserkerError, match="Set precision to fastest"):
        precision.choose_precision(name, torch.device("cpu"), packed=False)


def test_survives_its_files(encoder):
    again = encoder_files.encoder_from_files(encoder_files.encoder_to_files(encoder), "here")
    assert again.identity == encoder.identity
    assert torch.equal(again(SENTENCES), encoder(SENTENCES))


def test_the_fingerprint_covers_only_the_layers_kept(tiny_encoder, roberta, tmp_path):
    def fingerprint_with_a_change_to(layer):
        model = download_encoder(tiny_encoder, None, None).model
        model.encoder.layer[layer].output.dense.bias.data += 1
        model.save_pretrained(make_encoder(tmp_path / str(layer)))
        return download_encoder(str(tmp_path / str(layer)), None, 2).identity.fingerprint

    assert fingerprint_with_a_change_to(2) == roberta.identity.fingerprint
    assert fingerprint_with_a_change_to(1) != roberta.identity.fingerprint


def test_the_revision_reaches_every_download(tiny_encoder, monkeypatch):
    asked = []
    for kind in encoder_files.AutoConfig, encoder_files.AutoTokenizer, encoder_files.AutoModel:

        def spy(name, *, load=kind.from_pretrained, kind=kind, **settings):
            asked.append((kind.__name__, settings.get("revision")))
            return load(name, **settings)

        monkeypatch.setattr(kind, "from_pretrained", spy)
    download_encoder(tiny_encoder, "abc", 1)
    assert {(f"Auto{kind}", "abc") for kind in ("Config", "Tokenizer", "Model")} <= set(asked)


def test_errors_name_the_fix(tiny_encoder, tmp_path):
    with pytest.raises(ParserkerError, match="at most 3"):
        download_encoder(tiny_encoder, None, 8)
    with pytest.raises(ParserkerError, match="Cannot load the encoder.*network"):
        download_encoder(str(tmp_path), None, 2)
