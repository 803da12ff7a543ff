"""The engine for BERT, RoBERTa and their kin. It needs only their weights, and no transformers."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import dropout, embedding, gelu, layer_norm, linear, relu

from ..devices import to_device
from .delta import Delta, layer_of
from .onednn import pad_rows
from .packing import Packing
from .precision import Linear, make_frozen_linear, make_linear

_KINDS = {"bert", "roberta", "xlm-roberta", "camembert"}
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "gelu": lambda x: gelu(x) if x.requires_grad else torch.ops.aten.gelu_(x),
    "gelu_new": partial(gelu, approximate="tanh"),
    "relu": relu,
}
_DEFAULTS = {
    "type_vocab_size": 2,
    "hidden_act": "gelu",
    "layer_norm_eps": 1e-12,
    "hidden_dropout_prob": 0.1,
    "attention_probs_dropout_prob": 0.1,
}
_TABLES = [f"embeddings.{x}_embeddings.weight" for x in ("word", "token_type", "position")]
# A layer's four linear maps. The first is three, with their outputs side by side.
_MAPS = (
    ("attention.self.query", "attention.self.key", "attention.self.value"),
    ("attention.output.dense",),
    ("intermediate.dense",),
    ("output.dense",),
)
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


def is_bert(config: Mapping[str, Any]) -> bool:
    """Whether this engine can run the model of a config."""
    return (
        config.get("model_type") in _KINDS
        and config.get("hidden_act", "gelu") in _ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def weight_shapes(config: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    """The name and the shape of each weight."""
    width, wide = config["hidden_size"], config["intermediate_size"]
    rows = config["vocab_size"], config["type_vocab_size"], config["max_position_embeddings"]
    sizes = (width, width), (width, width), (wide, width), (width, wide), (width,)
    parts: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (width,)}
    for i in range(config["num_hidden_layers"]):
        for names, size in zip((*_MAPS, _NORMS), sizes, strict=True):
            parts |= {f"encoder.layer.{i}.{name}": size for name in names}
    return (
        {name: (count, width) for name, count in zip(_TABLES, rows, strict=True)}
        | {f"{name}.weight": size for name, size in parts.items()}
        | {f"{name}.bias": size[:1] for name, size in parts.items()}
    )


class _Layer(NamedTuple):
    project: Linear
    merge: Linear
    widen: Linear
    narrow: Linear
    first_norm: Linear
    second_norm: Linear


class Bert:
    """An ``Engine``. ``tensors`` are a checkpoint's, and may hold more layers and a head."""

    def __init__(self, config: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
        self.config: dict[str, Any] = _DEFAULTS | dict(config)
        self.width: int = config["hidden_size"]
        self.layers: int = config["num_hidden_layers"]
        # RoBERTa numbers its positions from after its padding id.
        is_roberta = config["model_type"] != "bert"
        self.first_position: int = config.get("pad_token_id", 1) + 1 if is_roberta else 0
        self.weights = _choose_weights(tensors, weight_shapes(self.config))
        self._prepared: dict[tuple[str, int], _Layer] = {}  # By precision and layer.
        self._frozen_maps: dict[tuple[str, str], Linear] = {}  # By precision and name.

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_prepared": {}, "_frozen_maps": {}}

    @property
    def piece_vectors(self) -> Tensor:
        return self.weights[_TABLES[0]]

    @torch.no_grad()
    def run(
        self, windows: Sequence[np.ndarray], delta: Delta, precision: str, layers: int | None = None
    ) -> Tensor:
        """The output of the last layer, or of the first ``layers``."""
        packing = self._pack(windows)
        x = self._embed(windows, packing, delta, training=False)
        pieces, x = len(x), pad_rows(x) if x.is_cpu else x
        for i in range(self.layers if layers is None else layers):
            x = self._run_layer(self._prepare_layer(i, delta, precision), x, packing, False)
        return x[:pieces]

    @torch.no_grad()
    def read_attention(
        self, windows: Sequence[np.ndarray], delta: Delta, precision: str
    ) -> list[Tensor]:
        """For each window, the attention of every layer's heads: [heads, from piece, to piece]."""
        packing, heads = self._pack(windows), self.config["num_attention_heads"]
        x, projections = self._embed(windows, packing, delta, training=False), []
        for i in range(self.layers):
            layer = self._prepare_layer(i, delta, precision)
            projections.append(layer.project(x))
            x = self._run_layer(
                layer._replace(project=lambda _: projections[-1]), x, packing, False
            )
        maps = []
        for rows in torch.stack(projections).split([*map(len, windows)], dim=1):
            queries, keys, _ = rows.unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
            maps.append((queries @ keys.mT / keys.shape[3] ** 0.5).softmax(3).flatten(0, 1))
        return maps

    def run_training(
        self,
        windows: Sequence[np.ndarray],
        delta: Delta,
        precision: str,
        frozen_layers: int,
        frozen_output: Tensor | None = None,
    ) -> Tensor:
        """The last layer's output. Given ``frozen_output``, the frozen layers are not run."""
        packing, x = self._pack(windows), frozen_output
        if not frozen_layers:
            x = self._embed(windows, packing, delta, training=True)
        elif x is None:
            x = self.run(windows, delta, precision, frozen_layers)
        with torch.autocast(x.device.type, torch.bfloat16, enabled=precision == "bf16"):
            for i in range(frozen_layers, self.layers):
                x = self._run_layer(self._make_layer(i, delta, precision, True), x, packing, True)
        return x.float()

    def forget_layers(self, first: int) -> None:
        self._prepared = {key: layer for key, layer in self._prepared.items() if key[1] < first}

    def stored_tensors(self) -> dict[str, Tensor]:
        return self.weights

    def to(self, device: torch.device) -> None:
        self.weights = {name: weight.to(device) for name, weight in self.weights.items()}
        self._prepared, self._frozen_maps = {}, {}

    def _pack(self, windows: Sequence[np.ndarray]) -> Packing:
        return Packing([*map(len, windows)], self.weights[_TABLES[0]].device)

    def _embed(
        self, windows: Sequence[np.ndarray], packing: Packing, delta: Delta, training: bool
    ) -> Tensor:
        ids = to_device(np.concatenate(windows), packing.positions.device)
        indices = ids, torch.zeros_like(ids), packing.positions + self.first_position
        x = torch.zeros((), device=ids.device)
        for name, rows in zip(_TABLES, indices, strict=True):
            x = x + embedding(rows, self.weights[name])
            if (change := delta.tensors.get(f"{name}:whole")) is not None:
                changes = embedding(rows, change)
                x = x + (changes if training else changes.half().float())
        x = self._make_norm("embeddings.LayerNorm", delta, training)(x)
        return dropout(x, self.config["hidden_dropout_prob"], training)

    def _run_layer(self, layer: _Layer, x: Tensor, packing: Packing, training: bool) -> Tensor:
        config = self.config
        drop = partial(dropout, p=config["hidden_dropout_prob"], training=training)
        attention_dropout = training * config["attention_probs_dropout_prob"]
        mixed = packing.attend(layer.project(x), config["num_attention_heads"], attention_dropout)
        x = layer.first_norm(_add(drop(layer.merge(mixed)), x))
        wide = _ACTIVATIONS[config["hidden_act"]](layer.widen(x))
        return layer.second_norm(_add(drop(layer.narrow(wide)), x))

    def _prepare_layer(self, i: int, delta: Delta, precision: str) -> _Layer:
        if (precision, i) not in self._prepared:
            self._prepared[precision, i] = self._make_layer(i, delta, precision, False)
        return self._prepared[precision, i]

    def _make_layer(self, i: int, delta: Delta, precision: str, training: bool) -> _Layer:
        at = f"encoder.layer.{i}."
        maps = (self._make_map([at + x for x in xs], delta, precision, training) for xs in _MAPS)
        return _Layer(*maps, *(self._make_norm(at + name, delta, training) for name in _NORMS))

    def _make_map(self, names: list[str], delta: Delta, precision: str, training: bool) -> Linear:
        def merged(kind: str) -> Tensor:
            keys = (f"{name}.{kind}" for name in names)
            return _stack([delta.merge(key, self.weights[key], training) for key in keys])

        bias = merged("bias")
        if not training:
            return make_linear(precision, merged("weight"), bias)
        updates = [pair for name in names if (pair := delta.low_rank(f"{name}.weight"))]
        if len(updates) < len(names):
            return partial(linear, weight=merged("weight"), bias=bias)
        # x (W + up down)' = x W' + (x down') up', so W itself needs no gradient.
        if (precision, names[0]) not in self._frozen_maps:
            weight = _stack([self.weights[f"{name}.weight"] for name in names])
            self._frozen_maps[precision, names[0]] = make_frozen_linear(precision, weight)
        frozen, (ups, downs) = self._frozen_maps[precision, names[0]], zip(*updates, strict=True)
        up, down = torch.block_diag(*ups), torch.cat(downs)
        return lambda x: frozen(x) + linear(linear(x, down), up, bias)

    def _make_norm(self, name: str, delta: Delta, training: bool) -> Linear:
        keys = f"{name}.weight", f"{name}.bias"
        weight, bias = (delta.merge(key, self.weights[key], training) for key in keys)
        return lambda x: layer_norm(x, (self.width,), weight, bias, self.config["layer_norm_eps"])


def _add(output: Tensor, residual: Tensor) -> Tensor:
    """The sum, written over ``output`` where no gradient or precision is lost by that."""
    is_free = not output.requires_grad and output.dtype == residual.dtype
    return output.add_(residual) if is_free else output + residual


def _stack(tensors: list[Tensor]) -> Tensor:
    """``torch.cat``, with no copy of a lone tensor: its file may stay mapped in memory."""
    return tensors[0] if len(tensors) == 1 else torch.cat(tensors)


def _choose_weights(tensors: Mapping[str, Tensor], names: Collection[str]) -> dict[str, Tensor]:
    """A checkpoint's weights that have these names. Old checkpoints spell some otherwise."""
    renamed = {
        re.sub(r"^(ro)?berta?\.", "", name)
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): x
        for name, x in tensors.items()
    }
    if missing := [name for name in names if name not in renamed]:
        raise ValueError(f"it has no weights for {min(missing, key=layer_of)}")
    return {name: renamed[name].detach().float() for name in names}
