"""What an objective is given, and what it must do."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor

from ..chart import Chart, Nodes
from ..doc.sentences import DocSentence
from ..model.decoding import forced_scores, whole_parts
from ..model.hash_layer import HashLayer


@dataclass
class Batch:
    """One step's sentences, each of which has a word.

    references: for each sentence, its example's reference. A contrastive objective reads none.
    vectors: [words, views, width], sentence after sentence.
    """

    layer: HashLayer
    sentences: list[DocSentence]
    references: list[Doc]
    vectors: Tensor
    drop: float
    step: int

    @property
    def lengths(self) -> list[int]:
        return [len(sentence.words) for sentence in self.sentences]

    @property
    def words(self) -> list[list[str]]:
        return [[sentence.tokens[i] for i in sentence.words] for sentence in self.sentences]

    def make_two_charts(self, spans: Tensor | float = 0.0) -> list[Chart]:
        """A chart for each of two views. A lone view serves twice. ``spans`` is on the CPU."""
        scores = forced_scores(self.sentences, whole_parts(self.sentences)) + spans
        scores = scores.to(self.vectors.device)
        views = self.vectors[:, 0], self.vectors[:, -1]
        return [self.layer.chart(view, self.lengths, scores, drop=self.drop) for view in views]


class Outcome(NamedTuple):
    """A batch's loss. The log shows one view's trees and their codes, to warn of collapse."""

    loss: Tensor
    trees: Nodes
    codes: Tensor


class Objective(Protocol):
    """What training minimises. Its registered function returns a function that makes one.

    prior_steps: for how many steps a prior makes the trees one-sided on purpose.
    """

    prior_steps: float

    def prepare_layer(self, layer: HashLayer, examples: list[Example]) -> None:
        """Give a hash layer, new or from another model, what else it needs before training."""

    def __call__(self, batch: Batch) -> Outcome: ...
