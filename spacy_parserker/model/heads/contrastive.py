"""Contrastive hashing (Wang and Utiyama 2024).

Node i's positives P are the nodes with the same words, itself included. Its negatives
N are the rest, and S is itself alone. Its loss is a negative term less a positive one,
each a function of its row of similarities s, [nodes, nodes], and of P, a mask.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ...chart import Chart, Nodes
from ...errors import check_setting
from ..sentence import Sentence

Term = Callable[[Tensor, Tensor], Tensor]


def _over_positives(s: Tensor, positive: Tensor, sign: int = 1) -> Tensor:
    """Log-sum-exp of sign * s over P. Positives are few, so only they are touched."""
    rows, columns = positive.nonzero().T
    values = sign * s[rows, columns]
    top = s.new_empty(len(s)).scatter_reduce(0, rows, values.detach(), "amax", include_self=False)
    return top + torch.zeros_like(top).index_add(0, rows, (values - top[rows]).exp()).log()


def _negatives_and(s: Tensor, positive: Tensor, value: Tensor) -> Tensor:
    """Log-sum-exp over N and one more value, which takes the place of S."""
    return s.masked_fill(positive, -torch.inf).diagonal_scatter(value).logsumexp(1)


def _balanced_min(s: Tensor, positive: Tensor) -> Tensor:
    return positive.sum(1).log() - _over_positives(s, positive, -1)


NEGATIVE_TERMS: dict[str, Term] = {
    "all": lambda s, positive: s.logsumexp(1),
    "self": lambda s, positive: _negatives_and(s, positive, s.diagonal()),
    "balanced": lambda s, positive: _negatives_and(s, positive, _balanced_min(s, positive)),
}
POSITIVE_TERMS: dict[str, Term] = {
    "self": lambda s, positive: s.diagonal(),
    "max": _over_positives,
    "min": lambda s, positive: -_over_positives(s, positive, -1),
    "balanced": _balanced_min,
    "mean": lambda s, positive: (s * positive).sum(1) / positive.sum(1),
}
NAMED_LOSSES = {
    "self": "all/self",
    "sup": "all/mean",
    "hash": "self/self",
    "max": "self/max",
    "min": "self/min",
    "balanced_min": "balanced/min",
}


class ContrastiveLoss:
    """A contrastive loss. ``name`` is one of six, or any "negative/positive" pair of terms."""

    def __init__(self, name: str, temperature: float) -> None:
        self.negative, _, self.positive = NAMED_LOSSES.get(name, name).partition("/")
        known = self.negative in NEGATIVE_TERMS and self.positive in POSITIVE_TERMS
        choices = f"one of {', '.join(NAMED_LOSSES)}, or a pair of terms such as all/max"
        check_setting("loss", name, known, choices)
        check_setting("temperature", temperature, temperature > 0, "a number above 0")
        self.temperature = temperature

    def __call__(self, view: Chart, nodes: Nodes, codes: Tensor, positive: Tensor) -> Tensor:
        """How well one view's marginals pick out the codes that the other view gave.

        codes: [nodes, bits], true where a bit is on.
        positive: [nodes, nodes], from ``same_words``.
        """
        on, off = view.bit_marginals(nodes)
        # s(i, j) = mean_k mu_k(node i, c_j[k]) / temperature
        wanted = torch.cat([codes, ~codes], dim=1).to(on.dtype)
        s = torch.cat([on, off], dim=1) @ wanted.T / (codes.shape[1] * self.temperature)
        return self.of_similarities(s, positive)

    def of_similarities(self, s: Tensor, positive: Tensor) -> Tensor:
        negative_term = NEGATIVE_TERMS[self.negative](s, positive)
        return (negative_term - POSITIVE_TERMS[self.positive](s, positive)).mean()


def same_words(sentences: Sequence[Sentence], nodes: Nodes, ignore_case: bool = False) -> Tensor:
    """Whether two nodes cover the same words: [nodes, nodes]."""
    spell = str.lower if ignore_case else str
    words = [[spell(sentence.tokens[i]) for i in sentence.words] for sentence in sentences]
    numbers: dict[tuple[str, ...], int] = {}
    kinds = [
        numbers.setdefault(tuple(words[sentence][start:end]), len(numbers))
        for sentence, start, _, end in torch.stack(nodes).T.tolist()
    ]
    kind = torch.tensor(kinds, device=nodes.start.device)
    return kind[:, None] == kind
