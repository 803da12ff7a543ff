"""Syntactic distances (Roark and Hollingshead 2008; Shen et al. 2018).

A tree is given as its half-open spans of words. Single words may be left out.
Distance t belongs to the gap before word t, so n words have n + 1 distances.
"""

from collections.abc import Iterable, Sequence

from ..errors import ParserkerError
from ..trees.tree import Bounds, find_parents


def heights(spans: Iterable[Bounds]) -> dict[Bounds, int]:
    """Each node's height: 1 for a word, and one more than its highest child for a phrase."""
    nodes, parents = _family(spans)
    found = [1] * len(nodes)
    for child in range(len(nodes) - 1, 0, -1):
        found[parents[child]] = max(found[parents[child]], found[child] + 1)
    return dict(zip(nodes, found, strict=True))


def to_distances(spans: Iterable[Bounds]) -> list[float]:
    """Each gap's distance: (node height - 2) / (root height - 1), and 1 at the ends."""
    height = heights(spans)
    nodes, parents = _family(height)
    distances = [1.0] * (nodes[0][1] + 1)
    for (start, _), parent in zip(nodes[1:], parents[1:], strict=True):
        if start > nodes[parent][0]:
            distances[start] = (height[nodes[parent]] - 2) / (height[nodes[0]] - 1)
    return distances


def from_distances(distances: Sequence[float], binary: bool = False) -> list[Bounds]:
    """All the nodes in pre-order, by splitting each at its largest distance.

    Equal distances part sisters. With ``binary``, only the first of them splits the node.
    """
    nodes, waiting = [], [(0, len(distances) - 1)]
    while waiting:
        start, end = waiting.pop()
        nodes.append((start, end))
        if end - start > 1:
            largest = max(distances[start + 1 : end])
            splits = [t for t in range(start + 1, end) if distances[t] == largest]
            edges = [start, *(splits[:1] if binary else splits), end]
            waiting += reversed([*zip(edges, edges[1:], strict=False)])
    return nodes


def left_extents(spans: Iterable[Bounds]) -> list[int]:
    """For each word, the start of the parent of the highest node that it starts; 0 for word 0."""
    nodes, parents = _family(spans)
    extents = [0] * nodes[0][1]
    for (start, _), parent in zip(nodes[1:], parents[1:], strict=True):
        if start > nodes[parent][0]:
            extents[start] = nodes[parent][0]
    return extents


def gates(extents: Sequence[int]) -> list[list[int]]:
    """The hard gates: row t has a 1 for each earlier word within word t's left extent."""
    return [[int(i >= extent) for i in range(t)] for t, extent in enumerate(extents)]


def _family(spans: Iterable[Bounds]) -> tuple[list[Bounds], list[int]]:
    """The nodes in pre-order, with the root and the words among them, and their parents."""
    given = set(spans)
    n = max((end for _, end in given), default=0)
    nodes = sorted({(0, n), *given, *((i, i + 1) for i in range(n))}, key=lambda x: (x[0], -x[1]))
    parents = find_parents([start for start, _ in nodes], [end for _, end in nodes])
    nested = (
        end <= nodes[parent][1]
        for (_, end), parent in zip(nodes, parents, strict=True)
        if parent >= 0
    )
    if not all(0 <= start < end for start, end in nodes) or not all(nested):
        raise ParserkerError("These spans are no tree. Give spans that nest, and none empty.")
    return nodes, parents
