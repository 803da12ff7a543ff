"""A small trainable network between a frozen encoder and the hash layer."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, pad

from ..devices import to_device
from ..encoders.precision import project


class Context(nn.Module):
    """Residual layers, each of which reads a word together with its two neighbours."""

    def __init__(self, width: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, hidden)
        self.norms = nn.ModuleList(nn.LayerNorm(hidden) for _ in range(layers + 1))
        self.reads = nn.ModuleList(nn.Linear(3 * hidden, hidden) for _ in range(layers))
        self.writes = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(layers))

    def forward(self, vectors: Tensor, lengths: Sequence[int], drop: float = 0.0) -> Tensor:
        """From [words, width], sentence after sentence, to [words, hidden]."""
        joined = torch.ones(len(vectors), 1)  # Whether the next word is in the same sentence.
        joined[torch.tensor(lengths).cumsum(0) - 1] = 0
        joined = to_device(joined, vectors.device)
        x = project(self.narrow, vectors)
        read: Any
        write: Any
        for norm, read, write in zip(self.norms, self.reads, self.writes, strict=False):
            h = norm(x)
            before, after = pad(h * joined, (0, 0, 1, -1)), pad(h, (0, 0, -1, 1)) * joined
            h = gelu(project(read, torch.cat([before, h, after], 1)))
            x = x + project(write, dropout(h, drop))
        return self.norms[-1](x)
