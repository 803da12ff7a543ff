"""Views of a sentence for training: its vectors, with different words masked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import numpy as np
import torch
from torch import Tensor

from ..encoders.encoder import Encoder, Tokens
from ..errors import ParserkerError
from ..weight_files import digest

T = TypeVar("T")
FORMAT = 1
KEPT = 3  # One clean view and two masked ones. With a mask rate of 0, only the first.
# Given sentences and a flag for each token, it gives their rows, sentence after sentence.
Run = Callable[[Sequence[Tokens], np.ndarray, str], Tensor]


class Views:
    """Draws views. What an encoder's frozen layers give is cached, in half precision.

    cache: its folder, which runs may share, or None to keep it in memory.
    count: how many views of a sentence a step gets.
    """

    def __init__(self, cache: str | None, mask_rate: float, precision: str, count: int = 1) -> None:
        self.mask_rate, self.precision, self.count = mask_rate, precision, count
        self.cache = open_cache(cache)

    def draw(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """Some views of the sentences, at random. Each is [tokens, width]."""
        count, masked, stored = self.count, None, None
        if encoder.is_frozen:
            return [*_pick(self.read_all(encoder, sentences), count).to(encoder.device).float()]
        if encoder.can_skip_frozen_layers and encoder.device.type == "cpu":
            frozen = self._read_frozen_layers(encoder, sentences)
            stored = _pick(frozen, count).flatten(0, 1).float()
        else:
            masked = (torch.rand(count * sum(map(len, sentences))) < self.mask_rate).numpy()
        vectors = encoder.encode_for_training(count * [*sentences], masked, self.precision, stored)
        return [*vectors.chunk(count)]

    def read_clean(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """Each sentence's unmasked vectors: [tokens, width]."""
        if not encoder.is_frozen:
            return [*encoder.encode(sentences, None, self.precision).split([*map(len, sentences)])]
        batches = (sentences[first : first + 256] for first in range(0, len(sentences), 256))
        return [each[0].float() for batch in batches for each in self.read_all(encoder, batch)]

    def read_all(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """Each sentence's views, the clean one first: [views, tokens, width]."""
        sizes = [len(sentence) for sentence in sentences]
        return self._read(encoder, sentences, encoder.identity.fingerprint, encoder.encode, sizes)

    def _read_frozen_layers(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """Each sentence's views as the frozen layers leave them: [views, pieces, width]."""
        frozen = encoder.frozen_layers
        weights = [encoder.base.fingerprint, frozen, encoder.delta.fingerprint(frozen)]
        sizes = [sum(len(w.ids) for w in encoder.pieces.windows([s])) for s in sentences]
        return self._read(encoder, sentences, weights, encoder.run_frozen_layers, sizes)

    def _read(
        self,
        encoder: Encoder,
        sentences: Sequence[Tokens],
        weights: object,
        run: Run,
        sizes: list[int],
    ) -> list[Tensor]:
        """``weights`` names all the weights that ``run`` uses. ``sizes`` has each one's rows."""
        recipe = [FORMAT, weights, float(self.mask_rate), encoder.resolve_precision(self.precision)]
        keys = [digest([recipe, [encoder.pieces.split(t) for t in s]]) for s in sentences]
        wanted = dict(zip(keys, zip(sentences, sizes, strict=True), strict=True))
        found = recall(self.cache, wanted, partial(self._encode, run))
        return [
            torch.tensor(np.frombuffer(found[key], np.float16)).view(-1, size, encoder.width)
            for key, size in zip(keys, sizes, strict=True)
        ]

    def _encode(self, run: Run, missing: list[tuple[Tokens, int]]) -> list[bytes]:
        # A sentence's masks come from its text, so that runs with any seed can share them.
        masks, kept = [], KEPT if self.mask_rate else 1
        for tokens, _ in missing:
            rng = np.random.default_rng(int.from_bytes(digest(tokens)[:8]))
            rates = np.array([0.0] + [self.mask_rate] * (kept - 1))[:, None]
            masks.append((rng.random((kept, len(tokens))) < rates).ravel())
        repeated = [tokens for tokens, _ in missing for _ in range(kept)]
        rows = run(repeated, np.concatenate(masks), self.precision).half().cpu()
        return [part.numpy().tobytes() for part in rows.split([kept * n for _, n in missing])]


def open_cache(folder: str | None) -> Any:
    """A mapping from bytes to bytes, on disk or in memory."""
    if folder and Path(folder).is_file():
        raise ParserkerError(f"The cache {folder} must be a folder. Name one, or delete the file.")
    return diskcache.Cache(folder, eviction_policy="none") if folder else {}


def recall(
    cache: Any, wanted: Mapping[bytes, T], make: Callable[[list[T]], list[bytes]]
) -> dict[bytes, bytes]:
    """The entry for each key. ``make`` is given the inputs of those that are missing."""
    if missing := [key for key in wanted if key not in cache]:
        for key, value in zip(missing, make([wanted[key] for key in missing]), strict=True):
            cache[key] = value
    return {key: cache[key] for key in wanted}


def _pick(views: list[Tensor], count: int) -> Tensor:
    """From each sentence's [views, rows, width] to [count, all their rows, width]."""
    return torch.cat([each[torch.randperm(KEPT)[:count] % len(each)] for each in views], dim=1)
