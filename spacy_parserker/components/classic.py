"""The components that need no encoder. Those that learn do all of it in ``initialize``."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import safetensors.torch
import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from torch import Tensor

from ..baselines import branching, ccm, prpn, prpn_training
from ..baselines.vocabulary import EDGE, Vocabulary, induce_classes
from ..chart import Chart
from ..doc import extensions
from ..doc.sentences import DocSentence, split_sentences
from ..errors import ParserkerError, check_setting
from ..locking import ModelLock
from ..model.decoding import Part, decode
from ..trees.tree import Bounds, Tree
from ..weight_files import Files, add_settings, read_settings, reporting_damage
from .base import Parser, Scorer
from .settings import TreeSettings

FORMAT = 1
CERTAIN = 40.0  # The score of each node of a tree that was chosen outside the chart.
NO_EXAMPLES = "x y z "  # What a bare nlp.initialize() passes. It must not undo any training.
State = tuple[dict[str, Any], dict[str, Tensor]]


class Classic(Parser, Pipe):
    """A classic parser. Each subclass scores the spans of lists of words in its own way."""

    FILES = ("parser.json", "parser.safetensors")

    def __init__(self, name: str, settings: dict[str, Any], scorer: Scorer) -> None:
        self.name, self.settings, self.scorer = name, TreeSettings(**settings), scorer
        self._lock = ModelLock()
        extensions.register(self.settings.prefix)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def parse(self, docs: list[Doc], by_doc: list[list[DocSentence]]) -> list[Tree]:
        sentences = [sentence for each in by_doc for sentence in each]
        words = [self._read_words(sentence) for sentence in sentences]

        def make_chart(parts: list[Part], forced: Tensor) -> Chart:
            chosen = [words[index][start:end] for index, start, end in parts]
            return Chart([*map(len, chosen)], spans=self._span_scores(chosen) + forced)

        with self._lock, torch.no_grad():
            return decode(sentences, make_chart, self.settings.limits)

    def _read_words(self, sentence: DocSentence) -> list[str]:
        return [sentence.tokens[i] for i in sentence.words]

    def _span_scores(self, sentences: list[list[str]]) -> Tensor:
        raise NotImplementedError

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        docs = [example.predicted for example in get_examples()]
        if len(docs) != 1 or docs[0].text != NO_EXAMPLES:
            self._train(docs)

    def _train(self, docs: list[Doc]) -> None:
        pass

    def _read_training_text(self, docs: list[Doc], max_words: int) -> list[list[str]]:
        sentences = (sentence for doc in docs for sentence in split_sentences(doc))
        found = [self._read_words(sentence) for sentence in sentences if sentence.words]
        if not any(len(words) <= max_words for words in found):
            raise ParserkerError(
                f"The training text has no sentence of 1 to {max_words} words. Give more text."
            )
        return found

    def _untrained_error(self) -> ParserkerError:
        return ParserkerError(
            f"The component {self.name!r} is not trained. Give nlp.initialize examples of text, "
            "or load a pipeline from `spacy project run train-ccm` or `train-prpn`."
        )

    def _save_state(self) -> State:
        return {}, {}

    def _restore_state(self, values: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        pass

    def _to_files(self) -> dict[str, bytes]:
        values, tensors = self._save_state()
        files = {self.FILES[1]: safetensors.torch.save(tensors)}
        return add_settings(self.FILES[0], {"format": FORMAT, **values}, files)

    def _from_files(self, files: Files, source: object) -> None:
        with reporting_damage(source):
            values = read_settings(files, self.FILES[0], FORMAT, source)
            if len(values) > 1:
                self._restore_state(values, safetensors.torch.load(files[self.FILES[1]]))


class Branching(Classic):
    def __init__(
        self, name: str, settings: dict[str, Any], scorer: Scorer, direction: str, seed: int
    ) -> None:
        known = branching.DIRECTIONS
        check_setting("direction", direction, direction in known, " or ".join(known))
        super().__init__(name, settings, scorer)
        self.direction, self.seed = direction, seed

    def _span_scores(self, sentences: list[list[str]]) -> Tensor:
        return _scores_for_trees(
            [branching.branch(words, self.direction, self.seed) for words in sentences]
        )


class CCM(Classic):
    def __init__(
        self, name: str, settings: dict[str, Any], scorer: Scorer,
        classes: int | str, iterations: int, max_words: int, seed: int,
    ) -> None:  # fmt: skip
        valid = classes == "tags" if isinstance(classes, str) else classes >= 1
        check_setting("classes", classes, valid, '"tags", or how many classes to induce')
        check_setting("iterations", iterations, iterations >= 1, "1 or more")
        check_setting("max_words", max_words, 1 <= max_words <= 40, "between 1 and 40")
        super().__init__(name, settings, scorer)
        self.classes, self.iterations, self.max_words = classes, iterations, max_words
        self.seed = seed
        self.model: ccm.CCM | None = None
        self.vocabulary, self.class_of = Vocabulary([]), [0, 1]

    def _train(self, docs: list[Doc]) -> None:
        """Learn the classes from all the sentences, and the model from the short ones."""
        sentences = self._read_training_text(docs, self.max_words)
        if isinstance(self.classes, str):
            self.vocabulary = Vocabulary(sorted({t.lower() for tags in sentences for t in tags}))
            self.class_of = [*range(len(self.vocabulary))]
        else:
            self.vocabulary = Vocabulary.from_sentences(sentences)
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(self.seed)
                numbers = [*map(self.vocabulary, sentences)]
                self.class_of = induce_classes(numbers, len(self.vocabulary), self.classes)
        short = [self._classify(words) for words in sentences if len(words) <= self.max_words]
        self.model = ccm.CCM.from_sentences(short)
        for step, value in enumerate(self.model.train(short, self.iterations), 1):
            logger.info("Iteration %d: log likelihood with the prior %.3f", step, value)

    def _read_words(self, sentence: DocSentence) -> list[str]:
        if self.classes != "tags":
            return super()._read_words(sentence)
        tokens = sentence.doc_tokens
        tags = [tokens[i].tag_ or tokens[i].pos_ for i in sentence.words]
        if tags and not any(tags):
            raise ParserkerError(
                f"The component {self.name!r} reads tags, and this Doc has none. Put a tagger "
                "before it, or evaluate with --gold-tags, or train with a number of classes."
            )
        return tags

    def _classify(self, words: Sequence[str]) -> ccm.Classes:
        return tuple(self.class_of[number] for number in self.vocabulary(words))

    def _span_scores(self, sentences: list[list[str]]) -> Tensor:
        if not self.model:
            raise self._untrained_error()
        return self.model.span_scores([*map(self._classify, sentences)])

    def _save_state(self) -> State:
        if not self.model:
            return {}, {}
        values = {"vocabulary": self.vocabulary.entries, "classes": self.class_of}
        items = {"yields": [*self.model.yields], "contexts": [*self.model.contexts]}
        return values | items, dict(zip(items, self.model.counts, strict=True))

    def _restore_state(self, values: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.vocabulary, self.class_of = Vocabulary(values["vocabulary"]), values["classes"]
        yields, contexts = ([*map(tuple, values[name])] for name in ("yields", "contexts"))
        self.model = ccm.CCM(yields, contexts, [tensors["yields"], tensors["contexts"]])


class PRPN(Classic):
    MAX_WORDS = 100  # In a training sentence.

    def __init__(
        self, name: str, settings: dict[str, Any], scorer: Scorer,
        decoder: str, embedding: int, hidden: int, epochs: int, seed: int,
    ) -> None:  # fmt: skip
        check_setting("decoder", decoder, decoder in prpn.DECODERS, " or ".join(prpn.DECODERS))
        for key, size in {"embedding": embedding, "hidden": hidden, "epochs": epochs}.items():
            check_setting(key, size, size >= 1, "1 or more")
        super().__init__(name, settings, scorer)
        self.decoder, self.epochs, self.seed = decoder, epochs, seed
        self.sizes = embedding, hidden
        self.model: prpn.PRPN | None = None
        self.vocabulary = Vocabulary([])

    def _train(self, docs: list[Doc]) -> None:
        sentences = self._read_training_text(docs, self.MAX_WORDS)
        self.vocabulary = Vocabulary.from_sentences(sentences)
        numbers = [self.vocabulary(words) for words in sentences if len(words) <= self.MAX_WORDS]
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.model = prpn.PRPN(len(self.vocabulary), *self.sizes)
            for epoch, found in enumerate(prpn_training.train(self.model, numbers, self.epochs), 1):
                logger.info("Epoch %d: held-out perplexity %.1f, unigram %.1f", epoch, *found)

    def _span_scores(self, sentences: list[list[str]]) -> Tensor:
        if not self.model:
            raise self._untrained_error()
        inputs = (torch.tensor([[EDGE, *self.vocabulary(words)]]) for words in sentences)
        distances = (self.model.distances(words)[0, 1:].tolist() for words in inputs)
        return _scores_for_trees([prpn.decode(each, self.decoder) for each in distances])

    def _save_state(self) -> State:
        if not self.model:
            return {}, {}
        return {"vocabulary": self.vocabulary.entries, "sizes": self.sizes}, self.model.state_dict()

    def _restore_state(self, values: dict[str, Any], tensors: dict[str, Tensor]) -> None:
        self.vocabulary, self.sizes = Vocabulary(values["vocabulary"]), tuple(values["sizes"])
        with torch.random.fork_rng(devices=[]):
            self.model = prpn.PRPN(len(self.vocabulary), *self.sizes).eval()
        self.model.load_state_dict(tensors)


def _scores_for_trees(trees: list[list[Bounds]]) -> Tensor:
    """Span scores under which the chart gives these trees, as far as forced spans allow."""
    size = max(tree[0][1] for tree in trees) + 1
    scores = torch.zeros(len(trees), size, size, dtype=torch.float64)
    for table, tree in zip(scores.numpy(), trees, strict=True):
        table[tuple(zip(*tree, strict=True))] = CERTAIN
    return scores
