"""Measures of how alike the phrases with near codes are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.signatures import CONTENT_BITS, Signature, read_signatures
from ..trees.tree import Bounds, Tree
from .unlabelled import words_before

MOST_QUERIES = 5000
Predicted = Sequence[Mapping[Bounds, Signature]]  # For each tree, the signature of each node.


class _Node(NamedTuple):
    """A predicted node. The category and children are the gold phrase's, or "" if it is none."""

    signature: Signature
    text: str
    category: str
    children: str


def code_agreement(gold: Sequence[Tree], predicted: Predicted) -> dict[str, float] | None:
    """How often a gold phrase's neighbours by Hamming distance have its category.

    Only nodes of two or more words count, and not whole sentences. Neighbours have other words
    than the query, and ties share their places.
    """
    nodes = [node._replace(children="") for node in _list_nodes(gold, predicted)]
    phrases = [node for node in nodes if node.category]
    if len({node.text for node in phrases}) < 2:
        return None
    pairs = _count_pairs([node.category for node in phrases])
    return {
        "nearest": _measure_agreement(phrases, 1),
        "top_ten": _measure_agreement(phrases, 10),
        "chance": pairs / len(phrases) ** 2,
        # As in a search, where a hit that is no gold phrase is a miss.
        "top_ten_of_all_nodes": _measure_agreement(nodes, 10),
        "chance_of_all_nodes": pairs / (len(phrases) * len(nodes)),
    }


def search_agreement(gold: Sequence[Tree], predicted: Predicted) -> dict[str, float] | None:
    """How often a gold phrase's top ten in a search have its category and its children's.

    The nodes and the neighbours are those that ``code_agreement`` allows.
    """
    nodes = _list_nodes(gold, predicted)
    phrases = [node for node in nodes if node.category]
    if len({node.text for node in phrases}) < 2:
        return None
    sizes = Counter(node.category for node in phrases)
    kinds = Counter((node.category, node.children) for node in phrases)
    within = sum(n * n / sizes[category] for (category, _), n in kinds.items())
    return {
        "top_ten": _measure_agreement(phrases, 10, refined=True),
        "top_ten_of_all_nodes": _measure_agreement(nodes, 10, refined=True),
        "top_ten_by_code_alone": _measure_agreement(phrases, 10),
        "chance_within_category": within / len(phrases),
    }


def _list_nodes(gold: Sequence[Tree], predicted: Predicted) -> list[_Node]:
    """The predicted nodes. Spans are compared by their words, with no regard to punctuation."""
    nodes = []
    for tree, found, before in zip(gold, predicted, words_before(gold), strict=True):
        labels = {(before[s], before[e]): label for s, e, label, *_ in reversed(tree.phrases)}
        given = reversed(read_signatures(tree).items() if found else {}.items())
        children = {(before[s], before[e]): x.children or "" for (s, e), x in given}
        words = [token for i, token in enumerate(tree.tokens) if before[i] < before[i + 1]]
        for span, own in {(before[s], before[e]): x for (s, e), x in found.items()}.items():
            if 1 < span[1] - span[0] < before[-1]:
                text = " ".join(words[slice(*span)]).lower()
                nodes.append(_Node(own, text, labels.get(span, ""), children.get(span, "")))
    return nodes


def _measure_agreement(nodes: list[_Node], k: int, refined: bool = False) -> float:
    """The mean share of a gold phrase's k neighbours that are of its kind.

    refined: rank by the whole signature, and not only by the code.
    """
    signatures = [node.signature for node in nodes]
    codes, shapes = (
        np.array([x.code for x in signatures]),
        _numbers([x.children for x in signatures]),
    )
    data = b"".join(x.content or bytes(CONTENT_BITS // 8) for x in signatures)
    contents = np.frombuffer(data, np.uint64).reshape(len(nodes), -1).T.copy()
    kinds, texts = _numbers([x[2:] for x in nodes]), _numbers([x.text for x in nodes])
    queries, shares = [i for i, node in enumerate(nodes) if node.category], []
    for i in queries[:: -(-len(queries) // MOST_QUERIES)]:
        ranks = np.bitwise_count(codes ^ codes[i]).astype(np.int32)
        if refined:
            finer = np.bitwise_count(contents ^ contents[:, i, None]).sum(0, np.int32)
            ranks = (2 * ranks + (shapes != shapes[i])) * (CONTENT_BITS + 1) + finer
        others = texts != texts[i]
        at, agreeing = (
            np.bincount(ranks[others]),
            np.bincount(ranks[others], kinds[others] == kinds[i]),
        )
        taken = np.diff(at.cumsum().clip(max=k), prepend=0)
        shares.append(taken @ (agreeing / at.clip(min=1)) / taken.sum())
    return float(np.mean(shares))


def _count_pairs(values: list[str]) -> int:
    """The number of ordered pairs of equal values, each with itself too."""
    return sum(n * n for n in Counter(values).values())


def _numbers(values: Sequence[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])
