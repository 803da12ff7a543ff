"""The best dependency tree, whose arcs may cross (Chu and Liu 1965; Edmonds 1967).

scores: [n, n]. Entry [d, h] scores the arc from word d to its head h, and [d, d] d as the root.
"""

import numpy as np


def best_heads(scores: np.ndarray) -> np.ndarray:
    """Each word's head in the best tree that has one root, whose head is -1. Scores are finite."""
    n = len(scores)
    graph = np.full((n + 1, n + 1), -np.inf)
    graph[:n, :n] = scores
    # Node n is above the root. An arc to it costs more than any tree could gain by a second one.
    graph[:n, n] = scores.diagonal() - (n * np.ptp(graph[:n, :n]) + 1)
    np.fill_diagonal(graph, -np.inf)
    contractions = []
    is_whole = np.arange(n + 1) == n  # Whether a node is known to lead to n, or was contracted.
    for first in range(n):
        path = [first]
        while not is_whole[path[-1]]:
            head = int(graph[path[-1]].argmax())
            if head in path:
                at = path.index(head)
                contractions.append(_contract(graph, np.array(path[at:])))
                is_whole[path[at + 1 :]] = True
                del path[at + 1 :]
            else:
                path.append(head)
        is_whole[path] = True
    heads = graph.argmax(1)
    is_there = np.isfinite(graph.max(1))
    for cycle, inner, leaving, entering in reversed(contractions):
        outer = heads[cycle[0]]
        heads = np.where(is_there & (heads == cycle[0]), entering, heads)
        heads[cycle], is_there[cycle] = inner, True
        heads[leaving[outer]] = outer
    return np.where(heads == n, -1, heads)[:n]


def _contract(graph: np.ndarray, cycle: np.ndarray) -> tuple[np.ndarray, ...]:
    """Make one node of a cycle, in the place of its first.

    Gives the cycle, its own heads, and for each other node the member that is best as its
    dependent and the one that is best as its head.
    """
    inner = np.roll(cycle, -1)
    gains, as_head = graph[cycle] - graph[cycle, inner][:, None], graph[:, cycle]
    graph[cycle[0]], graph[:, cycle[0]] = gains.max(0), as_head.max(1)
    graph[cycle[1:]] = graph[:, cycle[1:]] = graph[cycle[0], cycle[0]] = -np.inf
    return cycle, inner, cycle[gains.argmax(0)], cycle[as_head.argmax(1)]


def find_strays(heads: np.ndarray) -> np.ndarray:
    """For each word, whether its heads never lead to a root. Words may be of many sentences."""
    above = np.append(heads, -1)
    for _ in range(len(heads).bit_length()):
        above = above[above]
    return above[:-1] >= 0
