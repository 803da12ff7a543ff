"""A pretrained transformer that gives one vector a token."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..batching import batch_by_size
from .bert import PackedModel, can_pack
from .pieces import Pieces, Window
from .precision import choose_precision

BATCH_PIECES = {"cpu": 1024, "cuda": 16_384}


class EncoderId(NamedTuple):
    """Which encoder a hash layer reads. The fingerprint alone decides a match."""

    name: str
    revision: str | None
    layers: int
    fingerprint: str


def fingerprint(model: nn.Module) -> str:
    """Buffers are left out, as library upgrades add and drop them."""
    digest = hashlib.sha256()
    for _, parameter in sorted(model.named_parameters()):
        digest.update(parameter.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()


class Encoder(nn.Module):
    """A token's vector is the mean of its pieces', from the last layer that was kept.

    tuned: its weights are no longer those that ``name`` downloads.
    """

    def __init__(
        self, model: Any, pieces: Pieces, name: str, revision: str | None, tuned: bool = False
    ) -> None:
        super().__init__()
        self.model, self.pieces = model.eval().requires_grad_(False), pieces
        self.name, self.revision, self.tuned = name, revision, tuned
        self.width: int = model.config.hidden_size
        self.layers: int = model.config.num_hidden_layers
        self._packed: dict[str, PackedModel] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_packed": {}}

    @cached_property
    def identity(self) -> EncoderId:
        return EncoderId(self.name, self.revision, self.layers, fingerprint(self.model))

    def weights_changed(self) -> None:
        self.tuned = True
        self._packed.clear()
        self.__dict__.pop("identity", None)

    def unfreeze_above(self, frozen_layers: int) -> None:
        """Let the layers above the first ``frozen_layers`` train; at 0, the embeddings too."""
        for name, parameter in self.model.named_parameters():
            depth = next((int(part) for part in name.split(".") if part.isdigit()), -1)
            parameter.requires_grad_(frozen_layers == 0 or depth >= frozen_layers)

    def settle(self, precision: str) -> str:
        """What a precision such as "fastest" comes to, where the encoder is now."""
        return choose_precision(precision, self.model.device, self._packs)

    @property
    def _packs(self) -> bool:
        return can_pack(self.model) and not self.model.training

    def forward(
        self,
        sentences: Sequence[Sequence[str]],
        masked: np.ndarray | None = None,
        precision: str = "fp32",
    ) -> Tensor:
        """[tokens, width], sentence after sentence. ``masked`` has a flag for each token."""
        device = self.model.device
        precision = self.settle(precision)
        run = self._run_packed if self._packs else self._run_padded
        # Row 0 takes the pieces that count towards no token.
        sums = torch.zeros(sum(map(len, sentences)) + 1, self.width, device=device)
        counts = np.zeros(len(sums), np.float32)
        windows = self.pieces.windows(sentences, masked)
        budget = BATCH_PIECES.get(device.type, 4096)
        for batch in batch_by_size(windows, lambda window: len(window.ids), budget):
            hidden, owners = run(batch, precision)
            sums.index_add_(0, torch.from_numpy(owners + 1).to(device, non_blocking=True), hidden)
            np.add.at(counts, owners + 1, 1)
        return sums[1:].div_(torch.from_numpy(counts[1:, None]).to(device, non_blocking=True))

    def _run_packed(self, batch: list[Window], precision: str) -> tuple[Tensor, np.ndarray]:
        if precision not in self._packed:
            self._packed[precision] = PackedModel(self.model, precision)
        ids, owners = map(np.concatenate, zip(*batch, strict=True))
        with torch.no_grad():
            hidden = self._packed[precision](torch.from_numpy(ids), [len(w.ids) for w in batch])
        return hidden, owners

    def _run_padded(self, batch: list[Window], precision: str) -> tuple[Tensor, np.ndarray]:
        lengths = np.array([len(window.ids) for window in batch])
        real = np.arange(lengths.max()) < lengths[:, None]
        ids, owners = np.full(real.shape, self.pieces.special["pad"]), np.full(real.shape, -1)
        ids[real], owners[real] = map(np.concatenate, zip(*batch, strict=True))
        device = self.model.device
        inputs = torch.from_numpy(np.stack([ids, real])).to(device, non_blocking=True)
        with torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16"):
            hidden = self.model(input_ids=inputs[0], attention_mask=inputs[1]).last_hidden_state
        return hidden.flatten(0, 1).float(), owners.flatten()
