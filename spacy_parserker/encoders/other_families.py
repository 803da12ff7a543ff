"""Loading models through transformers, and the engine for those outside the BERT family."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    MODEL_MAPPING,
    AutoConfig,
    AutoModel,
    AutoTokenizer,
)
from transformers.utils import logging

from ..devices import to_device
from ..errors import check_setting
from .bert import Bert, is_bert
from .delta import Delta
from .engine import Engine
from .hub import load_cache_first
from .pieces import SPECIAL

_USABLE = "a masked language model, such as one of BERT's kind"
_BY_LAYER = ("layer_types", "attention_window")  # ModernBERT and Longformer list these.


class TransformersEngine:
    """An ``Engine`` over a model of transformers. Its batches are padded."""

    def __init__(self, model: Any) -> None:
        self._model = model.eval().requires_grad_(False)
        self.config: dict[str, Any] = model.config.to_dict()
        self.width: int = model.config.hidden_size
        self.layers: int = model.config.num_hidden_layers
        # Buffers are no weights: library upgrades add and drop them.
        self.weights: dict[str, Tensor] = dict(model.named_parameters())
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        self.first_position = 0 if padding is None else padding + 1
        self._merged: dict[str, Tensor] | None = None

    @property
    def piece_vectors(self) -> Tensor:
        return self._model.get_input_embeddings().weight.detach()

    @torch.no_grad()
    def run(self, windows: Sequence[np.ndarray], delta: Delta, precision: str) -> Tensor:
        if self._merged is None:
            self._merged = self._merge(delta, training=False)
        return self._call(windows, self._merged, precision)

    def run_training(
        self, windows: Sequence[np.ndarray], delta: Delta, precision: str, frozen_layers: int
    ) -> Tensor:
        self._model.train()
        try:
            return self._call(windows, self._merge(delta, training=True), precision)
        finally:
            self._model.eval()

    def forget_layers(self, first: int) -> None:
        self._merged = None

    def stored_tensors(self) -> dict[str, Tensor]:
        """A weight that has several names, as BART's embeddings do, is stored under the first."""
        names = dict(self._model.named_parameters(remove_duplicate=False)).keys()
        repeated = names - self.weights.keys()
        return {name: x for name, x in self._model.state_dict().items() if name not in repeated}

    def to(self, device: torch.device) -> None:
        self.weights, self._merged = dict(self._model.to(device).named_parameters()), None

    def _merge(self, delta: Delta, training: bool) -> dict[str, Tensor]:
        changed = {name.partition(":")[0] for name in delta.tensors}
        return {name: delta.merge(name, self.weights[name], training) for name in changed}

    def _call(
        self, windows: Sequence[np.ndarray], changed: dict[str, Tensor], precision: str
    ) -> Tensor:
        lengths, device = np.array([*map(len, windows)]), self._model.device
        real = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(real.shape, self.config.get("pad_token_id") or 0)
        ids[real] = np.concatenate(windows)
        padded, mask = to_device(np.stack([ids, real]), device)
        inputs = {"input_ids": padded, "attention_mask": mask}
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16"):
            hidden = functional_call(self._model, changed, (), inputs).last_hidden_state
        return hidden.flatten(0, 1)[to_device(np.flatnonzero(real), device)].float()


def download_engine(name: str, revision: str | None, layers: int) -> Engine:
    config = load_cache_first(AutoConfig, name, "config.json", revision=revision)
    # T5 and its kin need a second input, for their decoders.
    needs_target = config.is_encoder_decoder and type(config) not in MODEL_FOR_MASKED_LM_MAPPING
    usable = "max_position_embeddings" in config.to_dict() and not needs_target
    check_setting("name", name, usable, f"{_USABLE}, which {config.model_type} is not")
    config.update({"num_hidden_layers": layers, **_cut_lists(config.to_dict(), layers)})
    model = load_quietly(AutoModel, name, revision=revision, config=config, use_safetensors=True)
    if is_bert(config.to_dict()):
        return Bert(config.to_dict(), model.state_dict())
    return TransformersEngine(model)


def count_layers(name: str, revision: str | None) -> int:
    return load_cache_first(AutoConfig, name, "config.json", revision=revision).num_hidden_layers


def restore_engine(settings: Mapping[str, Any], tensors: dict[str, Tensor]) -> Engine:
    cut = _cut_lists(settings, settings.get("num_hidden_layers"))
    config: Any = AutoConfig.for_model(**{**settings, **cut})
    model = load_quietly(MODEL_MAPPING[type(config)], None, config=config, state_dict=tensors)
    return TransformersEngine(model)


def download_tokenizer(name: str, revision: str | None) -> tuple[str, dict[str, int]]:
    """A tokenizer's JSON, and the ids of its special tokens."""
    tokenizer: Any = load_cache_first(AutoTokenizer, name, "tokenizer.json", revision=revision)
    special = {kind: getattr(tokenizer, f"{kind}_token_id") for kind in SPECIAL}
    usable = None not in special.values()
    check_setting("name", name, usable, _USABLE)
    return tokenizer.backend_tokenizer.to_str(), special


def load_quietly(kind: Any, name: str | None, **settings: Any) -> Any:
    """Load a model with no report of the layers that were cut off, and with no random weights."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    # With use_kernels, transformers would fetch unpinned code from the Hub.
    # This hook hides the bar for loading into memory. The Hub's, for downloading, shows.
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        # Loading draws random numbers, and may come in the midst of the user's training.
        with torch.random.fork_rng(devices=[]):
            model, report = load_cache_first(
                kind,
                name,
                "model.safetensors",
                dtype=torch.float32,
                output_loading_info=True,
                use_kernels=False,
                **settings,
            )
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
    if hasattr(model, "pooler"):
        model.pooler = None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"it has no weights for {missing[0]}")
    return model


def _cut_lists(settings: Mapping[str, Any], layers: int | None) -> dict[str, list]:
    """The settings that have a value for each layer, cut to the layers that are kept."""
    return {x: settings[x][:layers] for x in _BY_LAYER if isinstance(settings.get(x), list)}
