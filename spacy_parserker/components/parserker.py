"""The ``parserker`` component."""

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Model, Optimizer, get_torch_default_device
from torch import Tensor

from ..doc import extensions
from ..doc.brackets import read_one_sentence
from ..doc.getters import add_tokens
from ..doc.sentences import DocSentence
from ..doc.tagging import write_tags
from ..errors import ParserkerWarning, check_setting
from ..locking import ModelLock
from ..model.alternatives import MOST_TREES, MOST_WORDS
from ..model.catalogue import SHIPPED, choose_model
from ..model.parser import FILES, ParserModel
from ..model.scripts import find_foreign_script
from ..model.sentence import Sentence
from ..model.weights import peek_categories
from ..treebanks.brackets import write_tree
from ..trees.parse import Parse
from ..weight_files import Files
from .base import Parser, Predictions, Scorer
from .settings import Settings
from .transformer import EncoderModel
from .upstream import Upstream, read_vectors


class RankedTree(NamedTuple):
    """One of a sentence's best trees, written as ``parse_string`` is."""

    tree: str
    probability: float | None


class Parserker(Parser, TrainablePipe):
    """A component over a pretrained ``ParserModel``, which loads on first use and never trains.

    It shares an upstream ``transformer`` that has the right weights, or else runs its own.
    """

    FILES = FILES
    settings: Settings

    def __init__(self, nlp: Language, name: str, settings: Settings, scorer: Scorer) -> None:
        self.pretrained = settings.pretrained and choose_model(settings.pretrained, nlp.lang)
        extensions.register(settings.prefix)
        self.settings, self.scorer, self.upstream = settings, scorer, Upstream(nlp, self)
        TrainablePipe.__init__(self, nlp.vocab, Model("parserker", _listen), name)
        # Thinc's default device is a thread's own, and the model may load in another.
        self._device, self._lock = get_torch_default_device(), ModelLock()
        self._own: ParserModel | None = None
        self._saves_seen = 0  # How often the shared transformer had been saved, when this last was.
        self._warned_of_second_pass = False
        self._warned_of_scripts: set[str] = set()

    @property
    def is_trainable(self) -> bool:
        return False

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's categories. ``nlp.meta`` asks for them, so no weights are loaded."""
        return self._own.layer.categories if self._own else peek_categories(str(self.pretrained))

    def load_model(self) -> ParserModel:
        """The model, over the encoder that it runs on in this pipeline."""
        return self._connect_model()[0]

    def parse(self, docs: list[Doc], by_doc: list[list[DocSentence]]) -> list[Parse]:
        model, shared = self._connect_model()
        self.categories = model.layer.categories
        self._warn_of_scripts(by_doc)
        sentences = [sentence for each in by_doc for sentence in each]
        vectors: dict[Sentence, Tensor] = {}
        if shared:
            for doc, each in zip(docs, by_doc, strict=True):
                vectors.update(read_vectors(shared, doc, each).items())
        elif sentences:
            self._warn_of_second_pass()
        return model.parse_sentences(sentences, self.settings.limits, vectors)

    def set_annotations(self, docs: Iterable[Doc], scores: Predictions) -> None:
        super().set_annotations(docs := list(docs), scores)
        for doc in docs if self.settings.set_tags else ():
            write_tags(doc, self.settings.prefix)

    def best_trees(self, sentence: Span | Doc, k: int) -> list[RankedTree]:
        """A sentence's k best distinct trees, best first. The Doc is not changed."""
        valid = isinstance(k, int) and 1 <= k <= MOST_TREES
        check_setting("k", k, valid, f"a whole number from 1 to {MOST_TREES}")
        span, own = read_one_sentence(sentence, self.settings.brackets)
        model, limit = self.load_model(), min(MOST_WORDS, self.settings.max_length)
        found: Sequence[tuple[Parse, float | None]]
        if len(own.words) <= limit:
            found = model.find_best_parses(own, k)
        else:
            message = f"A sentence of over {limit} words gets just one tree, with no probability."
            warnings.warn(f"{message} Split it.", ParserkerWarning, stacklevel=2)
            found = [(parse, None) for parse in model.parse_sentences([own], self.settings.limits)]
        return [RankedTree(write_tree(add_tokens(parse, span).tree()), p) for parse, p in found]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        source: str | None = None,
    ) -> None:
        """Leave the pretrained weights as they are."""

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        return {} if losses is None else losses

    def _connect_model(self) -> tuple[ParserModel, EncoderModel | None]:
        """The model, and the transformer whose encoder it shares, if any."""
        with self._lock:
            if self._own is None:
                self._adopt_model(ParserModel.load(str(self.pretrained)))
        assert self._own is not None
        shared = self.upstream.find_shared(self._own.encoder_id, self.settings.precision)
        model = self._own.on_encoder(shared.encoder, shared.precision) if shared else self._own
        return model, shared

    def _adopt_model(self, model: ParserModel) -> None:
        model.precision = self.settings.precision
        self._own = model.to(self._device)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pipeline, names = Path(path).parent, self.upstream.find_encoders()
        if names and (pipeline / "config.cfg").is_file():
            saved = load_config(pipeline / "config.cfg")["nlp"]["pipeline"]
            if Path(path).name in saved and not _has_encoder(pipeline):
                self._save_without_transformer()
        super().to_disk(path, exclude=exclude)

    def _save_without_transformer(self) -> None:
        """Get ready to be saved in a pipeline that this was sourced into alone."""
        self._saves_seen = sys.maxsize

    def _to_files(self) -> dict[str, bytes]:
        """The model's files, with its encoder unless a transformer has just saved that.

        A parser that was sourced into another pipeline still shares the transformer of its
        first one, which is then not saved with it.
        """
        model, shared = self._connect_model()
        is_saved = shared is not None and shared.shim.times_saved > self._saves_seen
        self._saves_seen = shared.shim.times_saved if shared else 0
        wanted = not is_saved and (self.settings.save_encoder or model.has_own_base)
        return model.to_files(with_base=wanted)

    def _from_files(self, files: Files, source: object) -> None:
        self._adopt_model(ParserModel.from_files(files, source))

    def _warn_of_scripts(self, by_doc: list[list[DocSentence]]) -> None:
        """Warn once for each script. Only of a shipped model is it known what it was made for."""
        scripts = SHIPPED[self.pretrained].scripts if self.pretrained in SHIPPED else ()
        for sentences in by_doc:
            script = find_foreign_script("".join(each.text for each in sentences), scripts)
            if script and script not in self._warned_of_scripts:
                self._warned_of_scripts.add(script)
                others = [
                    name
                    for name, model in SHIPPED.items()
                    if script in model.scripts or not model.scripts
                ]
                warnings.warn(
                    f"Some text is mostly in the {script} script, which the model "
                    f"{self.pretrained} was not made for, so its trees will be poor. Set its "
                    f"language, and use {' or '.join(others) or 'a model trained on it'}.",
                    ParserkerWarning,
                    stacklevel=2,
                )

    def _warn_of_second_pass(self) -> None:
        if not self._warned_of_second_pass and (others := self.upstream.name_transformers()):
            self._warned_of_second_pass = True
            warnings.warn(
                f"The parser cannot use the output of {others[0]!r}, so it runs a second encoder. "
                "To share one, put a transformer made with spacy_parserker.transformer_config "
                "before it.",
                ParserkerWarning,
                stacklevel=2,
            )


def _has_encoder(pipeline: Path) -> bool:
    """Whether a saved pipeline has a transformer of our architecture."""
    return "spacy-parserker.Encoder.v1" in (pipeline / "config.cfg").read_text("utf-8")


def _listen(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    return model.layers[0](docs, is_train)
