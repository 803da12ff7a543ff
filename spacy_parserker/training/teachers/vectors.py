"""Teachers that find the gaps between phrases in an encoder's vectors, in any language."""

from collections.abc import Callable, Sequence

import torch
from spacy.util import registry
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, normalize, pad

from ...model.sentence import Sentence
from .gaps import edge_contrast, find_marks
from .model import check_model
from .vote import Teacher

SHRINKAGE = 0.003


@registry.misc("spacy-parserker.ProbeTeacher.v1")
def make_probe_teacher(
    model: Callable, start: float = 0.1, end: float = -0.25, contrast: float = 0.45
) -> Teacher:
    """A teacher that finds pauses with no language model.

    The encoder reads the words alone, and a linear probe learns where punctuation was taken out.
    """
    source = check_model(model)

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        vectors = source.encode([[s.tokens[i] for i in s.words] for s in sentences])
        sides = torch.cat([torch.cat([each[:-1], each[1:]], 1) for each in standardise(vectors)])
        marked = torch.cat([find_marks(sentence)[1:-1] for sentence in sentences]).float()
        weights, bias = fit_probe(sides, marked, SHRINKAGE)
        odds = sides @ weights + bias
        pauses = (logsigmoid(odds) / 5).split([len(each) - 1 for each in vectors])
        return [_by_gaps(each, start, end, contrast) for each in pauses]

    return teacher


@registry.misc("spacy-parserker.CohesionTeacher.v1")
def make_cohesion_teacher(
    model: Callable, start: float = 0.3, end: float = 0.0, contrast: float = 0.6
) -> Teacher:
    """A teacher of phrases within which neighbours are more alike than across the edge."""
    source = check_model(model)

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        vectors = map(normalize, standardise(source.vectors(sentences)))
        return [_by_gaps(-(x[:-1] * x[1:]).sum(1), start, end, contrast) for x in vectors]

    return teacher


def _by_gaps(inner: Tensor, start: float, end: float, contrast: float) -> Tensor:
    gaps = pad(inner, (1, 1))
    return start * gaps[:, None] + end * gaps + contrast * edge_contrast(gaps)


def standardise(vectors: list[Tensor]) -> list[Tensor]:
    deviation, mean = torch.std_mean(torch.cat(vectors), 0, correction=0)
    return [(each - mean) / deviation.clamp(min=1e-3) for each in vectors]


def fit_probe(inputs: Tensor, targets: Tensor, shrinkage: float) -> tuple[Tensor, Tensor]:
    """The weights and bias that give each target's log odds, by logistic regression."""
    weights, bias = (torch.zeros(size, requires_grad=True) for size in (inputs.shape[1], 1))
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=40, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        loss = binary_cross_entropy_with_logits(inputs @ weights + bias, targets)
        loss = loss + shrinkage * weights @ weights
        loss.backward()
        return loss.detach()

    optimiser.step(step)
    return weights.detach(), bias.detach()
