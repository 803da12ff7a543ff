"""Training the hash layer, and through a listener the encoder."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy_transformers import TransformerData
from spacy_transformers.layers import TransformerListener
from thinc.api import Optimizer, torch2xp, xp2torch
from torch import Tensor
from transformers.utils import ModelOutput

from ..chart import Nodes
from ..components.shim import ModuleShim
from ..components.transformer import token_rows
from ..components.upstream import Upstream
from ..doc.sentences import split_sentences
from ..errors import ParserkerError
from ..model.decoding import word_rows
from ..model.hash_layer import HashLayer
from ..model.parser import ParserModel
from .optimiser import AdamW
from .protocol import Batch, Objective

MAX_WORDS = 200  # Training holds a number for each of a sentence's n^3 / 6 possible nodes.
SAMPLE = 500  # Sentences from which the vectors' mean and deviation are taken.


class Health(NamedTuple):
    """One batch's signs of collapse. Shares count the nodes of three or more words."""

    loss: float
    codes: int
    right_branching: float
    left_branching: float


class Learner:
    """Holds a hash layer while it trains, and passes its gradient on to the transformer."""

    def __init__(self, upstream: Upstream, objective: Objective) -> None:
        self.upstream, self.objective = upstream, objective
        self.shim, self.listener = ModuleShim(AdamW), TransformerListener(upstream_name="*")
        self.step = 0
        self.health: Health | None = None

    @property
    def layer(self) -> HashLayer:
        """The hash layer, or None before there is one."""
        return self.shim.module

    def begin(self, examples: list[Example], shape: dict[str, int], source: str | None) -> None:
        """Make a new hash layer, or take that of the model ``source``."""
        layer = self._copy_layer(source, shape) if source else self._new_layer(examples, shape)
        self.objective.prepare_layer(layer, examples)
        self.shim.module, self.step = layer, 0

    def _copy_layer(self, source: str, shape: dict[str, int]) -> HashLayer:
        model, ours = ParserModel.load(source), self.upstream.require_encoder().encoder.identity
        layer, encoder = model.layer, model.encoder_id
        same_shape = all(getattr(layer, name) == x for name, x in shape.items())
        if encoder.fingerprint != ours.fingerprint or not same_shape:
            raise ParserkerError(
                f"The model {source} has {layer.bits} bits at order {layer.order}, on "
                f"{encoder.layers} layers of {encoder.name}, and this config differs. "
                "Give both the same encoder, delta and hash layer."
            )
        layer.calibration = None  # Training would make it wrong.
        return layer

    def _new_layer(self, examples: list[Example], shape: dict[str, Any]) -> HashLayer:
        model = self.upstream.require_encoder()
        docs = [example.predicted for example in examples]
        spread = docs[:: max(len(docs) // SAMPLE, 1)]
        sentences = [s for doc in spread for s in split_sentences(doc) if s.words][: 2 * SAMPLE]
        if not sentences:
            raise ParserkerError("The training text has no words. Give a corpus of plain text.")
        tokens = [sentence.tokens for sentence in sentences]
        if model.encoder.is_frozen:
            vectors = torch.cat(model.views.read_clean(model.encoder, tokens))
        else:
            vectors = model.encoder.encode(tokens, precision=model.precision)
        layer = HashLayer(model.encoder.width, **shape)
        layer.standardise_by(vectors.cpu()[np.concatenate(word_rows(sentences))])
        return layer

    def backpropagate(self, examples: list[Example], drop: float) -> float:
        """Add a batch's gradient to the layer's and the encoder's. Gives its loss."""
        layer, docs = self.layer, [example.predicted for example in examples]
        found = [(s, eg.reference) for eg in examples for s in split_sentences(eg.predicted)]
        if not any(sentence.words for sentence, _ in found):
            return 0.0
        if any(len(sentence.words) > MAX_WORDS for sentence, _ in found):
            raise ParserkerError(
                f"A training sentence has over {MAX_WORDS} words. Split it or leave it out."
            )
        data, backprop = self._listen(docs)
        arrays = [each.model_output["last_hidden_state"] for each in data if each.model_output]
        views = torch.cat([xp2torch(array) for array in arrays]).to(layer.mean.device)
        views.requires_grad_(not self.upstream.require_encoder().encoder.is_frozen)

        firsts = np.cumsum([0, *map(len, docs)])
        tokens = [
            first + i for doc, first in zip(docs, firsts, strict=False) for i in token_rows(doc)
        ]
        rows = np.array(tokens)[np.concatenate(word_rows([sentence for sentence, _ in found]))]
        sentences, references = zip(*(pair for pair in found if pair[0].words), strict=True)
        batch = Batch(layer, [*sentences], [*references], views[rows], drop, self.step)
        loss, trees, codes = self.objective(batch)
        loss.backward()

        if views.grad is not None:
            gradients = views.grad.split([len(array) for array in arrays])
            backprop([_as_data(gradient) for gradient in gradients])
        self.health = _measure_health(loss.item(), trees, codes)
        return self.health.loss

    def finish_update(self, sgd: Optimizer) -> None:
        self.shim.finish_update(sgd)
        # ``nlp.update`` finishes the transformer before its gradient has arrived.
        self.upstream.require_encoder().finish_update(sgd)
        self.step += 1

    def _listen(self, docs: list[Doc]) -> tuple[list[TransformerData], Callable]:
        outputs, backprop = self.listener._outputs, self.listener._backprop
        if outputs is None or backprop is None:
            raise ParserkerError(
                "The transformer gave the parser no views to train on. Do not disable it or list "
                "it in frozen_components; freeze it with its own frozen_layers setting."
            )
        self.listener.verify_inputs(docs)
        self.listener.receive(None, None, None)
        return outputs, backprop


def _as_data(gradient: Tensor) -> TransformerData:
    data = TransformerData.empty()
    data.model_output = ModelOutput(last_hidden_state=torch2xp(gradient.contiguous()))
    return data


def _measure_health(loss: float, trees: Nodes, codes: Tensor) -> Health:
    wide = trees.end - trees.start > 2
    count = max(int(wide.sum()), 1)
    right = int((wide & (trees.split == trees.start + 1)).sum())
    left = int((wide & (trees.split == trees.end - 1)).sum())
    return Health(loss, len(codes.unique()), right / count, left / count)
