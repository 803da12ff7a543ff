"""A pretrained transformer that gives one vector a token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..batching import batch_by_size
from ..devices import to_device
from ..errors import ParserkerError
from ..locking import ModelLock
from ..weight_files import digest
from .bert import Bert
from .delta import Delta
from .engine import Engine
from .pieces import Pieces, Window
from .precision import CPU_ROWS, resolve_precision

GPU_PIECES = 16_384  # In a batch, with its padding.
Tokens = Sequence[str]


class EncoderId(NamedTuple):
    """Which encoder a hash layer reads. The fingerprint alone decides a match.

    base: the fingerprint without the delta, if the encoder has one.
    """

    name: str
    revision: str | None
    layers: int
    fingerprint: str
    base: str | None = None


@dataclass
class Base:
    """An encoder before tuning.

    is_tuned: an early release tuned these weights in place, so ``name`` downloads others.
    is_folder: ``name`` is a folder, or was one when the weights were first read.
    """

    engine: Engine
    pieces: Pieces
    name: str
    revision: str | None
    fingerprint: str
    is_tuned: bool = False
    is_folder: bool = False

    @property
    def is_downloadable(self) -> bool:
        return not (self.is_tuned or self.is_folder)


class Encoder:
    """A base and its delta. A token's vector is the mean of its pieces', in the last layer.

    ``masked``, where a method takes it, has a flag for each token of the sentences.
    """

    def __init__(self, base: Base, delta: Delta | None = None) -> None:
        self.base, self.delta = base, delta or Delta()
        self.engine, self.pieces = base.engine, base.pieces
        self.width, self.layers = base.engine.width, base.engine.layers
        self.frozen_layers, self.device = self.layers, torch.device("cpu")
        self._lock, self._should_train = ModelLock(), False

    @cached_property
    def identity(self) -> EncoderId:
        base, delta = self.base, self.delta.fingerprint()
        source = base.name, base.revision, self.layers
        if delta is None:
            return EncoderId(*source, base.fingerprint)
        return EncoderId(*source, digest([base.fingerprint, delta]).hex(), base.fingerprint)

    @property
    def is_frozen(self) -> bool:
        return self.frozen_layers >= self.layers

    @property
    def can_skip_frozen_layers(self) -> bool:
        """Whether training can start from a stored output of the frozen layers."""
        return isinstance(self.engine, Bert) and self.frozen_layers > 0

    def to(self, device: torch.device) -> "Encoder":
        if device != self.device:
            self.engine.to(device)
            self.delta.to(device)
            self.device = device
        return self

    def unfreeze_above(self, frozen_layers: int, rank: int | None = None) -> None:
        """Let the layers above the first ``frozen_layers`` train, whole or at a low rank."""
        self.frozen_layers = frozen_layers
        self._should_train = frozen_layers != self.layers or rank is not None
        self.delta.make_trainable(self.engine.weights, frozen_layers, rank)

    def trainable_parameters(self) -> dict[str, Tensor]:
        """What training changes. Only here is a wrong setting refused, so saved models open."""
        found = {name: x for name, x in self.delta.tensors.items() if x.requires_grad}
        if self._should_train and not found:
            cause = f"has only {self.layers} layers" if self.is_frozen else "repeats one layer"
            fix = "Lower it" if self.is_frozen else "Set it to 0"
            raise ParserkerError(
                f"The encoder {self.base.name} {cause}, so with frozen_layers at "
                f"{self.frozen_layers} none of it would train. {fix}, or set it and rank to null."
            )
        return found

    def note_update(self) -> None:
        """Forget all that was worked out from the trainable parameters."""
        self.engine.forget_layers(self.frozen_layers)
        self.__dict__.pop("identity", None)

    def resolve_precision(self, precision: str) -> str:
        return resolve_precision(precision, self.device, isinstance(self.engine, Bert))

    def encode(
        self, sentences: Sequence[Tokens], masked: np.ndarray | None = None, precision: str = "fp32"
    ) -> Tensor:
        """The tokens' vectors: [tokens, width], sentence after sentence."""
        precision = self.resolve_precision(precision)
        windows = list(self.pieces.windows(sentences, masked))

        def run(batch: list[int]) -> Tensor:
            return self.engine.run([windows[i].ids for i in batch], self.delta, precision)

        return self._average_pieces(sentences, windows, run)

    def run_frozen_layers(
        self, sentences: Sequence[Tokens], masked: np.ndarray | None, precision: str
    ) -> Tensor:
        """The frozen layers' output: [pieces, width], window after window."""
        assert isinstance(self.engine, Bert)
        precision = self.resolve_precision(precision)
        outputs: dict[int, Tensor] = {}
        windows = list(self.pieces.windows(sentences, masked))
        with self._lock:
            for batch in self._batches(windows):
                ids = [windows[i].ids for i in batch]
                output = self.engine.run(ids, self.delta, precision, self.frozen_layers)
                outputs.update(zip(batch, output.split([*map(len, ids)]), strict=True))
        return torch.cat([outputs[i] for i in range(len(windows))])

    def encode_for_training(
        self,
        sentences: Sequence[Tokens],
        masked: np.ndarray | None,
        precision: str,
        frozen_output: Tensor | None = None,
    ) -> Tensor:
        """The tokens' vectors with dropout and a gradient, perhaps from ``run_frozen_layers``'s."""
        settings = self.delta, self.resolve_precision(precision), self.frozen_layers
        windows = list(self.pieces.windows(sentences, masked))
        sizes = [len(window.ids) for window in windows]
        stored = None if frozen_output is None else frozen_output.split(sizes)

        def run(batch: list[int]) -> Tensor:
            ids = [windows[i].ids for i in batch]
            if stored is None:
                return self.engine.run_training(ids, *settings)
            assert isinstance(self.engine, Bert)
            return self.engine.run_training(ids, *settings, torch.cat([stored[i] for i in batch]))

        return self._average_pieces(sentences, windows, run)

    def _batches(self, windows: list[Window]) -> list[list[int]]:
        """The windows' indices, shortest first. A CPU pads nothing, so it fills each batch."""
        sizes = [len(window.ids) for window in windows]
        if self.device.type != "cpu":
            return list(batch_by_size(range(len(sizes)), sizes.__getitem__, GPU_PIECES))
        batches: list[list[int]] = []
        room = 0
        for i in sorted(range(len(sizes)), key=sizes.__getitem__):
            if sizes[i] > room:
                batches.append([])
                room = CPU_ROWS
            batches[-1].append(i)
            room -= sizes[i]
        return batches

    def _average_pieces(
        self, sentences: Sequence[Tokens], windows: list[Window], run: Callable[[list[int]], Tensor]
    ) -> Tensor:
        # Row 0 takes the pieces that count towards no token.
        sums = torch.zeros(sum(map(len, sentences)) + 1, self.width, device=self.device)
        counts = np.zeros(len(sums), np.float32)
        with self._lock:
            for batch in self._batches(windows):
                rows = np.concatenate([windows[i].owners for i in batch]) + 1
                sums.index_add_(0, to_device(rows, self.device), run(batch))
                np.add.at(counts, rows, 1)
        return sums[1:].div_(to_device(counts[1:, None], self.device))
