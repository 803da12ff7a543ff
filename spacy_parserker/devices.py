"""Copying tensors from the host to a device."""

import numpy as np
import torch
from torch import Tensor


def to_device(values: Tensor | np.ndarray, device: torch.device) -> Tensor:
    """A copy that waits for nothing on CUDA. Elsewhere that could read freed memory."""
    return torch.as_tensor(values).to(device, non_blocking=device.type == "cuda")
