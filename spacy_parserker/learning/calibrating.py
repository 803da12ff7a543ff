"""Fitting a labelled model's probabilities to trees that it has not trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from ..chart.ranking import log_total
from ..errors import ParserkerError
from ..evaluation.calibration import judge_spans
from ..model.heads.categories import Calibration
from ..model.network import Network
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from ..trees.tree import Bounds, Tree

TEMPERATURES = (1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
LONGEST = 60  # Words.
FEWEST_PHRASES = 200


class TooFewPhrases(ParserkerError):
    """The trees are too few to calibrate on."""


class _Reading(NamedTuple):
    """A model's best tree for one sentence, at each of the temperatures."""

    spans: list[Bounds]  # Its phrases, in tokens.
    evidence: Tensor  # [phrases, temperatures, 4]
    tree_probabilities: list[float]


def calibrate_model(model: ParserModel, trees: Sequence[Tree]) -> None:
    """Give a model the calibration under which what it gets right and wrong is likeliest."""
    if (book := model.network.book) is None:
        raise ParserkerError("Only a labelled model is calibrated. Name one from train-labelled.")
    pairs = ((tree, Sentence(tree.tokens)) for tree in trees)
    kept = [(tree, sentence) for tree, sentence in pairs if 2 < len(sentence.words) <= LONGEST]
    gold, readings = [tree for tree, _ in kept], _read_all(model, [s for _, s in kept])
    verdicts = judge_spans(gold, [reading.spans for reading in readings])
    flat = [verdict for each in verdicts for verdict in each]
    right = torch.tensor([verdict for verdict in flat if verdict is not None]).float()
    if len(right) < FEWEST_PHRASES:
        raise TooFewPhrases(f"Calibration needs {FEWEST_PHRASES} phrases or more. Give more trees.")
    evidence = torch.cat([reading.evidence for reading in readings])
    evidence = evidence[torch.tensor([verdict is not None for verdict in flat])]
    fits = [_regress(each, right) for each in evidence.unbind(1)]
    (_, weights), temperature = min(zip(fits, TEMPERATURES, strict=True))

    expected = judge_spans(gold, [sorted({x[:2] for x in tree.phrases}) for tree in gold])
    exact = [
        False not in a and a.count(True) >= b.count(True)
        for a, b in zip(verdicts, expected, strict=True)
    ]
    probabilities = torch.tensor([reading.tree_probabilities for reading in readings])
    losses = [binary_cross_entropy(p, torch.tensor(exact).to(p)).item() for p in probabilities.T]
    book.calibration = Calibration(temperature, weights, TEMPERATURES[int(np.argmin(losses))])


@torch.no_grad()
def _read_all(model: ParserModel, sentences: list[Sentence]) -> list[_Reading]:
    readings = []
    for first in range(0, len(sentences), 256):
        batch = sentences[first : first + 256]
        vectors = model.encode(batch)
        parts = vectors.split([len(s.tokens) for s in batch])
        readings += [_read(model.network, *each) for each in zip(batch, parts, strict=True)]
    return readings


def _read(network: Network, sentence: Sentence, encoded: Tensor) -> _Reading:
    book, words = network.book, sentence.words
    assert book
    chart = network.chart(vectors := network.shared([sentence], encoded))
    nodes = chart.best()
    is_root = (nodes.end - nodes.start == len(words)) & ~nodes.is_leaf
    labels = network.weigh_labels(vectors, nodes, chart.bit_scores(nodes), is_root).argmax(1)
    is_phrase = (labels > 0) & ~nodes.is_leaf
    evidence = torch.stack([book.measure_phrases(chart, nodes, t) for t in TEMPERATURES], 1)
    bounds = torch.stack([nodes.start, nodes.end], 1)[is_phrase].tolist()
    weights = chart.weigh_nodes(0)
    score = weights[tuple(torch.stack(nodes[1:]).cpu().numpy())].sum()
    return _Reading(
        [(words[start], words[end - 1] + 1) for start, end in bounds],
        evidence[is_phrase].cpu(),
        [min(float(np.exp(score / t - log_total(weights / t))), 1 - 1e-6) for t in TEMPERATURES],
    )


def _regress(evidence: Tensor, right: Tensor) -> tuple[float, list[float]]:
    """The loss and the weights of a logistic regression."""
    weights = torch.zeros(evidence.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def measure_loss() -> Tensor:
        optimiser.zero_grad()
        loss = binary_cross_entropy_with_logits(evidence @ weights, right)
        loss.backward()
        return loss.detach()

    optimiser.step(measure_loss)
    return measure_loss().item(), [round(weight, 4) for weight in weights.tolist()]
