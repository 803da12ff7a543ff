"""Views of a sentence for training: its vectors, with different words masked."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..errors import ParserkerError
from ..nn.encoder import Encoder

FORMAT = 1
KEPT = 3  # One clean view and two masked ones.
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
    """A frozen encoder's views in half precision, worked out when first needed.

    An entry's key is a hash of all that went into it, so a stale one is never found.
    ``path`` is an SQLite file, which runs may share. With None, entries stay in memory.
    """

    def __init__(self, path: str | None, mask_rate: float, precision: str) -> None:
        self.path, self.mask_rate, self.precision = path, mask_rate, precision
        self._memory: dict[bytes, bytes] = {}

    def draw_two(self, encoder: Encoder, sentences: list[Tokens]) -> Tensor:
        """[tokens, 2, width]: two of each sentence's views, at random."""
        views = [each[torch.randperm(KEPT)[:2]] for each in self.get(encoder, sentences)]
        return torch.cat(views, dim=1).transpose(0, 1).to(encoder.model.device).float()

    def get(self, encoder: Encoder, sentences: list[Tokens]) -> list[Tensor]:
        """For each sentence, [KEPT, tokens, width]. The first view is the clean one."""
        recipe = [FORMAT, encoder.identity.fingerprint, self.mask_rate, self.precision]
        keys = [_digest([recipe, [encoder.pieces.split(t) for t in s]]) for s in sentences]
        by_key = dict(zip(keys, sentences, strict=True))
        if self.path is None:
            found = self._memory
            found |= self._encode(encoder, {k: s for k, s in by_key.items() if k not in found})
        else:
            found = self._through_file(Path(self.path), encoder, by_key)
        arrays = (np.frombuffer(found[key], np.float16) for key in keys)
        return [torch.tensor(array).view(KEPT, -1, encoder.width) for array in arrays]

    def _through_file(
        self, path: Path, encoder: Encoder, wanted: dict[bytes, Tokens]
    ) -> dict[bytes, bytes]:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(path, timeout=60)) as store, store:
                store.execute("CREATE TABLE IF NOT EXISTS views (key BLOB PRIMARY KEY, data BLOB)")
                query = "SELECT key, data FROM views WHERE key = ?"
                found = dict(row for key in wanted for row in store.execute(query, [key]))
                new = self._encode(encoder, {k: s for k, s in wanted.items() if k not in found})
                store.executemany("INSERT OR REPLACE INTO views VALUES (?, ?)", new.items())
        except sqlite3.Error as error:
            raise ParserkerError(
                f"Cannot use the view cache {path}: {error}. Free some disk space, or delete "
                "the file, and it will be made again."
            ) from error
        return found | new

    def _encode(self, encoder: Encoder, wanted: dict[bytes, Tokens]) -> dict[bytes, bytes]:
        if not wanted:
            return {}
        # A sentence's masks come from its text, so that runs with any seed can share them.
        masks = []
        for tokens in wanted.values():
            rng = np.random.default_rng(int.from_bytes(_digest(tokens)[:8]))
            rates = np.array([0.0] + [self.mask_rate] * (KEPT - 1))[:, None]
            masks.append((rng.random((KEPT, len(tokens))) < rates).ravel())
        repeated = [tokens for tokens in wanted.values() for _ in range(KEPT)]
        with torch.no_grad():
            vectors = encoder(repeated, np.concatenate(masks), self.precision).half().cpu()
        parts = vectors.split([len(mask) for mask in masks])
        return {key: part.numpy().tobytes() for key, part in zip(wanted, parts, strict=True)}


def _digest(value: object) -> bytes:
    return hashlib.sha256(json.dumps(value).encode()).digest()
