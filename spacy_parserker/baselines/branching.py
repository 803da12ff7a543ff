"""Trees of a fixed shape, which any parser must beat."""

import random
from collections.abc import Sequence

from ..analysis.distances import from_distances
from ..trees.tree import Bounds

DIRECTIONS = ("right", "left", "balanced", "random")


def branch(words: Sequence[str], direction: str, seed: int = 0) -> list[Bounds]:
    n = len(words)
    if direction == "right":
        return [(start, n) for start in range(n)]
    if direction == "left":
        return [(0, end) for end in range(n, 0, -1)]
    if direction == "random":
        # Seeded by the words too, so that a tree does not depend on what was parsed before it.
        rng = random.Random(repr((seed, *words)))
        return from_distances([rng.random() for _ in range(n + 1)], binary=True)
    nodes = [(0, n)]
    for start, end in nodes:
        if end - start > 1:
            nodes += [(start, (start + end) // 2), ((start + end) // 2, end)]
    return nodes
