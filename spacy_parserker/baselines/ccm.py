"""The constituent-context model (Klein and Manning 2002).

Every span of a sequence of classes, empty ones too, has a yield and a context. Each is
drawn from one distribution if the span is a constituent, and from another if it is not.
"""

import math
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

from ..chart import Chart

Classes = tuple[int, ...]
EDGE = -1
SMOOTHING = torch.tensor([[8.0], [2.0]], dtype=torch.float64)


class CCM:
    """The constituent-context model.

    counts: [2, items], how often each was no constituent, and how often it was one.
    """

    def __init__(
        self,
        yields: Sequence[Classes],
        contexts: Sequence[Classes],
        counts: Sequence[Tensor] | None = None,
    ) -> None:
        self.yields = {item: number for number, item in enumerate(yields)}
        self.contexts = {item: number for number, item in enumerate(contexts)}
        self.longest = max(map(len, yields))
        self.counts = counts or [SMOOTHING.new_zeros(2, len(x)) for x in (yields, contexts)]

    @classmethod
    def from_sentences(cls, sentences: Sequence[Classes]) -> "CCM":
        """An untrained model of the yields and contexts in some sentences."""
        spans = [(s, i, j) for s in sentences for j in range(len(s) + 1) for i in range(j + 1)]
        contexts = {((EDGE, *s)[i], (*s, EDGE)[j]) for s, i, j in spans}
        return cls(sorted({s[i:j] for s, i, j in spans}), sorted(contexts))

    def train(self, sentences: Sequence[Classes], iterations: int) -> Iterator[float]:
        """Run EM, and yield each step's log likelihood plus its log prior, which never falls."""
        lengths = [len(sentence) for sentence in sentences]
        items = self._items(sentences)
        n = max(lengths)
        is_span = torch.stack([pad(torch.ones(m + 1, m + 1), (0, n - m) * 2) for m in lengths])
        is_span = is_span.triu().bool()
        marginals = torch.stack([pad(split_uniform(m), (0, n - m) * 2) for m in lengths])
        log_trees = sum(math.log(math.comb(2 * m - 2, m - 1) // m) for m in lengths)
        for _ in range(iterations):
            shares = torch.stack([1 - marginals[is_span], marginals[is_span]])
            self.counts = [
                torch.zeros_like(old).index_add_(1, numbers[is_span], shares)
                for old, numbers in zip(self.counts, items, strict=True)
            ]
            tables = self._log_probabilities()
            other, constituent = tables[0][:, items[0]] + tables[1][:, items[1]]
            chart = Chart(lengths, spans=constituent - other)
            marginals = chart.span_marginals
            prior = sum((SMOOTHING * table[:, :-1]).sum() for table in tables)
            yield float(chart.log_partition.sum() + other[is_span].sum() - log_trees + prior)

    def span_scores(self, sentences: Sequence[Classes]) -> Tensor:
        """The log odds that each span adds by being a constituent: [batch, n + 1, n + 1]."""
        yields, contexts = (table[1] - table[0] for table in self._log_probabilities())
        items = self._items(sentences)
        return yields[items[0]] + contexts[items[1]]

    def _log_probabilities(self) -> list[Tensor]:
        """Yields' and contexts' log probabilities, each [2, items + 1]. Unseen ones come last."""
        smoothed = (pad(counts, (0, 1)) + SMOOTHING for counts in self.counts)
        return [(each / each[:, :-1].sum(1, keepdim=True)).log() for each in smoothed]

    def _items(self, sentences: Sequence[Classes]) -> Tensor:
        """The number of each span's yield and context, or -1: [2, batch, n + 1, n + 1]."""
        size = max(map(len, sentences)) + 1
        items = torch.full((2, len(sentences), size, size), -1)
        for yields, contexts, s in zip(*items.numpy(), sentences, strict=True):
            for i, before in enumerate((EDGE, *s)):
                ends = range(i, min(i + self.longest, len(s)) + 1)
                yields[i, i : ends.stop] = [self.yields.get(s[i:j], -1) for j in ends]
                found = [self.contexts.get((before, after), -1) for after in (*s[i:], EDGE)]
                contexts[i, i : len(s) + 1] = found
        return items


def split_uniform(n: int) -> Tensor:
    """Each span's chance of being a node, if nodes split at random: [n + 1, n + 1]."""
    places = torch.arange(n + 1, dtype=torch.float64)
    width = (places - places[:, None]).clamp(min=1)
    chances = 2 / (width * (width + 1))
    chances[0], chances[:, n] = 1 / width[0], 1 / width[:, n]
    chances[0, n] = 1
    return chances.triu(1)
