"""The ``parserker`` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, NoReturn

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model, Optimizer
from torch import Tensor

from ..doc import extensions, getters
from ..doc.brackets import read_one_sentence
from ..doc.categories import write_categories
from ..doc.correcting import Names, add_spans, make_values, read_corrections
from ..doc.placing import make_record, place_tree
from ..doc.references import list_gold_spans
from ..doc.replacing import check_sentence, replace_tree
from ..doc.sentences import DocSentence
from ..doc.tagging import write_tags
from ..errors import ParserkerError, ParserkerWarning, check_setting
from ..locking import ModelLock
from ..model.alternatives import MOST_TREES, MOST_WORDS
from ..model.catalogue import SHIPPED, choose_default
from ..model.parser import FILES, ParserModel
from ..model.scripts import find_foreign_script
from ..model.sentence import Sentence
from ..model.weights import peek_categories
from ..treebanks.brackets import write_tree
from ..trees.tree import Tree
from ..weight_files import Files
from .base import Parser, Predictions, Scorer
from .settings import Settings
from .transformer import ARCHITECTURE, EncoderModel, find_device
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
        extensions.register(settings.prefix)
        self.settings, self.scorer, self.upstream = settings, scorer, Upstream(nlp, self)
        TrainablePipe.__init__(self, nlp.vocab, Model("parserker", _refuse_call), name)
        # Thinc's default device is a thread's own, and the model may load in another.
        self._device, self._lock = find_device(), ModelLock()
        self._own: ParserModel | None = None
        self._warned_of_second_pass = False
        self._warned_of_scripts: set[str] = set()

    @property
    def pretrained(self) -> str:
        """The model's name or folder. "auto" takes a shared transformer's, or the language's."""
        if self.settings.pretrained != "auto":
            return str(self.settings.pretrained)
        return self.upstream.name_model() or choose_default(self.vocab.lang)

    @property
    def is_trainable(self) -> bool:
        return False

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's categories. ``nlp.meta`` asks for them, so no weights are loaded."""
        return self._own.network.categories if self._own else peek_categories(self.pretrained)

    def load_model(self) -> ParserModel:
        """The model, over the encoder that it runs on in this pipeline."""
        return self._connect_model()[0]

    def parse(self, docs: list[Doc], by_doc: list[list[DocSentence]]) -> list[Tree]:
        model, shared = self._connect_model()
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

    def best_trees(
        self, sentence: Span | Doc, k: int, *, functions: bool = False
    ) -> list[RankedTree]:
        """A sentence's k best distinct trees, best first. The Doc is not changed."""
        valid = isinstance(k, int) and 1 <= k <= MOST_TREES
        check_setting("k", k, valid, f"a whole number from 1 to {MOST_TREES}")
        span, own = read_one_sentence(sentence, self.settings.brackets)
        model, limit = self.load_model(), min(MOST_WORDS, self.settings.max_length)
        found: Sequence[tuple[Tree, float | None]]
        if len(own.words) <= limit:
            found = model.find_best_trees(own, k)
        else:
            message = f"A sentence of over {limit} words gets just one tree, with no probability."
            warnings.warn(f"{message} Split it.", ParserkerWarning, stacklevel=2)
            found = [(tree, None) for tree in model.parse_sentences([own], self.settings.limits)]
        ranked = []
        for tree, probability in found:  # Each shows the tags that parse_string would.
            record = make_record(tree, span, own.doc_tokens)
            shown = place_tree(record, 0 if record.bounds else None, span).tree
            ranked.append(RankedTree(write_tree(shown, functions), probability))
        return ranked

    def correct(
        self, sentence: Span | Doc, add: Iterable[Span] = (), remove: Iterable[Span] = ()
    ) -> None:
        """Parse a sentence again, so that each Span of ``add`` is a phrase and none of ``remove``.

        An added Span's label is its category. What earlier calls said holds too.
        """
        settings, prefix = self.settings, self.settings.prefix
        span, own = read_one_sentence(sentence, settings.brackets)
        check_sentence(span, prefix)
        model = self.load_model()
        names = Names(model.network.categories, model.network.functions)
        said = add_spans(read_corrections(own, prefix), own, add, remove, names)
        tree = model.correct(own, said, settings.limits)
        extensions.register(prefix)
        values = make_values(own, said)
        replace_tree(own, tree, prefix, values, settings.set_tags, settings.set_dependencies)
        write_categories(span.doc, prefix, self.labels)
        if settings.spans_key:
            span.doc.spans[settings.spans_key] = getters.doc_constituents(span.doc, prefix)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        source: str | None = None,
    ) -> None:
        """Leave the pretrained weights as they are, and stop a ``spacy train`` meant for them."""
        if nlp and nlp.config["paths"].get("train"):
            if not self.upstream.list_learners():
                self._refuse_training()
            self.update(islice(get_examples(), 100))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn nothing. Gold trees that no other parser would learn from are an error."""
        is_taken = any(isinstance(pipe, Parser) for pipe in self.upstream.list_learners())
        if not is_taken and any(list_gold_spans(example.reference) for example in examples):
            self._refuse_training()
        return {} if losses is None else losses

    def _list_functions(self) -> set[str]:
        return self.load_model().network.functions

    def _refuse_training(self) -> NoReturn:
        raise ParserkerError(
            f"The component {self.name!r} is pretrained, so spaCy would teach it nothing. Train it "
            "with `parserker train DATA OUTPUT`, and set pretrained to that folder. To train only "
            "the other components, list it in frozen_components."
        )

    def _connect_model(self) -> tuple[ParserModel, EncoderModel | None]:
        """The model, and the transformer whose encoder it shares, if any."""
        with self._lock:
            if self._own is None:
                self._adopt_model(ParserModel.load(self.pretrained))
        assert self._own is not None
        shared = self.upstream.find_shared(self._own.encoder_id, self.settings.precision)
        model = self._own.on_encoder(shared.encoder, shared.precision) if shared else self._own
        return model, shared

    def _adopt_model(self, model: ParserModel) -> None:
        model.precision = self.settings.precision
        self._own = model.to(self._device)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model. It takes its encoder along, unless a transformer beside it has that.

        A parser that was sourced into another pipeline still shares the transformer of its
        first one, which is then not saved with it.
        """
        config, (model, shared) = Path(path).parent / "config.cfg", self._connect_model()
        is_beside = shared and config.is_file() and ARCHITECTURE in config.read_text("utf-8")
        wanted = not is_beside and (self.settings.save_encoder or model.has_own_base)
        self._write_folder(Path(path), model.to_files(with_base=wanted))

    def _to_files(self) -> dict[str, bytes]:
        """For ``to_bytes``, which cannot see what else is saved: a shared encoder is left out."""
        model, shared = self._connect_model()
        return model.to_files(model.has_own_base or (self.settings.save_encoder and not shared))

    def _from_files(self, files: Files, source: object) -> None:
        self._adopt_model(ParserModel.from_files(files, source))

    def _warn_of_scripts(self, by_doc: list[list[DocSentence]]) -> None:
        """Warn once for each script. Only of a shipped model is it known what it was made for."""
        scripts = SHIPPED[self.pretrained].scripts if self.pretrained in SHIPPED else ()
        for sentences in by_doc:
            script = find_foreign_script("".join(x for s in sentences for x in s.tokens), scripts)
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


def _refuse_call(model: Model, docs: list[Doc], is_train: bool) -> NoReturn:
    raise ParserkerError("The parser's Thinc model is an empty shell. Call the component instead.")
