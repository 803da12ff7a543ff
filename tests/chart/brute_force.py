"""The chart's quantities by listing every tree, straight from their definitions."""

import torch
from torch.nn.functional import softplus


def all_trees(start, end):
    """Each binary tree over a span, as (start, split, end) triples in pre-order."""
    if end - start == 1:
        return [[(start, start, end)]]
    return [
        [(start, split, end), *left, *right]
        for split in range(start + 1, end)
        for left in all_trees(start, split)
        for right in all_trees(split, end)
    ]


def bit_scores(pairs, node, order):
    start, split, end = node
    if order == 0 or split == start:
        return pairs[start, end - 1]
    return pairs[start:split, split:end].mean((0, 1))


def tree_scores(trees, pairs, spans, order, weigh=softplus):
    weights = {
        node: spans[node[0], node[2]] + weigh(bit_scores(pairs, node, order)).sum()
        for node in {node for tree in trees for node in tree}
    }
    return torch.stack([sum(weights[node] for node in tree) for tree in trees])


def node_marginals(trees, scores):
    marginals = {}
    for tree, probability in zip(trees, scores.softmax(0), strict=True):
        for node in tree:
            marginals[node] = marginals.get(node, 0) + probability
    return marginals
