import pytest
import torch

from spacy_parserker.errors import ParserkerError
from spacy_parserker.learning.views import Views

from ..tiny import load_encoder

SENTENCES = [["the", "old", "boat", "left"] * 5, ["it", "sank"]]


@pytest.fixture
def encoder(tiny_encoder):
    return load_encoder(tiny_encoder)


def views(encoder, path, mask_rate=0.3, sentences=SENTENCES):
    return torch.cat(Views(path and str(path), mask_rate, "fp32").read_all(encoder, sentences), 1)


def test_one_clean_view_and_two_masked(encoder):
    found = views(encoder, None)
    torch.testing.assert_close(found[0], encoder.encode(SENTENCES).half())
    assert len(found.unique(dim=0)) == 3


def test_a_later_run_encodes_nothing(encoder, tmp_path):
    first = views(encoder, tmp_path / "cache")
    encoder.engine.run = None
    assert torch.equal(views(encoder, tmp_path / "cache"), first)


@pytest.mark.parametrize("change", ["weights", "mask rate", "text"])
def test_stale_views_are_never_used(encoder, tmp_path, change):
    stale, settings = views(encoder, tmp_path / "cache"), {}
    if change == "weights":
        encoder.unfreeze_above(0)
        encoder.delta.tensors["embeddings.LayerNorm.bias:whole"].data += 1
        encoder.note_update()
    elif change == "text":
        settings = {"sentences": [SENTENCES[0], ["it", "rose"]]}
    else:
        settings = {"mask_rate": 0.6}
    found = views(encoder, tmp_path / "cache", **settings)
    assert not torch.equal(found, stale)
    torch.testing.assert_close(found, views(encoder, None, **settings))


def test_a_damaged_cache(encoder, tmp_path):
    (tmp_path / "cache").write_text("not a database " * 20)
    with pytest.raises(ParserkerError, match="delete the file"):
        views(encoder, tmp_path / "cache")


def test_tuning_runs_the_frozen_layers_once(encoder, tmp_path):
    encoder.unfreeze_above(1, rank=2)
    encoder.engine.config |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    sentences = [*SENTENCES, ["the"] * 150]  # The last takes several windows.
    expected = encoder.encode(sentences)
    for _ in range(2):
        found = Views(str(tmp_path / "cache"), 0.0, "fp32", 2).draw(encoder, sentences)
        assert found[0].requires_grad
        torch.testing.assert_close(found, [expected, expected], atol=0.02, rtol=0)
        encoder.engine.run = None
