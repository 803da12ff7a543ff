"""The architecture that a ``transformer`` component needs to feed the parser."""

import copy
import zlib
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import srsly
import torch
from spacy.tokens import Doc
from spacy_transformers import FullTransformerBatch, TransformerData, TransformerModel
from spacy_transformers.data_classes import WordpieceBatch
from spacy_transformers.layers import split_trf_batch, trfs2arrays
from thinc import compat
from thinc.api import Model, Optimizer, Shim, chain, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Ragged
from torch import Tensor
from transformers.utils import ModelOutput

from ..doc.sentences import DocSentence, split_sentences
from ..encoders.download import download_base
from ..encoders.encoder import Encoder
from ..encoders.files import check_base, encoder_from_files, encoder_to_files
from ..learning.trainer import Adam, Optimiser
from ..locking import ModelLock
from ..model.parser import ParserModel
from ..weight_files import reporting_damage
from .settings import EncoderSettings

ARCHITECTURE = "spacy-parserker.Encoder.v1"


class EncoderShim(Shim):
    """Holds the encoder, which it loads on first use.

    Thinc's own ``PyTorchShim`` turns dropout back on after predicting, which other threads see.
    """

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__(None)
        # Thinc's default device is a thread's own, and the encoder may load in another.
        self.settings, self.device, self._lock = settings, find_device(), ModelLock()
        self._waiting: Optimizer | None = None
        self._has_gradient = False

    @property
    def encoder(self) -> Encoder:
        with self._lock:
            if self._model is None:
                self._install(self._download())
            return self._model.to(self.device)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Tune the encoder by its listeners' gradient. A parser that trains does so by itself.

        ``nlp.update`` calls this before that gradient has come, and the step then waits for it.
        """
        self._waiting = optimizer
        if self._has_gradient:
            self._waiting, self._has_gradient = None, False
            self._optimiser.update(optimizer.learn_rate, read_adam(optimizer))
            self.encoder.note_update()

    def backpropagate(self, vectors: Tensor, gradient: Tensor) -> None:
        vectors.backward(gradient)
        self._has_gradient = True
        if self._waiting:
            self.finish_update(self._waiting)

    @cached_property
    def _optimiser(self) -> Optimiser:
        return Optimiser((self.encoder.trainable_parameters(), self.settings.rate_factor))

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")

    def to_bytes(self) -> bytes:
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
        if tuned and tuned.encoder_id.base:
            return Encoder(check_base(base, tuned.encoder_id), tuned.delta)
        return Encoder(base)

    def _install(self, encoder: Encoder) -> None:
        if self.settings.frozen_layers is not None:
            encoder.unfreeze_above(self.settings.frozen_layers, self.settings.rank)
        self._model = encoder
        vars(self).pop("_optimiser", None)


class EncoderModel(TransformerModel):
    """Encodes a Doc sentence by sentence, each token as a word of its own.

    A Doc's ``last_hidden_state`` is [tokens, 1, width], aligned so that stock listeners can read
    it too. White space has rows of zeros.
    """

    def __init__(self, shim: EncoderShim) -> None:
        Model.__init__(self, "transformer", _forward, init=_init, dims={"nO": None}, shims=[shim])
        self.attrs.update(replace_listener=_split_by_doc, replace_listener_cfg=_configure_tok2vec)
        self.shim, self.settings, self.precision = shim, shim.settings, shim.settings.precision

    @property
    def encoder(self) -> Encoder:
        return self.shim.encoder

    @property
    def transformer(self) -> Any:
        """The engine that runs the network, where spacy-transformers would have its model."""
        return self.encoder.engine

    def copy(self) -> "EncoderModel":
        return EncoderModel(copy.deepcopy(self.shim))

    def from_bytes(self, bytes_data: bytes) -> Model:
        with reporting_damage("the transformer component"):
            return super().from_bytes(bytes_data)

    def make_stamp(self, sentences: Sequence[DocSentence]) -> str:
        """A name for the weights and the input that a Doc's vectors came from."""
        text = repr([(each.span.start, each.span.end, each.tokens) for each in sentences])
        return f"{self.encoder.identity.fingerprint} {self.precision} {zlib.crc32(text.encode())}"


class _LazyBatch(FullTransformerBatch):
    """Docs that are encoded when their vectors are read. In training, only listeners read them."""

    def __init__(self, model: EncoderModel, docs: list[Doc], is_train: bool) -> None:
        vars(self).update(vars(FullTransformerBatch.empty(len(docs))))
        self._model, self._docs = model, docs
        self._is_tuning = is_train and bool(model.encoder.trainable_parameters())

    @cached_property
    def doc_data(self) -> list[TransformerData]:
        model, by_doc = self._model, [split_sentences(doc) for doc in self._docs]
        encode = model.encoder.encode_for_training if self._is_tuning else model.encoder.encode
        self._vectors = encode([s.tokens for each in by_doc for s in each], None, model.precision)
        parts = self._vectors.detach().split([sum(len(s.tokens) for s in x) for x in by_doc])
        # Vectors with dropout get no stamp, as they are not for parsing.
        stamps = ("" if self._is_tuning else model.make_stamp(each) for each in by_doc)
        return [*map(_make_data, self._docs, parts, stamps)]

    def unsplit_by_doc(self, arrays: list[list[Any]]) -> FullTransformerBatch:
        """The ``transformer`` component hands its listeners' gradient over through this."""
        if self._vectors.requires_grad:
            pairs = zip(filter(len, self._docs), arrays, strict=True)  # An empty Doc has none.
            rows = [xp2torch(own[0])[token_rows(doc), 0] for doc, own in pairs]
            self._model.shim.backpropagate(self._vectors, torch.cat(rows))
        return self


def build_tok2vec(encoder: EncoderModel, pooling: Model, grad_factor: float) -> Model:
    """A layer with an encoder of its own: what ``nlp.replace_listeners`` makes of a listener."""
    return chain(_split_by_doc(encoder), trfs2arrays(pooling, grad_factor))


def _split_by_doc(encoder: Model) -> Model:
    return chain(encoder, split_trf_batch())


def _configure_tok2vec(encoder: dict[str, Any], listener: dict[str, Any]) -> dict[str, Any]:
    settings = {name: x for name, x in encoder.items() if name != "@architectures"}
    kept = {name: x for name, x in listener.items() if name in ("pooling", "grad_factor")}
    return {"@architectures": "spacy-parserker.Tok2Vec.v1", "encoder": settings, **kept}


def find_device() -> torch.device:
    """Thinc's device, or the CPU if CuPy has a GPU that this build of PyTorch cannot use."""
    is_unusable = compat.has_cupy_gpu and not compat.has_torch_cuda_gpu
    return torch.device("cpu") if is_unusable else get_torch_default_device()


def read_adam(optimizer: Optimizer) -> Adam:
    """A Thinc optimiser's settings, for PyTorch's AdamW. Thinc's own is several times slower."""
    return Adam((optimizer.b1, optimizer.b2), optimizer.eps, optimizer.L2, optimizer.grad_clip)


def token_rows(doc: Doc) -> Tensor:
    """The tokens that have a vector."""
    return torch.tensor([token.i for token in doc if not token.text.isspace()], dtype=torch.long)


def _init(model: EncoderModel, X: object = None, Y: object = None) -> None:
    model.set_dim("nO", model.encoder.width)


def _forward(
    model: EncoderModel, docs: list[Doc], is_train: bool
) -> tuple[FullTransformerBatch, Callable[[FullTransformerBatch], list[Doc]]]:
    return _LazyBatch(model, docs, is_train), lambda gradient: docs


def make_transformer_config(name: str) -> dict[str, Any]:
    """The config of a ``transformer`` component that has the encoder of the model ``name``."""
    encoder = ParserModel.load(name).encoder_id
    source = {"name": encoder.name, "revision": encoder.revision, "layers": encoder.layers}
    return {"model": {"@architectures": ARCHITECTURE, **source, "delta": str(name)}}


def _make_data(doc: Doc, vectors: Tensor, stamp: str) -> TransformerData:
    if not len(doc):
        return TransformerData.empty()
    spread = vectors.new_zeros(len(doc), 1, vectors.shape[1])
    spread[token_rows(doc), 0] = vectors
    align = Ragged(np.arange(len(doc), dtype="i"), np.ones(len(doc), dtype="i"))  # type: ignore[arg-type]
    output = ModelOutput(last_hidden_state=torch2xp(spread), stamp=stamp)
    return TransformerData(WordpieceBatch.empty(), output, align)
