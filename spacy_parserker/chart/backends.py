"""What a back end must provide, and the choice of one.

The compiled back ends share a backward pass that is derived by hand.
Let p(m | l, r) be the split distribution of the inside pass and M the span
marginals. The loss hands back two gradients: ``value``, by M, and D, by the inside
scores. The gradient u by each node's weight then takes two passes:

    bottom-up   A(l, r) = value(l, r) + sum_m p(m | l, r) * (A(l, m) + A(m, r))
    top-down    u(l, m, r) = p(m | l, r) * (D(l, r) + M(l, r) * gain)
                    where gain = value(l, r) + A(l, m) + A(m, r) - A(l, r)
                D(l, m) += u,  D(m, r) += u

D ends as the gradient by the span weights. Each bit passes u * sigmoid(score) / area
to the three totals that its score was made of.
"""

import warnings
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Protocol, cast

import torch
from torch import Tensor

from ..errors import ParserkerWarning, check_setting, first_line

BACKENDS = {"reference": ".reference", "numba": ".cpu", "triton": ".gpu"}


class Backend(Protocol):
    """A module that fills charts. Its functions take:

    pairs: [batch, n, n, bits]. There may be no bits.
    totals: [batch, n + 1, n + 1, bits].
    spans: [batch, n + 1, n + 1], the weight of each span, leaves included.
    lengths: [batch], words in each sentence, on the same device.
    """

    def sum_inside_spans(self, pairs: Tensor, lengths: Tensor) -> Tensor:
        """totals(l, r) = sum of pairs(i, j) over l <= i < j < r; differentiable.

        The pairs that a split separates then sum to totals(l, r) - totals(l, m) -
        totals(m, r). Unlike a prefix sum from the corner, no entry holds anything from
        outside its span, so single precision is enough to store it at any length.
        """

    def sum_trees(self, totals: Tensor, spans: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Inside scores and span marginals, shaped as ``spans``, both differentiable."""

    def best_trees(self, totals: Tensor, spans: Tensor, lengths: Tensor, count: int) -> Tensor:
        """The ``count`` nodes of the best trees, as the rows of ``Nodes``: [4, count]."""


def choose_backend(name: str, device: torch.device) -> Backend:
    """Import a back end. Numba and Triton are slow to import, so only on demand."""
    if name == "auto":
        if device.type == "cpu" and find_spec("numba"):
            name = "numba"
        elif device.type == "cuda" and _triton_works(device):
            name = "triton"
        else:
            name = "reference"
    check_setting("backend", name, name in BACKENDS, f"auto, {', '.join(BACKENDS)}")
    return cast(Backend, import_module(BACKENDS[name], __package__))


@cache
def _triton_works(device: torch.device) -> bool:
    """Whether Triton can build its launcher, which takes a C compiler and Python's headers."""
    if not find_spec("triton"):
        return False
    try:
        backend = cast(Backend, import_module(BACKENDS["triton"], __package__))
        spans, lengths = torch.zeros(1, 3, 3, device=device), torch.full((1,), 2, device=device)
        backend.best_trees(spans[..., None][..., :0], spans, lengths, 3)
    except Exception as error:  # The compiler's own failures have many types.
        warnings.warn(
            f"Triton cannot run ({first_line(error)}), so the chart uses plain PyTorch, which is "
            "slower. Install gcc and Python's headers.",
            ParserkerWarning,
            stacklevel=2,
        )
        return False
    return True
