"""What training minimises, when it has no gold trees."""

from dataclasses import dataclass

import torch
from spacy.util import registry
from torch import Tensor

from ..chart import Chart, Nodes
from ..doc.scorer import GOLD_KEY
from ..errors import ParserkerError, check_setting
from .learner import Batch, Objective
from .losses import ContrastiveLoss, same_words


@registry.misc("spacy-parserker.Contrastive.v1")
def make_contrastive(
    loss: str = "balanced_min",
    temperature: float = 0.01,
    prior: float = 8.0,
    prior_side: str = "right",
    prior_until: float = 0.5,
    steps: int = 400,
) -> Objective:
    check_setting("prior", prior, prior >= 0, "0 or more")
    check_setting("prior_side", prior_side, prior_side in ("right", "left"), "right or left")
    check_setting("prior_until", prior_until, prior_until > 0, "a share of the steps above 0")
    check_setting("steps", steps, steps >= 1, "1 or more")
    return Contrastive(ContrastiveLoss(loss, temperature), prior, prior_side, prior_until * steps)


@registry.misc("spacy-parserker.Distillation.v1")
def make_distillation(
    hashing: float = 0.05, loss: str = "balanced_min", temperature: float = 0.01
) -> Objective:
    check_setting("hashing", hashing, hashing >= 0, "0 or more")
    return Distillation(ContrastiveLoss(loss, temperature), hashing)


@dataclass
class Contrastive:
    """Each view learns the nodes and codes of the other's best trees. It reads only text.

    At first, a prior favours spans that end at a pause or at the sentence's end (or,
    on the left side, start there). Without it training finds far worse trees.
    """

    loss: ContrastiveLoss
    prior: float
    prior_side: str
    prior_steps: float

    def __call__(self, batch: Batch) -> tuple[Tensor, Nodes, Tensor]:
        strength = self.prior * max(1 - batch.step / self.prior_steps, 0.0)
        first, second = batch.charts(strength * self.favoured(batch))
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            trees = other.best()
            codes = other.bit_scores(trees) > 0
            total = total + self.loss(view, trees, codes, same_words(batch.words, trees))
        return total, trees, other.codes(trees)

    def favoured(self, batch: Batch) -> Tensor:
        """[batch, n + 1, n + 1]: 1 for each span that the prior favours."""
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

    def __call__(self, batch: Batch) -> tuple[Tensor, Nodes, Tensor]:
        trees = Chart(batch.lengths, spans=_teacher_spans(batch)).best()
        positive = same_words(batch.words, trees)
        first, second = batch.charts()
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            total = total - view.log_probability(trees).sum() / sum(batch.lengths)
            codes = other.bit_scores(trees) > 0
            total = total + self.hashing * self.loss(view, trees, codes, positive)
        own = first.best()
        return total, own, first.codes(own)


def _teacher_spans(batch: Batch) -> Tensor:
    size = max(batch.lengths) + 1
    spans = torch.zeros(len(batch.sentences), size, size)
    for b, (sentence, reference) in enumerate(zip(batch.sentences, batch.references, strict=True)):
        if GOLD_KEY not in reference.spans:
            raise ParserkerError(
                "Distillation needs a teacher's trees. Read them with spacy-parserker.Trees.v1."
            )
        for span in reference.spans[GOLD_KEY]:
            spans.numpy()[b][sentence.words_within(span.start_char, span.end_char)] = 1
    return spans.to(batch.vectors.device)
