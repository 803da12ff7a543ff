"""PyTorch's AdamW, run with the settings of a Thinc optimiser.

Thinc's own Adam is several times slower, and clips each tensor's gradient by itself.
"""

from collections.abc import Mapping

import torch
from thinc.api import Optimizer
from torch import Tensor

from ..components.shim import Parameters


class AdamW:
    """The ``Optimiser`` of one module. ``rate_factor`` multiplies the learning rate."""

    def __init__(self, rate_factor: float = 1.0) -> None:
        self.rate_factor = rate_factor
        self._adam: torch.optim.AdamW | None = None

    def step(self, parameters: Parameters, settings: Optimizer) -> None:
        if settings.grad_clip:
            torch.nn.utils.clip_grad_norm_(parameters.values(), settings.grad_clip)
        adam, aliases = self._start(parameters)
        adam.param_groups[0].update(
            lr=self.rate_factor * settings.learn_rate,
            betas=(settings.b1, settings.b2),
            eps=settings.eps,
            weight_decay=settings.L2,
        )
        for name, parameter in parameters.items():
            aliases[name].grad, parameter.grad = parameter.grad, None
        adam.step()
        adam.zero_grad()

    def save_state(self, parameters: Parameters) -> dict[str, Tensor]:
        adam, aliases = self._start(parameters)
        return {
            f"{name}/{key}": x
            for name, alias in aliases.items()
            for key, x in {"weight": alias, **adam.state[alias]}.items()
        }

    def restore_state(self, parameters: Parameters, state: Mapping[str, Tensor]) -> None:
        adam, aliases = self._start(parameters)
        for name, alias in aliases.items():
            own = {key.split("/")[1]: x for key, x in state.items() if key.startswith(f"{name}/")}
            alias.copy_(own.pop("weight"))
            adam.state[alias] = {key: x.to(alias.device).clone() for key, x in own.items()}

    def _start(self, parameters: Parameters) -> tuple[torch.optim.AdamW, dict[str, Tensor]]:
        """The optimiser, and the aliases of the parameters that it updates.

        ``nlp.update`` steps a transformer between its forward and backward passes. Autograd
        refuses that for the parameters themselves, but not for their data.
        """
        if self._adam is None:
            self._adam = torch.optim.AdamW([x.data for x in parameters.values()], fused=True)
        aliases = dict(zip(parameters, self._adam.param_groups[0]["params"], strict=True))
        for name, alias in aliases.items():
            alias.data = parameters[name].data  # Pickling gives each its own memory.
        return self._adam, aliases
