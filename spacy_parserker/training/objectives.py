"""What training minimises, when it has no gold trees."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from spacy.training import Example
from spacy.util import registry
from torch import Tensor

from ..chart import Chart
from ..doc.references import TREE_KEY
from ..errors import ParserkerError, check_setting
from ..model.hash_layer import HashLayer
from .losses import ContrastiveLoss, same_words
from .protocol import Batch, Objective, Outcome


@registry.misc("spacy-parserker.Distillation.v1")
def make_distillation(
    hashing: float = 0.05, loss: str = "balanced_min", temperature: float = 0.01
) -> Callable[[], Objective]:
    check_setting("hashing", hashing, hashing >= 0, "0 or more")
    return partial(Distillation, ContrastiveLoss(loss, temperature), hashing)


@dataclass
class Contrastive:
    """Contrastive hashing: each view learns the other's best trees and codes, from text alone.

    At first, a prior favours spans that end at a pause or at the sentence's end (or,
    on the left side, start there). Without it training finds far worse trees.
    """

    loss: ContrastiveLoss
    prior: float
    prior_side: str
    prior_steps: float

    def prepare_layer(self, layer: HashLayer, examples: list[Example]) -> None:
        layer.codebook = None

    def __call__(self, batch: Batch) -> Outcome:
        strength = self.prior * max(1 - batch.step / self.prior_steps, 0.0)
        first, second = batch.make_two_charts(strength * self.favoured_spans(batch))
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            trees = other.best()
            codes = other.bit_scores(trees) > 0
            total = total + self.loss(view, trees, codes, same_words(batch.words, trees))
        return Outcome(total, trees, other.codes(trees))

    def favoured_spans(self, batch: Batch) -> Tensor:
        """The spans that the prior favours, as ones in [batch, n + 1, n + 1]."""
        size = max(batch.lengths) + 1
        edges = torch.zeros(len(batch.sentences), size)
        for b, sentence in enumerate(batch.sentences):
            edges[b, [0, *sentence.pauses, len(sentence.words)]] = 1
        spans = edges[:, None, :] if self.prior_side == "right" else edges[:, :, None]
        return spans.expand(-1, size, size)


@dataclass
class Distillation:
    """The likelihood of a teacher's trees, with some hashing to keep the codes meaningful."""

    loss: ContrastiveLoss
    hashing: float
    prior_steps: float = 0

    def prepare_layer(self, layer: HashLayer, examples: list[Example]) -> None:
        layer.codebook = None

    def __call__(self, batch: Batch) -> Outcome:
        trees = Chart(batch.lengths, spans=_teacher_spans(batch)).best()
        positive = same_words(batch.words, trees)
        first, second = batch.make_two_charts()
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            total = total - view.log_probability(trees).sum() / sum(batch.lengths)
            codes = other.bit_scores(trees) > 0
            total = total + self.hashing * self.loss(view, trees, codes, positive)
        own = first.best()
        return Outcome(total, own, first.codes(own))


def _teacher_spans(batch: Batch) -> Tensor:
    size = max(batch.lengths) + 1
    spans = torch.zeros(len(batch.sentences), size, size)
    for b, (sentence, reference) in enumerate(zip(batch.sentences, batch.references, strict=True)):
        if TREE_KEY not in reference.spans:
            raise ParserkerError(
                "Distillation needs a teacher's trees. Read them with spacy-parserker.Trees.v1."
            )
        for span in reference.spans[TREE_KEY]:
            spans.numpy()[b][sentence.words_within(span.start_char, span.end_char)] = 1
    return spans.to(batch.vectors.device)
