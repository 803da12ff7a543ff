"""The fixed code that each label is pulled towards in training."""

import random
from collections.abc import Hashable, Sequence
from functools import lru_cache

import torch
from torch import Tensor

from ...trees.labels import Label


def unpack(codes: Tensor, bits: int) -> Tensor:
    """The codes' bits as 0 and 1, the most significant first: [codes, bits]."""
    return codes[:, None] >> torch.arange(bits - 1, -1, -1, device=codes.device) & 1


@lru_cache(maxsize=1)
def anchor_codes(labels: tuple[Label, ...], bits: int) -> Tensor:
    """A code for each: [labels]. Its first bits stand for the categories, and the rest the tag."""
    low = 2 * bits // 5
    chains = _far_apart([label.categories for label in labels], bits - low)
    tags = _far_apart([label.tag for label in labels], low)
    return torch.tensor([chains[label.categories] << low | tags[label.tag] for label in labels])


def _far_apart(values: Sequence[Hashable], bits: int) -> dict[Hashable, int]:
    """A code for each value, the best of some seeded draws. Later values change no earlier one."""
    rng = random.Random(0)
    codes: dict[Hashable, int] = {}

    def room(code: int) -> int:
        return min(((code ^ other).bit_count() for other in codes.values()), default=0)

    for value in dict.fromkeys(values):
        codes[value] = max((rng.getrandbits(bits) for _ in range(64)), key=room)
    return codes
