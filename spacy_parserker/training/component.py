"""The ``parserker`` component with ``pretrained = null``, which trains in its pipeline."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Optimizer

from ..components.base import Scorer
from ..components.parserker import Parserker
from ..components.settings import Settings
from ..components.transformer import EncoderModel
from ..encoders.encoder import EncoderId
from ..errors import ParserkerError
from ..model import weights
from ..model.parser import ParserModel
from ..weight_files import Files
from .learner import Learner
from .protocol import Objective

_UNTRAINED = {weights.SETTINGS: b'{"format": 1}\n'}


class TrainableParserker(Parserker):
    """Its hash layer learns from, and then parses on, the transformer before it."""

    def __init__(
        self, nlp: Language, name: str, settings: Settings, scorer: Scorer, objective: Objective
    ) -> None:
        super().__init__(nlp, name, settings, scorer)
        self.learner = Learner(self.upstream, objective)
        self.model.layers.append(self.learner.listener)
        self.model.shims.append(self.learner.shim)
        # The encoder of weights that were loaded. In training, it is the transformer as it is now.
        self._trained_on: EncoderId | None = None

    @property
    def is_trainable(self) -> bool:
        return True

    @property
    def labels(self) -> tuple[str, ...]:
        return () if self.learner.layer is None else self.learner.layer.categories

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        source: str | None = None,
    ) -> None:
        """Make a new hash layer, or take that of ``source``, named as ``pretrained`` would."""
        validate_get_examples(get_examples, "Parserker.initialize")
        self.learner.begin(list(get_examples()), self.settings.shape, source)
        self._trained_on = None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "Parserker.update")
        self._require_weights()
        losses = {} if losses is None else losses
        loss = self.learner.backpropagate(list(examples), drop)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        self._trained_on = None
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.learner.finish_update(sgd)

    def _connect_model(self) -> tuple[ParserModel, EncoderModel | None]:
        self._require_weights()
        transformer = self.upstream.require_encoder()
        wanted = self._trained_on or transformer.encoder.identity
        shared = self.upstream.find_shared(wanted, self.settings.precision)
        if not shared:
            raise ParserkerError(
                f"The transformer no longer has the weights that {self.name!r} was trained on. "
                "Use the transformer that was saved with it, or train the parser again."
            )
        model = ParserModel(self.learner.layer, wanted)
        return model.on_encoder(shared.encoder, shared.precision), shared

    def _require_weights(self) -> None:
        if self.learner.layer is None:
            raise ParserkerError(
                f"The component {self.name!r} has no weights. Call nlp.initialize() and "
                'train it, or set pretrained to "auto".'
            )

    def _save_without_transformer(self) -> None:
        raise ParserkerError(
            f"The trained component {self.name!r} cannot be saved without its transformer. "
            "Source that too, or export the parser and name its folder as pretrained."
        )

    def _to_files(self) -> dict[str, bytes]:
        return _UNTRAINED if self.learner.layer is None else self.load_model().to_files()

    def _from_files(self, files: Files, source: object) -> None:
        if files.get(weights.SETTINGS) != _UNTRAINED[weights.SETTINGS]:
            self.learner.shim.module, self._trained_on, _ = weights.layer_from_files(files, source)
