import pytest
import torch

from spacy_parserker.encoders.files import download_encoder
from spacy_parserker.errors import ParserkerError
from spacy_parserker.training.views import ViewCache

SENTENCES = [["the", "old", "boat", "left"] * 5, ["it", "sank"]]


@pytest.fixture
def encoder(tiny_encoder):
    return download_encoder(tiny_encoder, None, 2)


def views(encoder, path, mask_rate=0.3, sentences=SENTENCES):
    return torch.cat(ViewCache(path and str(path), mask_rate, "fp32").get(encoder, sentences), 1)


def test_one_clean_view_and_two_masked(encoder):
    found = views(encoder, None)
    torch.testing.assert_close(found[0], encoder(SENTENCES).half())
    assert len(found.unique(dim=0)) == 3


def test_a_later_run_encodes_nothing(encoder, tmp_path):
    first = views(encoder, tmp_path / "cache")
    encoder.forward = None
    assert torch.equal(views(encoder, tmp_path / "cache"), first)


@pytest.mark.parametrize("change", ["weights", "mask rate", "text"])
def test_stale_views_are_never_used(encoder, tmp_path, change):
    stale, settings = views(encoder, tmp_path / "cache"), {}
    if change == "weights":
        encoder.model.embeddings.LayerNorm.bias.data += 1
        encoder.weights_changed()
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
