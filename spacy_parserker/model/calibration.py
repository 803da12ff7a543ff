"""Turning a labelled model's scores into probabilities that mean what they say.

A chart's own marginals are far too sure. And they do not count the doubt over whether a node is
a phrase, or is only there to make the tree binary. So a small regression reads both.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..chart import Chart, Nodes
from .codebook import CodeBook


class Calibration(NamedTuple):
    """What was fitted on held-out trees. It never changes which tree is best.

    temperature: pair scores are divided by it before the marginals are taken.
    weights: the regression's, one for each column of ``measure_phrases``.
    tree_temperature: whole trees' scores are divided by it.
    """

    temperature: float
    weights: Sequence[float]
    tree_temperature: float


def measure_phrases(chart: Chart, nodes: Nodes, book: CodeBook, temperature: float) -> Tensor:
    """The evidence that each node is a true phrase: [nodes, 4]."""
    marginals = chart.soften(temperature).span_marginals[nodes.sentence, nodes.start, nodes.end]
    odds = marginals.logit(eps=1e-6).float()
    lead = book.measure_phrase_lead(chart.bit_scores(nodes)).clamp(0, 1e3).log1p()
    return torch.stack([torch.ones_like(odds), odds, lead, (nodes.end - nodes.start).log()], 1)


def calibrate_phrases(chart: Chart, nodes: Nodes, book: CodeBook, fitted: Calibration) -> Tensor:
    """Each node's probability of being a phrase: [nodes]."""
    evidence = measure_phrases(chart, nodes, book, fitted.temperature)
    odds = (evidence * evidence.new_tensor(fitted.weights)).sum(1)
    # In single precision, a CPU's sigmoid rounds by a number's place in the batch.
    return (odds.double() if odds.is_cpu else odds).sigmoid().float()
