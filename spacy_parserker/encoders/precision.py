"""Choosing a precision, and linear maps that run in it."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ..errors import ParserkerError, check_setting
from . import onednn

PRECISIONS = ("fp32", "bf16", "int8", "fastest")
CPU_ROWS = 512  # The most in one product. More are no faster, and cost fresh memory each time.
Linear = Callable[[Tensor], Tensor]


def check_precision(precision: str) -> None:
    check_setting("precision", precision, precision in PRECISIONS, " or ".join(PRECISIONS))


def resolve_precision(precision: str, device: torch.device, is_bert: bool) -> str:
    """The precision that will run: "fastest" becomes another, and one that cannot is refused."""
    has_int8 = precision != "fp32" and is_bert and device.type == "cpu" and onednn.has_int8()
    if precision == "fastest":
        if device.type == "cuda":  # Before compute capability 8, bf16 is only emulated.
            return "bf16" if torch.cuda.get_device_capability(device)[0] >= 8 else "fp32"
        if has_int8 and onednn.has_features("amx_bf16"):
            return "bf16"
        return "int8" if has_int8 else "fp32"
    if precision == "int8" and not has_int8:
        raise ParserkerError(
            "int8 needs an x86 CPU and an encoder of the BERT or RoBERTa kind. "
            "Set precision to fastest, which picks what this machine can run."
        )
    on_cpu = precision == "bf16" and device.type == "cpu"
    if on_cpu and not onednn.has_features("avx512_bf16", "amx_bf16", "bf16"):
        raise ParserkerError(
            "This processor has no bf16 instructions, and would be slower with it. "
            "Set precision to fastest, which picks what this machine can run."
        )
    return precision


def project(layer: nn.Linear, x: Tensor) -> Tensor:
    """``layer(x)``. When parsing on a CPU, a row's result does not depend on its batch."""
    if torch.is_grad_enabled():
        return layer(x)
    multiply = make_linear("fp32", layer.weight.detach(), layer.bias.detach())
    if not x.is_cpu:
        return multiply(x)
    parts = [multiply(onednn.pad_rows(rows))[: len(rows)] for rows in x.split(CPU_ROWS)]
    return parts[0] if len(parts) == 1 else torch.cat(parts)


def make_linear(precision: str, weight: Tensor, bias: Tensor) -> Linear:
    """A linear map for parsing. It takes no gradient."""
    if precision == "int8":
        return onednn.Int8Linear(weight, bias)
    if precision == "bf16":
        weight, bias = weight.bfloat16(), bias.bfloat16()
    if not weight.is_cpu:
        return lambda x: linear(x.to(weight.dtype), weight, bias)
    multiply = onednn.float_linear if onednn.has_floats() else linear
    return lambda x: multiply(x.to(weight.dtype), weight, bias).float()


def make_frozen_linear(precision: str, weight: Tensor) -> Linear:
    """A linear map for training: the gradient passes through it, and its weight stays."""
    if precision != "int8":
        return lambda x: linear(x, weight)
    maps = [onednn.Int8Linear(w.contiguous(), torch.zeros(len(w))) for w in (weight, weight.T)]
    return lambda x: _BothWays.apply(x, *maps)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, forward: Linear, backward: Linear) -> Tensor:
        ctx.transposed = backward
        return forward(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transposed(gradient.contiguous()), None, None
