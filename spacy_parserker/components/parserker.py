"""The ``parserker`` component."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer

from ..batching import batch_by_size
from ..doc import extensions
from ..doc.sentences import DocSentence
from ..encoders import files as encoder_files
from ..encoders.encoder import EncoderId
from ..errors import ParserkerError
from ..locking import exclusive
from ..model import weights
from ..model.decoding import decode, hash_charts
from ..model.weights import Weights
from ..training.learner import Learner, Objective
from ..trees.parse import Parse
from .base import Parser
from .features import Features
from .settings import Settings
from .shim import ModuleShim

CHUNK_TOKENS = 32_768  # Vectors are held for about this many tokens at a time.


class Parserker(Parser, TrainablePipe):
    """A hash layer and a chart over a transformer's vectors.

    A pretrained one loads on first use, has no listener and never trains.
    """

    FILES = weights.FILES + encoder_files.FILES
    settings: Settings

    def __init__(
        self,
        nlp: Language,
        name: str,
        settings: Settings,
        objective: Objective,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.pretrained = settings.pretrained and weights.choose_model(
            settings.pretrained, nlp.lang
        )
        extensions.register(settings.prefix)
        self.settings, self.scorer = settings, scorer
        self.features = Features(nlp, self, settings.precision)
        self.shim = ModuleShim()
        self.learner = None if self.pretrained else Learner(self.features, self.shim, objective)
        layers: list[Model] = [self.learner.listener] if self.learner else []
        model: Model = Model("parserker", _listen, layers=layers, shims=[self.shim])
        TrainablePipe.__init__(self, nlp.vocab, model, name)
        self._encoder: EncoderId | None = None  # None if it is that of the upstream transformer.

    @property
    def is_trainable(self) -> bool:
        return self.learner is not None

    @property
    def bits(self) -> int:
        return self.shim.module.bits

    @property
    def weights(self) -> Weights:
        with exclusive():
            if self.shim.module is None:
                if not self.pretrained:
                    raise ParserkerError(
                        f"The component {self.name!r} has no weights. Call nlp.initialize() and "
                        'train it, or set pretrained to "auto".'
                    )
                self.from_disk(weights.find_folder(self.pretrained))
            return Weights(
                self.shim.module, self._encoder or self.features.required().encoder.identity
            )

    def parse(self, docs: list[Doc], by_doc: list[list[DocSentence]]) -> dict[DocSentence, Parse]:
        layer, encoder = self._checked_weights()
        limits = self.settings.max_length, self.settings.max_cells
        with exclusive(), torch.no_grad():
            ready: dict[DocSentence, torch.Tensor] = {}
            for doc, sentences in zip(docs, by_doc, strict=True):
                if (stored := self.features.stored(doc, sentences, encoder)) is not None:
                    ready.update(
                        zip(
                            sentences, stored.split([len(s.tokens) for s in sentences]), strict=True
                        )
                    )
            parses: dict[DocSentence, Parse] = {}
            for is_ready in True, False:
                chosen = (s for sentences in by_doc for s in sentences if (s in ready) == is_ready)
                for chunk in batch_by_size(chosen, lambda s: len(s.tokens), CHUNK_TOKENS):
                    if is_ready:
                        vectors = torch.cat([ready[sentence] for sentence in chunk])
                    else:
                        vectors = self.features.encode(chunk, encoder)
                    trees = decode(
                        chunk,
                        hash_charts(layer, chunk, vectors),
                        *limits,
                        layer.bits,
                        layer.codebook,
                    )
                    parses.update(zip(chunk, trees, strict=True))
        return parses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        source: str | None = None,
    ) -> None:
        """``source`` is a model to go on from, named as for the ``pretrained`` setting."""
        if self.learner:
            validate_get_examples(get_examples, "Parserker.initialize")
            self.learner.begin(list(get_examples()), self.settings.shape, source)
            self._encoder = None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        if self.learner:
            validate_examples(examples, "Parserker.update")
            loss = self.learner.backpropagate(self.weights.layer, list(examples), drop)
            losses[self.name] = losses.get(self.name, 0.0) + loss
            self._encoder = None
            if sgd:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.learner:
            self.learner.finish_update(sgd)

    def _to_files(self) -> dict[str, bytes]:
        """With the encoder, unless a transformer in the pipeline saves it."""
        if self.learner and self.shim.module is None:
            return {"parserker.json": _UNTRAINED}
        own = self._checked_weights()
        if self.features.shared(own.encoder):
            return own.to_files()
        return own.to_files() | encoder_files.encoder_to_files(self.features.own(own.encoder))

    def _from_files(self, files: Mapping[str, bytes], source: object) -> None:
        if files.get("parserker.json") != _UNTRAINED:
            layer, encoder = Weights.from_files(files, source)
            own = {name: files[name] for name in encoder_files.FILES if name in files}
            self.features.load_own(own, encoder, source)
            self._encoder = encoder
            self.shim.module = layer.requires_grad_(self.is_trainable)

    def _checked_weights(self) -> Weights:
        own = self.weights
        if (
            self.learner
            and self.features.required().encoder.identity.fingerprint != own.encoder.fingerprint
        ):
            raise ParserkerError(
                f"The transformer no longer has the weights that {self.name!r} was trained on. "
                "Use the transformer that was saved with it, or train the parser again."
            )
        return own


_UNTRAINED = b'{"format": 1}\n'


def _listen(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    return model.layers[0](docs, is_train)
