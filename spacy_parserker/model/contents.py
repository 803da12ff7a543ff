"""Content codes: what a phrase says, in 256 bits (the random hyperplanes of Charikar 2002).

Each bit is the sign of one fixed projection of the sum of the phrase's word vectors, so the share
of bits in which two codes differ estimates the angle between those sums. The vectors are the
encoder's input embeddings, since tuning turns its last layer from meaning to syntax.

Indexes store these codes: to change how they are made is to make a new format of index.
"""

import hashlib
from functools import lru_cache

import numpy as np

from ..analysis.signatures import CONTENT_BITS
from ..encoders.encoder import Encoder
from ..trees.tree import Bounds, Tree

FULL_WEIGHT = 5  # A word weighs its length in bytes, up to this. Short words say little.
SAMPLED = 512  # The mean of about this many pieces stands for that of the whole vocabulary.
REMEMBERED = 10_000


class ContentCoder:
    """The maker of content codes for one encoder. It runs none of the encoder's layers."""

    def __init__(self, encoder: Encoder) -> None:
        self._pieces, self._table = encoder.pieces, encoder.engine.piece_vectors
        self._mean = self._table[:: max(1, len(self._table) // SAMPLED)].float().mean(0)
        self._planes = _make_planes(self._table.shape[1])
        self._project = lru_cache(REMEMBERED)(lambda word: self.embed_word(word) @ self._planes)

    def __call__(self, tree: Tree) -> dict[Bounds, bytes]:
        """The content code of each node's span. Punctuation counts for nothing."""
        sums = np.zeros((len(tree.tokens) + 1, CONTENT_BITS))
        for i in tree.words:
            sums[i + 1] = self._project(tree.tokens[i])
        sums = sums.cumsum(0)
        return {(a, b): np.packbits(sums[b] > sums[a]).tobytes() for a, b in tree.chains}

    def embed_word(self, word: str) -> np.ndarray:
        """A word's weighted vector: the mean of its pieces' embeddings, less the vocabulary's."""
        vector = self._table[self._pieces.split(word)].float().mean(0) - self._mean
        return vector.cpu().numpy() * min(len(word.encode()), FULL_WEIGHT)


def _make_planes(width: int) -> np.ndarray:
    """Signs, [width, bits]. They come from a hash, as a library's random numbers may change."""
    data = hashlib.shake_128(b"parserker content").digest(width * CONTENT_BITS // 8)
    bits = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(width, CONTENT_BITS)
    return 2 * bits.astype(np.float32) - 1
