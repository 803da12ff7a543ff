"""Torch modules inside Thinc models."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Protocol

import torch
from thinc.api import Optimizer, Shim, get_torch_default_device
from torch import Tensor

Parameters = Mapping[str, Tensor]


class Optimiser(Protocol):
    """What updates a module's parameters, and remembers their moments."""

    def step(self, parameters: Parameters, settings: Optimizer) -> None: ...

    def save_state(self, parameters: Parameters) -> dict[str, Tensor]: ...

    def restore_state(self, parameters: Parameters, state: Mapping[str, Tensor]) -> None: ...


class ModuleShim(Shim):
    """Holds a module once there is one, and updates it. Its owner saves and loads it.

    Thinc's own ``PyTorchShim`` turns dropout back on after predicting, which other threads see.
    """

    def __init__(self, make_optimiser: Callable[[], Optimiser]) -> None:
        super().__init__(None)
        # Thinc's default device is a thread's own, and a module may load in another.
        self.device = get_torch_default_device()
        self._make_optimiser = make_optimiser

    @property
    def module(self) -> Any:
        return self._model

    @module.setter
    def module(self, module: Any) -> None:
        self._model = module.to(self.device)
        self.__dict__.pop("_optimiser", None)

    @cached_property
    def _optimiser(self) -> Optimiser:
        return self._make_optimiser()

    def trainable_parameters(self) -> Parameters:
        named = () if self.module is None else self.module.named_parameters()
        return {name: parameter for name, parameter in named if parameter.requires_grad}

    def note_update(self) -> None:
        """Called after each change to the parameters."""

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = self.trainable_parameters()
        if any(parameter.grad is not None for parameter in parameters.values()):
            self._optimiser.step(parameters, optimizer)
            self.note_update()

    def training_state(self) -> dict[str, Tensor]:
        """All that training changes: the parameters that train, and their moments."""
        parameters = self.trainable_parameters()
        return self._optimiser.save_state(parameters) if parameters else {}

    def restore_training_state(self, state: Mapping[str, Tensor]) -> None:
        if parameters := self.trainable_parameters():
            self._optimiser.restore_state(parameters, state)
            self.note_update()

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self.module is not None:
            self.module = self.module

    def to_bytes(self) -> bytes:
        return b""

    def from_bytes(self, data: bytes) -> "ModuleShim":
        return self
