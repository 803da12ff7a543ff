"""Making tensors on the host, and copying them to a device."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def to_device(values: Tensor | np.ndarray, device: torch.device) -> Tensor:
    """A copy that waits for nothing on CUDA. Elsewhere that could read freed memory."""
    return torch.as_tensor(values).to(device, non_blocking=device.type == "cuda")


def lazy_zeros(shape: Sequence[int], dtype: torch.dtype) -> Tensor:
    """NumPy's zeros, which cost nothing until touched: for tables that are mostly padding."""
    return torch.from_numpy(np.zeros(shape, "f8" if dtype == torch.float64 else "f4"))
