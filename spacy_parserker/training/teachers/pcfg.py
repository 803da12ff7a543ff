"""A small neural PCFG whose rules choose their two children independently (Liu et al. 2023)."""

import torch
from torch import Tensor, nn


class Grammar(nn.Module):
    """A grammar. A phrase symbol rewrites as two symbols, and a word symbol as a terminal."""

    def __init__(self, phrases: int, words: int, classes: int, width: int = 128) -> None:
        super().__init__()
        self.phrases = phrases
        self.symbols = nn.Parameter(torch.randn(phrases + words, width))
        self.root = nn.Parameter(torch.zeros(phrases))
        self.sides = nn.ModuleList(_Choice(width, phrases + words) for _ in range(2))
        self.emit = _Choice(width, classes)

    def rules(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Probabilities: root [phrases], left and right [phrases, symbols], [words, classes]."""
        parents, words = self.symbols[: self.phrases], self.symbols[self.phrases :]
        left, right = (side(parents) for side in self.sides)
        return self.root.softmax(0), left, right, self.emit(words)

    def forward(self, terminals: Tensor, spans: Tensor) -> Tensor:
        """The log of the sum over trees of p(tree, sentence) * exp(its span scores): [batch].

        terminals: [batch, n], with n at least 2.
        spans: [batch, n + 1, n + 1]. The gradient by them is the span marginals.
        """
        root, left, right, emit = self.rules()
        sides = torch.cat([left, right]).T
        inside = emit.T[terminals]
        # Each width is scaled to stay in range. ``scales`` holds the logs of the factors.
        scale = inside.detach().sum(2).log()
        children = (inside / scale.exp()[..., None]) @ sides[self.phrases :]
        lefts, rights = children[None].chunk(2, dim=3)
        left_scales = right_scales = scale[None]
        for width in range(2, terminals.shape[1] + 1):
            # Entry [m, b, l] is the child of span l..l + width when the left one has m + 1 words.
            lefts, left_scales = lefts[:, :, :-1], left_scales[:, :, :-1]
            rights, right_scales = rights[:, :, 1:], right_scales[:, :, 1:]
            scales = left_scales + right_scales
            top = scales.amax(0)
            # inside(l, r, A) = sum_m left(l, m, A) * right(m, r, A)
            inside = (lefts * rights * (scales - top).exp()[..., None]).sum(0)
            total, own = inside.detach().sum(2), spans.diagonal(width, 1, 2)
            inside = inside * ((own - own.detach()).exp() / total)[..., None]
            scale = top + total.log() + own.detach()
            new_left, new_right = (inside @ sides[: self.phrases])[None].chunk(2, dim=3)
            lefts, left_scales = torch.cat([lefts, new_left]), torch.cat([left_scales, scale[None]])
            rights = torch.cat([new_right, rights])
            right_scales = torch.cat([scale[None], right_scales])
        return (inside[:, 0] @ root).log() + scale[:, 0]


class _Choice(nn.Module):
    """A distribution for each symbol. Sharing a network eases the search (Kim et al. 2019)."""

    def __init__(self, width: int, choices: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width))
        self.output = nn.Linear(width, choices)

    def forward(self, symbols: Tensor) -> Tensor:
        # The floor keeps single precision from rounding a whole span's weight to 0.
        return self.output(symbols + self.hidden(symbols).relu()).softmax(1) + 1e-9
