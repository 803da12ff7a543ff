"""Torch modules inside Thinc models."""

from collections.abc import Mapping
from typing import Any

import torch
from thinc.api import Optimizer, Shim, get_torch_default_device
from torch import Tensor


class ModuleShim(Shim):
    """Holds a module once there is one, and updates it. Its owner saves and loads it.

    Thinc's own ``PyTorchShim`` turns dropout back on after predicting, which other
    threads then see, and its optimiser is slower and clips each tensor by itself. So
    this runs torch's AdamW, with the settings of the Thinc optimiser that it is given.
    """

    def __init__(self) -> None:
        super().__init__(None)
        # Thinc's default device is a thread's own, and a module may load in another.
        self.device = get_torch_default_device()
        self._adam: torch.optim.AdamW | None = None

    @property
    def module(self) -> Any:
        return self._model

    @module.setter
    def module(self, module: Any) -> None:
        self._model, self._adam = module.to(self.device), None

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = self._trainable()
        if all(parameter.grad is None for parameter in parameters.values()):
            return
        if optimizer.grad_clip:
            torch.nn.utils.clip_grad_norm_(parameters.values(), optimizer.grad_clip)
        adam = self._get_adam()
        group = adam.param_groups[0]
        group.update(lr=optimizer.learn_rate, betas=(optimizer.b1, optimizer.b2))
        group.update(eps=optimizer.eps, weight_decay=optimizer.L2)
        for alias, parameter in zip(group["params"], parameters.values(), strict=True):
            alias.grad, parameter.grad = parameter.grad, None
        adam.step()
        adam.zero_grad()
        self.updated()

    def updated(self) -> None:
        """Called after each change to the weights."""

    def training_state(self) -> dict[str, Tensor]:
        """All that training changes: the weights that train, and Adam's moments."""
        state = {}
        for name, parameter in self._trainable().items():
            state[f"{name}/weight"] = parameter.data
        for name, alias in self._aliases().items():
            state |= {f"{name}/{key}": x for key, x in self._get_adam().state[alias].items()}
        return state

    def restore_training_state(self, state: Mapping[str, Tensor]) -> None:
        for name, alias in self._aliases().items():
            own = {key.split("/")[1]: x for key, x in state.items() if key.startswith(f"{name}/")}
            alias.copy_(own.pop("weight"))
            self._get_adam().state[alias] = {
                key: x.to(alias.device).clone() for key, x in own.items()
            }
        if state:
            self.updated()

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self.module is not None:
            self.module = self.module

    def to_bytes(self) -> bytes:
        return b""

    def from_bytes(self, data: bytes) -> "ModuleShim":
        return self

    def _trainable(self) -> dict[str, Tensor]:
        named = () if self.module is None else self.module.named_parameters()
        return {name: parameter for name, parameter in named if parameter.requires_grad}

    def _aliases(self) -> dict[str, Tensor]:
        names = list(self._trainable())
        aliases = self._get_adam().param_groups[0]["params"] if names else []
        return dict(zip(names, aliases, strict=True))

    def _get_adam(self) -> torch.optim.AdamW:
        # ``nlp.update`` steps a transformer between its forward and backward passes.
        # Autograd refuses that for the parameters themselves, but not for their data.
        if self._adam is None:
            aliases = [parameter.data for parameter in self._trainable().values()]
            self._adam = torch.optim.AdamW(aliases, fused=True)
        return self._adam
