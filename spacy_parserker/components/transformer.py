"""The architecture that a ``transformer`` component needs to feed the parser."""

import copy
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy.util import registry
from spacy_transformers import FullTransformerBatch, TransformerData, TransformerModel
from spacy_transformers.data_classes import WordpieceBatch
from thinc.api import Model, torch2xp
from thinc.types import Ragged
from torch import Tensor
from transformers.utils import ModelOutput

from ..doc.sentences import DocSentence, split_sentences
from ..encoders.encoder import Encoder
from ..encoders.files import download_encoder, encoder_from_files, encoder_to_files, reading
from ..encoders.precision import check_precision
from ..errors import check_setting
from ..locking import exclusive
from ..training.views import ViewCache, fresh_views
from .shim import ModuleShim


@registry.architectures("spacy-parserker.Encoder.v1")
def make_encoder(
    name: str,
    revision: str | None = None,
    layers: int | None = None,
    precision: str = "fp32",
    frozen_layers: int | None = None,
    mask_rate: float = 0.15,
    cache: str | None = None,
) -> Model:
    check_precision(precision)
    check_setting("layers", layers, layers is None or layers >= 1, "1 or more, or null for all")
    valid = frozen_layers is None or frozen_layers >= 0
    check_setting("frozen_layers", frozen_layers, valid, "0 or more, or null for all")
    check_setting("mask_rate", mask_rate, 0 <= mask_rate < 1, "at least 0 and less than 1")
    shim = EncoderShim(name, revision or None, layers, frozen_layers)
    return EncoderModel(shim, ViewCache(cache, mask_rate, precision))


class EncoderShim(ModuleShim):
    """Loads the encoder on first use."""

    def __init__(
        self, name: str, revision: str | None, layers: int | None, frozen_layers: int | None
    ) -> None:
        super().__init__()
        self._source, self._frozen_layers = (name, revision, layers), frozen_layers

    @property
    def encoder(self) -> Encoder:
        with exclusive():
            if self.module is None:
                self._install(download_encoder(*self._source))
        return self.module

    def updated(self) -> None:
        self.module.weights_changed()

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(encoder_to_files(self.encoder))

    def from_bytes(self, data: bytes) -> "EncoderShim":
        self._install(encoder_from_files(srsly.msgpack_loads(data), "the transformer component"))
        return self

    def _install(self, encoder: Encoder) -> None:
        if self._frozen_layers is not None:
            encoder.unfreeze_above(self._frozen_layers)
        self.module = encoder


class EncoderModel(TransformerModel):
    """Encodes a Doc sentence by sentence, each token as a word of its own.

    A Doc's ``last_hidden_state`` is [tokens, views, width]: one view when predicting,
    two when training. Its alignment points at the first, so stock listeners can read
    it too. White space has rows of zeros.
    """

    def __init__(self, shim: EncoderShim, views: ViewCache) -> None:
        Model.__init__(self, "transformer", _forward, init=_init, dims={"nO": None}, shims=[shim])
        self.shim, self.views, self.precision = shim, views, views.precision

    @property
    def encoder(self) -> Encoder:
        return self.shim.encoder

    @property
    def transformer(self) -> Any:
        return self.encoder.model

    @property
    def is_frozen(self) -> bool:
        return not any(parameter.requires_grad for parameter in self.encoder.parameters())

    def copy(self) -> "EncoderModel":
        return EncoderModel(copy.deepcopy(self.shim), self.views)

    def from_bytes(self, bytes_data: bytes) -> Model:
        with reading("the transformer component"):
            return super().from_bytes(bytes_data)

    def stamp(self, sentences: Sequence[DocSentence]) -> str:
        """Names the weights and the input that a Doc's vectors came from."""
        text = repr([(sentence.start, sentence.end, sentence.tokens) for sentence in sentences])
        return f"{self.encoder.identity.fingerprint} {self.precision} {zlib.crc32(text.encode())}"


def token_rows(doc: Doc) -> list[int]:
    """The tokens that have a vector."""
    return [token.i for token in doc if not token.text.isspace()]


def _init(model: EncoderModel, X: object = None, Y: object = None) -> None:
    model.set_dim("nO", model.encoder.width)


def _forward(
    model: EncoderModel, docs: list[Doc], is_train: bool
) -> tuple[FullTransformerBatch, Callable[[FullTransformerBatch], list[Doc]]]:
    by_doc = [split_sentences(doc) for doc in docs]
    tokens: list[Sequence[str]] = [s.tokens for each in by_doc for s in each if s.tokens]
    with exclusive():
        vectors = _encode(model, tokens, is_train)
        stamps = [model.stamp(sentences) for sentences in by_doc]
    sizes = [len(doc) for doc in docs]
    firsts = np.cumsum([0, *sizes])
    rows = [first + i for doc, first in zip(docs, firsts, strict=False) for i in token_rows(doc)]
    spread = vectors.new_zeros(sum(sizes), *vectors.shape[1:])
    spread[torch.tensor(rows, dtype=torch.long)] = vectors
    batch = FullTransformerBatch.empty(len(docs))
    parts = zip(spread.detach().split(sizes), stamps, strict=True)
    batch.cached_doc_data = [_doc_data(part, stamp) for part, stamp in parts]

    def backprop(d_batch: FullTransformerBatch) -> list[Doc]:
        if spread.requires_grad:
            spread.backward(d_batch.tensors[0].to(spread.device))  # type: ignore[union-attr]
        return docs

    return batch, backprop


def _encode(model: EncoderModel, sentences: list[Sequence[str]], is_train: bool) -> Tensor:
    encoder = model.encoder
    if not is_train or not sentences:
        with torch.no_grad():
            return encoder(sentences, precision=model.precision)[:, None]
    if model.is_frozen:
        return model.views.draw_two(encoder, sentences)
    return fresh_views(encoder, sentences, model.views.mask_rate, model.precision)


def _doc_data(vectors: Tensor, stamp: str) -> TransformerData:
    tokens, views, _ = vectors.shape
    if not tokens:
        return TransformerData.empty()
    align = Ragged(views * np.arange(tokens, dtype="i"), np.ones(tokens, dtype="i"))  # type: ignore[arg-type]
    output = ModelOutput(last_hidden_state=torch2xp(vectors), stamp=stamp)
    return TransformerData(WordpieceBatch.empty(), output, align)
