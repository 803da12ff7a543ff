"""Parse, read, predict (Shen et al. 2018): a language model whose by-product is a parser."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh, pad

from ..analysis.distances import from_distances
from ..trees.tree import Bounds

DECODERS = ("unbiased", "original")
LAYERS, SLOTS, LOOK_BACK, SHARPNESS = 2, 15, 5, 10.0


class PRPN(nn.Module):
    """The three networks. ``words`` is [batch, steps]; among slots, the first is the nearest."""

    def __init__(self, vocabulary: int, embedding: int, hidden: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(vocabulary, embedding)
        self.bias = nn.Parameter(torch.zeros(vocabulary))
        self.convolve = nn.Linear(LOOK_BACK * embedding, hidden)
        self.distance, self.next_distance = nn.Linear(hidden, 1), nn.Linear(hidden, 1)
        widths = [embedding] + [hidden] * (LAYERS - 1)
        self.readers = nn.ModuleList(_Reader(width, hidden) for width in widths)
        self.key, self.mix = nn.Linear(hidden, hidden), nn.Linear(2 * hidden, embedding)
        nn.init.normal_(self.embed.weight, std=0.1)
        for layer in self.distance, self.next_distance:
            nn.init.ones_(layer.bias)  # A distance that starts at 0 gets no gradient.

    def distances(self, words: Tensor) -> Tensor:
        """The parsing network. [batch, steps]: the distance before each word."""
        windows = _slots(self.embed(words), LOOK_BACK).flatten(2)
        return self.distance(self.convolve(windows).relu()).relu()[..., 0]

    def forward(self, words: Tensor, wanted: Tensor) -> Tensor:
        """The scores of the word after each ``wanted`` step: [wanted steps, vocabulary]."""
        distances = self.distances(words)
        recent = _slots(distances[..., None], SLOTS + 1)[..., 0]
        states, read_gates = self.embed(words), soft_gates(distances, recent[..., 1:])
        for reader in self.readers:
            states = reader(states, read_gates)

        # The predicting network must guess the next distance, as it has not seen that word.
        real = _slots(torch.ones_like(distances)[..., None], SLOTS)[..., 0][wanted]
        memory, state = _slots(states, SLOTS)[wanted], states[wanted]
        gates = soft_gates(self.next_distance(state).relu()[:, 0], recent[wanted][:, :-1]) * real
        summary = _attend(self.key(state), memory, gates)[:, None] @ memory
        mixed = self.mix(torch.cat([summary[:, 0], state], 1)).tanh()
        return mixed @ self.embed.weight.T + self.bias


class _Reader(nn.Module):
    """An LSTM that goes on from a summary of its earlier states, in place of its last one."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.hidden = hidden
        self.from_input = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 5 * hidden))
        self.from_summary = nn.Linear(hidden, 4 * hidden, bias=False)
        self.from_last = nn.Linear(hidden, hidden, bias=False)

    def forward(self, inputs: Tensor, gates: Tensor) -> Tensor:
        h, outputs = inputs.new_zeros(len(inputs), self.hidden), []
        hs = cs = h[:, None]
        for x, gate in zip(self.from_input(inputs).unbind(1), gates.unbind(1), strict=True):
            key, x = x.split([self.hidden, 4 * self.hidden], 1)
            weights = _attend(key + self.from_last(h), hs, gate[:, : hs.shape[1]])[..., None]
            write, keep, show, new = (x + self.from_summary((weights * hs).sum(1))).chunk(4, 1)
            c = keep.sigmoid() * (weights * cs).sum(1) + write.sigmoid() * new.tanh()
            h = show.sigmoid() * c.tanh()
            hs = torch.cat([h[:, None], hs[:, : SLOTS - 1]], 1)
            cs = torch.cat([c[:, None], cs[:, : SLOTS - 1]], 1)
            outputs.append(h)
        return torch.stack(outputs, 1)


def soft_gates(distance: Tensor, earlier: Tensor, sharpness: float = SHARPNESS) -> Tensor:
    """The chance that a word's constituent reaches back to each earlier word.

    That takes a larger distance before the word than before any word in between.
    distance: [...]. earlier: [..., slots], the distances before the earlier words.
    """
    alpha = (hardtanh((distance[..., None] - earlier) * sharpness) + 1) / 2
    return pad(alpha[..., :-1], (1, 0), value=1.0).cumprod(-1)


def decode(distances: Sequence[float], decoder: str) -> list[Bounds]:
    """A tree from the distance before each word.

    The original decoder makes the word after each split a left child, which favours right
    branching (Dyer et al. 2019).
    """
    if decoder == "unbiased":
        return from_distances([*distances, 0.0], binary=True)
    nodes, waiting = [], [(0, len(distances))]
    while waiting:
        start, end = waiting.pop()
        if start < end:
            t = max(range(start, end), key=distances.__getitem__)
            nodes += [(start, end), (t, end), (t, t + 1)]
            waiting += [(start, t), (t + 1, end)]
    return sorted(set(nodes), key=lambda node: (node[0], -node[1]))


def _attend(key: Tensor, memory: Tensor, gates: Tensor) -> Tensor:
    """Attention, multiplied by the gates and made to sum to 1 again: [batch, slots]."""
    weights = ((memory * key[:, None]).sum(2) / math.sqrt(key.shape[1])).softmax(1) * gates
    return weights / (weights.sum(1, keepdim=True) + 1e-9)


def _slots(values: Tensor, count: int) -> Tensor:
    """Each step's value, then those before it, or zeros: [batch, steps, count, width]."""
    return pad(values, (0, 0, count - 1, 0)).unfold(1, count, 1).flip(3).transpose(2, 3)
