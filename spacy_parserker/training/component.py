"""The ``parserker`` component with ``pretrained = null``: spaCy's way in to a ``Trainer``."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from spacy.language import Language
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import resolve_dot_names
from thinc.api import Optimizer

from ..components.base import Scorer
from ..components.parserker import Parserker
from ..components.settings import Settings
from ..components.transformer import ARCHITECTURE, EncoderModel, read_adam
from ..doc.references import lay_over, list_gold_spans
from ..doc.sentences import split_sentences
from ..encoders.encoder import EncoderId
from ..errors import ParserkerError
from ..learning.log import Log
from ..learning.objectives import Lesson, Objective
from ..learning.trainer import Health, Trainer, keep_trainable, make_network
from ..learning.views import Views
from ..model import weights
from ..model.network import Network
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from ..weight_files import Files
from .readers import ARCS, ORIGIN

_UNTRAINED = {weights.SETTINGS: b'{"format": 1}\n'}


class TrainableParserker(Parserker):
    """Its network learns on, and then parses on, the encoder of the transformer before it."""

    def __init__(
        self, nlp: Language, name: str, settings: Settings, scorer: Scorer, objective: Objective
    ) -> None:
        super().__init__(nlp, name, settings, scorer)
        self.objective = objective
        self.network: Network | None = None
        self.health: Health | None = None  # That of the last batch.
        self._trainer: Trainer | None = None
        # The encoder of weights that were loaded. In training, it is the transformer as it is now.
        self._trained_on: EncoderId | None = None

    @property
    def is_trainable(self) -> bool:
        return True

    @property
    def labels(self) -> tuple[str, ...]:
        return self.network.categories if self.network else ()

    @property
    def trainer(self) -> Trainer:
        if self._trainer is None:
            transformer = self.upstream.require_encoder()
            if not transformer.encoder.is_frozen:  # A listener may have tuned it in this update.
                self._trained_on = None
            model = self.load_model()
            views, factor = _make_views(transformer), transformer.settings.rate_factor
            self._trainer, self._trained_on = Trainer(model, self.objective, views, factor), None
        return self._trainer

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        source: str | None = None,
    ) -> None:
        """Make a new network, or take that of ``source``, named as ``pretrained`` would."""
        validate_get_examples(get_examples, "Parserker.initialize")
        lessons = keep_trainable(read_lessons(get_examples()))
        transformer = self.upstream.require_encoder()
        if source:
            model, views = self.load_source(source)
            network = model.network
        else:
            views = _make_views(transformer)
            network = make_network(transformer.encoder, views, lessons, **self.settings.shape)
        self.objective.prepare(network.to(self._device), lessons)
        self.network, self._trained_on = network, None
        factor = transformer.settings.rate_factor
        self._trainer = Trainer(self.load_model(), self.objective, views, factor)

    def load_source(self, source: str) -> tuple[ParserModel, Views]:
        """A model to start from, on this pipeline's encoder, and the views that it trains on."""
        model, transformer = ParserModel.load(source), self.upstream.require_encoder()
        own, theirs, encoder = model.network.shape, model.encoder_id, transformer.encoder
        if theirs.fingerprint != encoder.identity.fingerprint or own != self.settings.shape:
            raise ParserkerError(
                f"The model {source} has {own['bits']} bits at order {own['order']}, on "
                f"{theirs.layers} layers of {theirs.name}, and this config differs. "
                "Give both the same encoder, delta and hash layer."
            )
        model = model.to(self._device).on_encoder(encoder, transformer.precision)
        return model, _make_views(transformer)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        validate_examples(examples, "Parserker.update")
        trainer, losses = self.trainer, {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if lessons := keep_trainable(read_lessons(examples)):
            self.health = trainer.backpropagate(lessons, drop)
            losses[self.name] += self.health.loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.trainer.update(sgd.learn_rate, read_adam(sgd))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        config = Path(path).parent / "config.cfg"
        saved = config.read_text("utf-8") if config.is_file() else ARCHITECTURE
        if ARCHITECTURE not in saved and f"[components.{Path(path).name}]" in saved:
            raise ParserkerError(
                f"The trained component {self.name!r} cannot be saved without its transformer. "
                "Source that too, or export the parser and name its folder as pretrained."
            )
        self._write_folder(Path(path), self._to_files())

    def _connect_model(self) -> tuple[ParserModel, EncoderModel | None]:
        if self.network is None:
            raise ParserkerError(
                f"The component {self.name!r} has no weights. Call nlp.initialize() and "
                'train it, or set pretrained to "auto".'
            )
        wanted = self._trained_on or self.upstream.require_encoder().encoder.identity
        if not (shared := self.upstream.find_shared(wanted, self.settings.precision)):
            self.upstream.require_encoder()
            raise ParserkerError(
                f"The transformer no longer has the weights that {self.name!r} was trained on. "
                "Use the transformer that was saved with it, or train the parser again."
            )
        model = ParserModel(self.network, wanted)
        return model.on_encoder(shared.encoder, shared.precision), shared

    def _to_files(self) -> dict[str, bytes]:
        return _UNTRAINED if self.network is None else self.load_model().to_files()

    def _from_files(self, files: Files, source: object) -> None:
        if files.get(weights.SETTINGS) != _UNTRAINED[weights.SETTINGS]:
            network, self._trained_on, _ = weights.network_from_files(files, source)
            self.network, self._trainer = network.to(self._device), None


def read_lessons(examples: Iterable[Example]) -> list[Lesson]:
    """Each sentence that has a word, with any gold tree that its reference has for its tokens."""
    lessons = []
    for example in examples:
        gold = list_gold_spans(example.reference)
        for own in split_sentences(example.predicted):
            tokens = example.reference[own.span.start : own.span.end]
            tree = None if gold is None else lay_over(tokens, gold)
            tree = tree and replace(tree, origin=example.reference.user_data.get(ORIGIN, ""))
            if tree and len(tokens) == len(example.reference) == len(tree.tokens):
                tree = replace(tree, arcs=example.reference.user_data.get(ARCS))
            fits = tree and [*tree.tokens] == own.tokens
            lessons.append(Lesson(Sentence(own.tokens, own.spaces), tree if fits else None))
    return [lesson for lesson in lessons if lesson.sentence.words]


def find_trainable(nlp: Language) -> TrainableParserker:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, TrainableParserker):
            return pipe
    raise ParserkerError("This config has no parser to train. Set its pretrained to null.")


def start_log(nlp: Language, stdout: IO = sys.stdout, stderr: IO = sys.stderr) -> tuple:
    """The log of ``spacy train``. Gives what spaCy calls after each step, and at the end."""
    parser, handled = find_trainable(nlp), sys.exception()
    log, score = Log(parser.objective.prior_steps, stdout, stderr), parser.settings.score_name

    def log_step(info: dict[str, Any] | None) -> None:
        log.recent += filter(None, [parser.health])
        if info is not None and log.recent:
            log.print_row(parser.trainer.step, info["other_scores"].get(score))

    def log_last_steps() -> None:
        if log.recent and sys.exception() is handled:  # spaCy calls this after an error too.
            config = nlp.config.interpolate()
            [dev] = resolve_dot_names(config, [config["training"]["dev_corpus"]])
            log.print_row(parser.trainer.step, nlp.evaluate(dev(nlp)).get(score))

    return log_step, log_last_steps


def _make_views(transformer: EncoderModel) -> Views:
    own = transformer.settings
    return Views(own.cache, own.mask_rate, own.precision, own.views)
