"""What an encoder asks of the engine that runs its network."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from .delta import Delta


class Engine(Protocol):
    """A network with its base weights. Its input is windows of piece ids, sorted by length.

    Its output is [pieces, width], with the windows end to end.
    """

    config: dict[str, Any]  # As in a Hugging Face config.json.
    weights: dict[str, Tensor]  # Under the names that transformers gives them.
    width: int
    layers: int
    first_position: int  # The row of the table of positions that a window starts at.

    @property
    def piece_vectors(self) -> Tensor:
        """The base's input embeddings: [pieces, their width]."""

    def run(self, windows: Sequence[np.ndarray], delta: Delta, precision: str) -> Tensor:
        """The last layer's output, for parsing."""

    def run_training(
        self, windows: Sequence[np.ndarray], delta: Delta, precision: str, frozen_layers: int
    ) -> Tensor:
        """The last layer's output with dropout, and with a gradient for the delta."""

    def forget_layers(self, first: int) -> None:
        """Drop whatever was prepared for the layers from ``first`` up, as their delta changed."""

    def stored_tensors(self) -> dict[str, Tensor]:
        """The weights, and anything else that the network needs in order to load."""

    def to(self, device: torch.device) -> None: ...
