"""Word classes by spherical k-means."""

import torch
from torch import Tensor
from torch.nn.functional import normalize


def find_centres(vectors: Tensor, count: int, rounds: int = 12) -> Tensor:
    """The classes' centres: [count or fewer, width]. A vector joins the nearest in angle."""
    vectors = normalize(vectors)
    centres = vectors[torch.randperm(len(vectors))[:count]]
    for _ in range(rounds):
        nearest = (vectors @ centres.T).argmax(1)
        centres = normalize(centres.mul(1e-3).index_add_(0, nearest, vectors))
    return centres
