"""Linear layers for the CPU in three precisions, on the oneDNN library inside PyTorch.

Each gives a row the same result whatever other rows come with it, which PyTorch's
default matrix product does not.
"""

import platform
from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..errors import ParserkerError, check_setting

PRECISIONS = ("fp32", "bf16", "int8", "fastest")
Linear = Callable[[Tensor], Tensor]


def check_precision(precision: str) -> None:
    check_setting("precision", precision, precision in PRECISIONS, " or ".join(PRECISIONS))


def choose_precision(precision: str, device: torch.device, packed: bool) -> str:
    """Settle "fastest", and refuse what cannot run. ``packed``: the CPU's fast path is open."""
    if precision == "fastest":
        if device.type == "cuda":
            return "bf16"
        return "bf16" if packed and _has("amx_bf16") else "int8" if packed else "fp32"
    if precision == "int8" and not packed:
        raise ParserkerError(
            "int8 needs an x86 CPU and an encoder of the BERT or RoBERTa kind. "
            "Set precision to fastest, which picks what this machine can run."
        )
    if precision == "bf16" and device.type == "cpu" and not _has("avx512_bf16", "amx_bf16", "bf16"):
        raise ParserkerError(
            "This processor has no bf16 instructions, and would be slower with it. "
            "Set precision to fastest, which picks what this machine can run."
        )
    return precision


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")


def project(layer: nn.Linear, x: Tensor) -> Tensor:
    """``layer(x)``, and when parsing on a CPU the same for a row in any batch."""
    steady = x.is_cpu and not torch.is_grad_enabled() and has_onednn()
    return make_linear("fp32", layer)(x) if steady else layer(x)


def make_linear(precision: str, *layers: nn.Linear) -> Linear:
    """Several layers become one, with their outputs side by side."""
    weight, bias = layers[0].weight.detach(), torch.cat([layer.bias.detach() for layer in layers])
    if len(layers) > 1:
        weight = torch.cat([layer.weight.detach() for layer in layers])
    if precision == "int8":
        return _Int8Linear(weight, bias)
    if precision == "bf16":
        weight, bias = weight.bfloat16(), bias.bfloat16()
    multiply = torch.ops.mkldnn._linear_pointwise
    return lambda x: multiply(x.to(weight.dtype), weight, bias, "none", [], "").float()


class _Int8Linear:
    """Weights have a scale for each output, and inputs a scale and an offset for each row."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        # Without VNNI, two products are summed in 16 bits, and full weights would overflow.
        top = 127 if _has("avx512_vnni", "avx_vnni") else 63
        self.scales = weight.abs().amax(1).clamp(min=1e-12) / top
        whole = (weight / self.scales[:, None]).round()
        self.weight = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.sums, self.bias = whole.sum(1) * self.scales, bias

    def __call__(self, x: Tensor) -> Tensor:
        # x = low + step * q, so x W + b = step * (q W) + low * sum(W) + b
        low = x.amin(1, keepdim=True)
        step = (x.amax(1, keepdim=True) - low).clamp_(min=1e-12) / 255
        q = torch.addcmul(0.5 - low / step, x, 1 / step).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            q, 1.0, 0, self.weight, self.scales, self.zeros, None, 1.0, 0, torch.float32,
            "none", [], "",
        )  # fmt: skip
        return torch.addcmul(self.bias, y, step, out=y).addcmul_(low, self.sums)


def _has(*features: str) -> bool:
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)
