"""Whether phrases with near codes are of one kind."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..trees.tree import Bounds, Tree
from .unlabelled import words_before

MOST_QUERIES = 5000


def code_agreement(
    gold: Sequence[Tree], predicted: Sequence[Mapping[Bounds, int]]
) -> dict[str, float] | None:
    """How often a gold phrase's neighbours by Hamming distance have its category.

    ``predicted`` has each node's code. Only nodes of two or more words count, and not whole
    sentences. Neighbours have other words than the query, and ties share their places.
    """
    rows = []
    for tree, codes, before in zip(gold, predicted, words_before(gold), strict=True):
        labels = {(before[s], before[e]): label for s, e, label in reversed(tree.phrases)}
        words = [token for i, token in enumerate(tree.tokens) if before[i] < before[i + 1]]
        for (s, e), code in {(before[s], before[e]): c for (s, e), c in codes.items()}.items():
            if 1 < e - s < before[-1]:
                rows.append((code, labels.get((s, e), ""), " ".join(words[s:e]).lower()))
    phrases = [row for row in rows if row[1]]
    if len({text for _, _, text in phrases}) < 2:
        return None
    counts = np.array([*Counter(label for _, label, _ in phrases).values()])
    return {
        "nearest": _agreement(phrases, 1),
        "top_ten": _agreement(phrases, 10),
        "chance": float(counts @ counts) / len(phrases) ** 2,
        # As in a search, where a hit that is no gold phrase is a miss.
        "top_ten_of_all_nodes": _agreement(rows, 10),
        "chance_of_all_nodes": float(counts @ counts) / (len(phrases) * len(rows)),
    }


def _agreement(rows: list[tuple[int, str, str]], k: int) -> float:
    codes = np.array([code for code, _, _ in rows])
    labels, texts = _numbers([row[1] for row in rows]), _numbers([row[2] for row in rows])
    queries, shares = [i for i, (_, label, _) in enumerate(rows) if label], []
    for i in queries[:: -(-len(queries) // MOST_QUERIES)]:
        others = texts != texts[i]
        distances = np.bitwise_count(codes[others] ^ codes[i])
        at, agreeing = np.bincount(distances), np.bincount(distances, labels[others] == labels[i])
        taken = np.diff(at.cumsum().clip(max=k), prepend=0)
        shares.append(taken @ (agreeing / at.clip(min=1)) / taken.sum())
    return float(np.mean(shares))


def _numbers(values: list[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
