"""What tuning has added to an encoder's weights."""

import zlib
from collections.abc import Mapping

import torch
from torch import Tensor

from .fingerprints import fingerprint_tensors


def layer_of(name: str) -> int:
    """The number of the layer that a weight's name puts it in. The embeddings are in -1."""
    return next((int(part) for part in name.split(".") if part.isdigit()), -1)


class Delta:
    """Changes to named weights. Weight W becomes W + whole + up @ down (Hu et al. 2022).

    tensors: each under its weight's name and its role, as in "encoder.layer.7...bias:whole".

    They train in single precision, and are stored in half. Parsing rounds them to half too,
    so that a model gives the same trees before and after it is saved.
    """

    def __init__(self, tensors: Mapping[str, Tensor] | None = None) -> None:
        self.tensors = {name: x.float() for name, x in (tensors or {}).items()}

    def make_trainable(
        self, weights: Mapping[str, Tensor], frozen_layers: int, rank: int | None
    ) -> None:
        """Let the layers above the first ``frozen_layers`` train, whole or at a low rank.

        With no frozen layers and no rank, the embeddings train too.
        """
        first = -1 if frozen_layers == 0 and rank is None else frozen_layers
        for name, weight in weights.items():
            if layer_of(name) >= first:
                for role, start in _starting_values(name, weight, rank).items():
                    self.tensors.setdefault(f"{name}:{role}", start).requires_grad_()

    def to_half(self) -> dict[str, Tensor]:
        """The tensors as they are stored. Those that change nothing are left out."""
        half = {name: x.detach().half() for name, x in self.tensors.items()}
        return {name: x for name, x in half.items() if half[name.replace(":down", ":up")].any()}

    def fingerprint(self, under_layer: int | None = None) -> str | None:
        """A hash of all the changes, or of those under a layer. None if there are none."""
        chosen = {
            name: x
            for name, x in self.tensors.items()
            if under_layer is None or layer_of(name) < under_layer
        }
        half = Delta(chosen).to_half()
        return fingerprint_tensors(half) if half else None

    def merge(self, name: str, weight: Tensor, training: bool = False) -> Tensor:
        """The tuned weight. In training it is not rounded, and has a gradient."""
        whole, up, down = (self.tensors.get(f"{name}:{x}") for x in ("whole", "up", "down"))

        def read(x: Tensor) -> Tensor:
            return x if training else x.detach().half().float()

        if whole is not None:
            weight = weight + read(whole)
        return weight if up is None or down is None else torch.addmm(weight, read(up), read(down))

    def low_rank(self, name: str) -> tuple[Tensor, Tensor] | None:
        """A weight's ``up`` and ``down``, if those are its only change."""
        if f"{name}:up" not in self.tensors or f"{name}:whole" in self.tensors:
            return None
        return self.tensors[f"{name}:up"], self.tensors[f"{name}:down"]

    def to(self, device: torch.device) -> None:
        for name, x in self.tensors.items():
            self.tensors[name] = x.detach().to(device).requires_grad_(x.requires_grad)


def _starting_values(name: str, weight: Tensor, rank: int | None) -> dict[str, Tensor]:
    """Values that change nothing yet. Biases and norms are small, so they always train whole."""
    if rank is None or weight.dim() != 2:
        return {"whole": torch.zeros_like(weight)}
    outputs, inputs = weight.shape
    generator = torch.Generator().manual_seed(zlib.crc32(name.encode()))
    down = torch.randn(rank, inputs, generator=generator) / inputs**0.5
    return {"up": weight.new_zeros(outputs, rank), "down": down.to(weight.device)}
