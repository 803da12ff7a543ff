"""Views of a sentence for training: its vectors, with different words masked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..cache import Cache, digest
from ..encoders.encoder import Encoder

FORMAT = 1
KEPT = 3  # One clean view and two masked ones. With a mask rate of 0, only the first.
Tokens = Sequence[str]


def fresh_views(
    encoder: Encoder, sentences: list[Tokens], mask_rate: float, precision: str
) -> Tensor:
    """[tokens, 2, width], with new masks and dropout, and a graph to backpropagate through."""
    masked = (torch.rand(2 * sum(map(len, sentences))) < mask_rate).numpy()
    encoder.model.train()
    try:
        return torch.stack(encoder(2 * sentences, masked, precision).chunk(2), dim=1)
    finally:
        encoder.model.eval()


class ViewCache:
    """A frozen encoder's views in half precision, worked out when first needed."""

    def __init__(self, path: str | None, mask_rate: float, precision: str) -> None:
        self.mask_rate, self.precision, self._cache = mask_rate, precision, Cache(path)

    def draw_two(self, encoder: Encoder, sentences: list[Tokens]) -> Tensor:
        """[tokens, 2, width]: two of each sentence's views, at random."""
        found = self.get(encoder, sentences)
        views = [each[torch.randperm(KEPT)[:2] % len(each)] for each in found]
        return torch.cat(views, dim=1).transpose(0, 1).to(encoder.model.device).float()

    def clean(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """For each sentence, [tokens, width]."""
        batches = (sentences[first : first + 256] for first in range(0, len(sentences), 256))
        return [each[0].float() for batch in batches for each in self.get(encoder, batch)]

    def get(self, encoder: Encoder, sentences: Sequence[Tokens]) -> list[Tensor]:
        """For each sentence, [views, tokens, width]. The first view is the clean one."""
        precision = encoder.settle(self.precision)
        recipe = [FORMAT, encoder.identity.fingerprint, float(self.mask_rate), precision]
        keys = [digest([recipe, [encoder.pieces.split(t) for t in s]]) for s in sentences]
        wanted = dict(zip(keys, sentences, strict=True))
        found = self._cache.get(wanted, partial(self._encode, encoder))
        arrays = (np.frombuffer(found[key], np.float16) for key in keys)
        shapes = ((-1, len(sentence), encoder.width) for sentence in sentences)
        return [torch.tensor(a).view(shape) for a, shape in zip(arrays, shapes, strict=True)]

    def _encode(self, encoder: Encoder, sentences: list[Tokens]) -> list[bytes]:
        # A sentence's masks come from its text, so that runs with any seed can share them.
        masks, kept = [], KEPT if self.mask_rate else 1
        for tokens in sentences:
            rng = np.random.default_rng(int.from_bytes(digest(tokens)[:8]))
            rates = np.array([0.0] + [self.mask_rate] * (kept - 1))[:, None]
            masks.append((rng.random((kept, len(tokens))) < rates).ravel())
        repeated = [tokens for tokens in sentences for _ in range(kept)]
        with torch.no_grad():
            vectors = encoder(repeated, np.concatenate(masks), self.precision).half().cpu()
        return [part.numpy().tobytes() for part in vectors.split([len(mask) for mask in masks])]
