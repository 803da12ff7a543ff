"""Attention over windows that lie end to end, with no padding between them."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from ..devices import to_device


class Packing:
    """The layout of one batch.

    On a CPU, windows attend in groups of one length. No work goes on padding, and a window's
    output does not depend on its batch. Other devices do better with a single padded call.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self._groups = [(len(list(group)), n) for n, group in groupby(lengths)]
        self.is_padded = device.type != "cpu"
        self._real = to_device(np.arange(max(lengths)) < np.array(lengths)[:, None], device)
        rows = np.concatenate([np.arange(n) + i * max(lengths) for i, n in enumerate(lengths)])
        self._rows = to_device(rows, device)
        self.positions = self._rows % max(lengths)

    def attend(self, projected: Tensor, heads: int, dropout: float = 0.0) -> Tensor:
        """From [pieces, 3 * width], with queries, keys and values in turn, to [pieces, width].

        On a CPU, spare rows may follow the last window.
        """
        if self.is_padded:
            padded = projected.new_zeros(self._real.numel(), projected.shape[1])
            padded = padded.index_copy(0, self._rows, projected)
            mixed = _attend(padded, len(self._real), heads, dropout, self._real[:, None, None])
            return mixed.index_select(0, self._rows)
        sizes = [count * n for count, n in self._groups]
        *parts, spare = projected.split([*sizes, len(projected) - sum(sizes)])
        groups = zip(self._groups, parts, strict=True)
        outputs = [_attend(part, count, heads, dropout) for (count, _), part in groups]
        return torch.cat([*outputs, spare.chunk(3, 1)[0]])


def _attend(
    projected: Tensor, windows: int, heads: int, dropout: float, mask: Tensor | None = None
) -> Tensor:
    q, k, v = projected.view(windows, len(projected) // windows, 3, heads, -1).permute(
        2, 0, 3, 1, 4
    )
    mixed = scaled_dot_product_attention(q, k, v, attn_mask=mask, dropout_p=dropout)
    return mixed.transpose(1, 2).reshape(len(projected), -1)
