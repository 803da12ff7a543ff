"""The one door to PyTorch's private operators, which run oneDNN's matrix products.

Each gives a row the same result whatever other rows come with it, which PyTorch's default
product does not. They are tried once, and where they fail ``precision`` uses public ones.
"""

import platform
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad


def has_features(*features: str) -> bool:
    """Whether the processor has any of these instruction sets."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(feature) for feature in features)


@cache
def has_floats() -> bool:
    """Whether ``float_linear`` works here."""
    return _works(float_linear)


@cache
def has_int8() -> bool:
    """Whether ``Int8Linear`` works here."""
    return _works(lambda x, weight, bias: Int8Linear(weight, bias)(x))


def pad_rows(x: Tensor) -> Tensor:
    """``x`` with rows of zeros added, up to one of a few sizes: at most 7 rows, or an eighth, more.

    oneDNN keeps over half a megabyte of code for each size that it meets. With every size allowed,
    a service's memory would grow by hundreds of megabytes.
    """
    step = 1 << max(len(x).bit_length() - 4, 3)
    return pad(x, (0, 0, 0, -len(x) % step)) if len(x) % step else x


def float_linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


class Int8Linear:
    """A linear map in 8 bits. Each output has a scale, and each input row a scale and an offset."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        # Without VNNI, two products are summed in 16 bits, and full weights would overflow.
        top = 127 if has_features("avx512_vnni", "avx_vnni") else 63
        self.scales = weight.abs().amax(1).clamp(min=1e-12) / top
        whole = (weight / self.scales[:, None]).round()
        self.weight = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.sums, self.bias = whole.sum(1) * self.scales, bias

    def __call__(self, x: Tensor) -> Tensor:
        # x = low + step * q, so x W + b = step * (q W) + low * sum(W) + b
        low = x.amin(1, keepdim=True)
        step = (x.amax(1, keepdim=True) - low).clamp_(min=1e-12) / 255
        q = (x * (1 / step)).add_(0.5 - low / step).to(torch.uint8)
        y = torch.ops.onednn.qlinear_pointwise(
            q, 1.0, 0, self.weight, self.scales, self.zeros, None, 1.0, 0, torch.float32,
            "none", [], "",
        )  # fmt: skip
        return y.mul_(step).add_(self.bias).addcmul_(low, self.sums)


def _works(linear: Callable[[Tensor, Tensor, Tensor], Tensor]) -> bool:
    if not (torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")):
        return False
    x = torch.arange(8.0, device="cpu").view(2, 4)
    try:
        return torch.allclose(linear(x, x, x[:, 0].clone()), x @ x.T + x[:, 0], rtol=0.05)
    except (AttributeError, RuntimeError, TypeError):
        return False
