"""The architecture that a ``transformer`` component needs to feed the parser."""

import copy
import zlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy_transformers import FullTransformerBatch, TransformerData, TransformerModel
from spacy_transformers.data_classes import WordpieceBatch
from thinc.api import Model, torch2xp
from thinc.types import Ragged
from torch import Tensor
from transformers.utils import ModelOutput

from ..doc.sentences import DocSentence, split_sentences
from ..encoders.download import download_base
from ..encoders.encoder import Encoder, Tokens
from ..encoders.files import check_base, encoder_from_files, encoder_to_files
from ..locking import ModelLock
from ..model.parser import ParserModel
from ..weight_files import reporting_damage
from .settings import EncoderSettings
from .shim import ModuleShim, Optimiser, Parameters


class Views(Protocol):
    """What gives an encoder's vectors in training."""

    def draw(self, encoder: Encoder, sentences: list[Tokens], count: int) -> Tensor: ...

    def read_clean(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]: ...


class EncoderShim(ModuleShim):
    """Holds the encoder, which it loads on first use."""

    def __init__(self, settings: EncoderSettings, make_optimiser: Callable[[], Optimiser]) -> None:
        super().__init__(make_optimiser)
        self.settings, self._lock = settings, ModelLock()
        self.times_saved = 0

    @property
    def encoder(self) -> Encoder:
        with self._lock:
            if self.module is None:
                self._install(self._download())
        return self.module

    def trainable_parameters(self) -> Parameters:
        return {} if self.module is None else self.module.trainable_parameters()

    def note_update(self) -> None:
        self.module.note_update()

    def to_bytes(self) -> bytes:
        self.times_saved += 1
        return srsly.msgpack_dumps(encoder_to_files(self.encoder, self.settings.save_encoder))

    def from_bytes(self, data: bytes) -> "EncoderShim":
        self._install(encoder_from_files(srsly.msgpack_loads(data), "the transformer component"))
        return self

    def _download(self) -> Encoder:
        settings = self.settings
        tuned = ParserModel.load(settings.delta) if settings.delta else None
        if tuned and tuned.is_encoder_loaded:
            return tuned.encoder
        base = download_base(settings.name, settings.revision or None, settings.layers)
        return Encoder(check_base(base, tuned.encoder_id), tuned.delta) if tuned else Encoder(base)

    def _install(self, encoder: Encoder) -> None:
        if self.settings.frozen_layers is not None:
            encoder.unfreeze_above(self.settings.frozen_layers, self.settings.rank)
        self.module = encoder


class EncoderModel(TransformerModel):
    """Encodes a Doc sentence by sentence, each token as a word of its own.

    A Doc's ``last_hidden_state`` is [tokens, views, width]: one view when predicting,
    one or two when training. Its alignment points at the first, so stock listeners can read
    it too. White space has rows of zeros.
    """

    def __init__(self, shim: EncoderShim, make_views: Callable[[], Views]) -> None:
        Model.__init__(self, "transformer", _forward, init=_init, dims={"nO": None}, shims=[shim])
        self.shim, self.precision, self._make_views = shim, shim.settings.precision, make_views

    @property
    def encoder(self) -> Encoder:
        return self.shim.encoder

    @property
    def transformer(self) -> Any:
        """The engine that runs the network, where spacy-transformers would have its model."""
        return self.encoder.engine

    @cached_property
    def views(self) -> Views:
        return self._make_views()

    def copy(self) -> "EncoderModel":
        return EncoderModel(copy.deepcopy(self.shim), self._make_views)

    def from_bytes(self, bytes_data: bytes) -> Model:
        with reporting_damage("the transformer component"):
            return super().from_bytes(bytes_data)

    def make_stamp(self, sentences: Sequence[DocSentence]) -> str:
        """A name for the weights and the input that a Doc's vectors came from."""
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
    vectors = _encode(model, tokens, is_train)
    # Views for training get no stamp: they are not for parsing, and their weights keep changing.
    stamps = ["" if is_train else model.make_stamp(sentences) for sentences in by_doc]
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


def _encode(model: EncoderModel, sentences: list[Tokens], is_train: bool) -> Tensor:
    if is_train and sentences:
        return model.views.draw(model.encoder, sentences, model.shim.settings.views)
    return model.encoder.encode(sentences, precision=model.precision)[:, None]


def make_transformer_config(name: str) -> dict[str, Any]:
    """The config of a ``transformer`` component that has the encoder of the model ``name``."""
    model = ParserModel.load(name)
    encoder = model.encoder_id
    source = {"name": encoder.name, "revision": encoder.revision, "layers": encoder.layers}
    delta = {"delta": str(name)} if encoder.base or model.is_encoder_loaded else {}
    return {"model": {"@architectures": "spacy-parserker.Encoder.v1", **source, **delta}}


def _doc_data(vectors: Tensor, stamp: str) -> TransformerData:
    tokens, views, _ = vectors.shape
    if not tokens:
        return TransformerData.empty()
    align = Ragged(views * np.arange(tokens, dtype="i"), np.ones(tokens, dtype="i"))  # type: ignore[arg-type]
    output = ModelOutput(last_hidden_state=torch2xp(vectors), stamp=stamp)
    return TransformerData(WordpieceBatch.empty(), output, align)
