"""A BERT or RoBERTa model run on a CPU with no padding.

Sequences lie end to end through the linear layers, and attend in groups of one length.
No work goes on padding, and a sequence's output does not depend on its batch.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .precision import has_onednn, make_linear

_KINDS = {"bert", "roberta", "xlm-roberta", "camembert"}


def can_pack(model: Any) -> bool:
    return model.config.model_type in _KINDS and model.device.type == "cpu" and has_onednn()


def first_position(model: Any) -> int:
    """RoBERTa numbers its positions from after its padding id."""
    padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else padding + 1


class PackedModel:
    def __init__(self, model: Any, precision: str) -> None:
        self.embeddings = model.embeddings
        self.first_position = first_position(model)
        heads = model.config.num_attention_heads
        self.layers = [_Layer(layer, heads, precision) for layer in model.encoder.layer]

    def __call__(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """ids: [pieces], sequences end to end, best sorted by length. Gives [pieces, width]."""
        positions = torch.cat([torch.arange(n) for n in lengths]) + self.first_position
        x = self.embeddings(
            input_ids=ids[None], position_ids=positions[None], token_type_ids=0 * ids[None]
        )[0]
        groups = [(len(list(group)), n) for n, group in groupby(lengths)]
        for layer in self.layers:
            x = layer(x, groups)
        return x


class _Layer:
    def __init__(self, layer: Any, heads: int, precision: str) -> None:
        attention = layer.attention.self
        self.heads = heads
        self.project = make_linear(precision, attention.query, attention.key, attention.value)
        self.merge = make_linear(precision, layer.attention.output.dense)
        self.widen = make_linear(precision, layer.intermediate.dense)
        self.narrow = make_linear(precision, layer.output.dense)
        self.activation = layer.intermediate.intermediate_act_fn
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def __call__(self, x: Tensor, groups: list[tuple[int, int]]) -> Tensor:
        x = self.norms[0](self.merge(self._attend(x, groups)).add_(x))
        return self.norms[1](self.narrow(self.activation(self.widen(x))).add_(x))

    def _attend(self, x: Tensor, groups: list[tuple[int, int]]) -> Tensor:
        parts = self.project(x).split([count * n for count, n in groups])
        outputs = []
        for (count, n), part in zip(groups, parts, strict=True):
            q, k, v = part.view(count, n, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            mixed = scaled_dot_product_attention(q, k, v)
            outputs.append(mixed.transpose(1, 2).reshape(count * n, -1))
        return torch.cat(outputs)
