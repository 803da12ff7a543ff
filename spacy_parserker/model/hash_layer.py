"""The attention hash layer."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from ..chart import Chart, Nodes
from ..devices import lazy_zeros, to_device
from ..encoders.precision import project
from ..trees.labels import list_categories
from .calibration import Calibration
from .codebook import CodeBook
from .context import Context
from .functions import FunctionHead


class HashLayer(nn.Module):
    """The hash layer, with a head a bit: z_k(i, j) = (Wq_k h_i) . (Wk_k h_j) / sqrt(d_k)

    With ``hidden_layers``, h comes from a small network over the encoder's vectors.
    A labelled model also has a ``codebook``, and if its treebank had function tags, a head that
    reads them from h. ``functions`` has that head's names.
    """

    mean: Tensor
    deviation: Tensor

    def __init__(
        self,
        width: int,
        *,
        bits: int,
        order: int,
        hidden_layers: int = 0,
        hidden_width: int = 384,
        functions: Sequence[str] = (),
        calibration: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.width, self.bits, self.order = width, bits, order
        self.hidden_layers, self.hidden_width = hidden_layers, hidden_width
        self.context = Context(width, hidden_width, hidden_layers) if hidden_layers else None
        self.codebook: CodeBook | None = None
        self.calibration = Calibration(**calibration) if calibration else None
        self.head_width = math.ceil(width / bits)
        self.query = nn.Linear(hidden_width if hidden_layers else width, bits * self.head_width)
        self.key = nn.Linear(self.query.in_features, self.query.out_features)
        self.function_head: FunctionHead | None = None
        self.expect_functions(functions)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("deviation", torch.ones(width))

    @property
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments, as they are stored. Those not in use are left out."""
        settings: dict[str, Any] = {"width": self.width, "bits": self.bits, "order": self.order}
        if self.hidden_layers:
            settings |= {"hidden_layers": self.hidden_layers, "hidden_width": self.hidden_width}
        if self.function_head:
            settings["functions"] = self.function_head.names
        if self.calibration:
            settings["calibration"] = self.calibration._asdict()
        return settings

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories that a phrase can have, in order. An unlabelled model has none."""
        return list_categories(self.codebook.labels if self.codebook else ())

    def expect_functions(self, names: Sequence[str]) -> None:
        """Have a head for these names, or with no names none. A head that has them all stays."""
        if not names:
            self.function_head = None
        elif not self.function_head or not {*names} <= {*self.function_head.names}:
            head = FunctionHead(self.query.in_features, names)
            self.function_head = head.to(self.query.weight.device)

    def standardise_by(self, vectors: Tensor) -> None:
        """Take the inputs' mean and deviation from a sample of the text: [words, width]."""
        self.mean = vectors.mean(0)
        self.deviation = vectors.std(0, correction=0).clamp(min=1e-3)

    def forward(self, vectors: Tensor, lengths: Sequence[int], drop: float = 0.0) -> Tensor:
        """Score each pair of words in each sentence: [batch, n, n, bits].

        vectors: [words, width], sentence after sentence.
        """
        return self.score_pairs(self.read_words(vectors, lengths, drop), lengths)

    def read_words(self, vectors: Tensor, lengths: Sequence[int], drop: float = 0.0) -> Tensor:
        """From the encoder's vectors to h, each [words, its width]."""
        h = dropout((vectors - self.mean) / self.deviation, drop)
        return self.context(h, lengths, drop) if self.context else h

    def score_pairs(self, h: Tensor, lengths: Sequence[int]) -> Tensor:
        """From h to [batch, n, n, bits]."""
        if h.is_cpu and not torch.is_grad_enabled():
            return self._by_length(h, lengths)
        real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        rows = to_device(real.flatten().nonzero()[:, 0], h.device)
        queries, keys = (
            flat.new_zeros(real.numel(), flat.shape[1]).index_copy_(0, rows, flat)
            for flat in (self.query(h), self.key(h))
        )
        return self._attend(queries, keys, len(lengths)).contiguous()

    def chart(
        self,
        vectors: Tensor,
        lengths: Sequence[int],
        spans: Tensor | None = None,
        drop: float = 0.0,
    ) -> "HashChart":
        h = self.read_words(vectors, lengths, drop)
        return HashChart(self, h, lengths, spans)

    def _by_length(self, h: Tensor, lengths: Sequence[int]) -> Tensor:
        """Pair scores with no padding, so that no rounding depends on the rest of the batch."""
        queries, keys = project(self.query, h), project(self.key, h)
        pairs = lazy_zeros((len(lengths), max(lengths), max(lengths), self.bits), h.dtype)
        sentence = word = 0
        for n, group in groupby(lengths):
            count = len(list(group))
            words = slice(word, word + count * n)
            scores = self._attend(queries[words].double(), keys[words].double(), count)
            pairs[sentence : sentence + count, :n, :n] = scores
            sentence, word = sentence + count, words.stop
        return pairs

    def _attend(self, queries: Tensor, keys: Tensor, batch: int) -> Tensor:
        """From two of [batch * n, bits * d_k] to [batch, n, n, bits]."""
        q, k = (
            x.view(batch, -1, self.bits, self.head_width).transpose(1, 2) for x in (queries, keys)
        )
        return (q @ k.mT / math.sqrt(self.head_width)).permute(0, 2, 3, 1)


class HashChart(Chart):
    """A chart that a hash layer scored. It keeps h, for its nodes' function tags."""

    def __init__(
        self, layer: HashLayer, h: Tensor, lengths: Sequence[int], spans: Tensor | None
    ) -> None:
        self.pairs = layer.score_pairs(h, lengths)
        super().__init__(lengths, pairs=self.pairs, spans=spans, order=layer.order)
        self.function_head, self._words = layer.function_head, (h, lengths)
        self.calibration = layer.calibration

    def function_scores(self, nodes: Nodes) -> Tensor:
        """The scores of the layer's ``function_head``: [nodes, names]."""
        assert self.function_head
        return self.function_head(*self._words, nodes)
