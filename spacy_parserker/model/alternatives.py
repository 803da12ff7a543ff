"""A sentence's best few trees."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..chart import Nodes
from ..chart.ranking import log_total, rank_trees
from ..trees.tree import Bounds, Tree
from .assembling import assemble
from .decoding import FORCED, forced_scores, read_nodes, whole_parts
from .network import Network
from .sentence import Sentence
from .vectors import Vectors

MOST_WORDS = 200  # A score is held for each of a sentence's n^3 / 6 possible nodes.
MOST_TREES = 1000
SPARE = 10  # Some binary trees turn out to have the same phrases, once they are labelled whole.


def find_best_trees(
    network: Network, sentence: Sentence, encoded: Tensor, k: int
) -> list[tuple[Tree, float]]:
    """The k best trees that differ in their brackets, each with its probability and no arcs.

    encoded: [tokens, width].
    """
    if not sentence.words:
        return [(network.parse([sentence], encoded)[0], 1.0)]
    book, parts = network.book, whole_parts([sentence])
    vectors = network.shared([sentence], encoded)
    forced, chart = forced_scores([sentence], parts), network.chart(vectors)
    weights, n = chart.weigh_nodes(0), len(sentence.words)
    weigh = partial(network.weigh_labels, vectors)

    def describe(start: int, end: int) -> Sequence[object]:
        """Whether the span is a phrase at each split, as far as can be told with no parent."""
        if book is None or end - start == n or forced[0, start, end]:
            return [True] * (end - start - 1)
        nodes = _as_nodes([(start, split, end) for split in range(start + 1, end)], encoded.device)
        labels = weigh(nodes, chart.bit_scores(nodes), nodes.is_leaf, False).argmax(1)
        return [label > 0 or None for label in labels.tolist()]

    temperature = book.calibration.tree_temperature if book and book.calibration else 1.0
    total = log_total(weights / temperature)
    candidates = rank_trees(weights, describe, 2 * k + SPARE if book else k)
    found: dict[frozenset[Bounds], tuple[Tree, float]] = {}
    for ranked in candidates:
        if len(found) == k or ranked.score < candidates[0].score - FORCED / 2:
            break  # The rest miss a span that is forced.
        own = read_nodes(chart, _as_nodes(ranked.nodes, encoded.device), parts, forced, book, weigh)
        tree = assemble(sentence, own, chart.bits, book.marks if book else None)
        spans = frozenset(x[:2] for x in own[0].phrases if x.end - x.start > 1)
        probability = min(float(np.exp(ranked.score / temperature - total)), 1.0)
        found.setdefault(spans, (tree, probability))
    return [(_add_functions(network, vectors, tree), chance) for tree, chance in found.values()]


def _add_functions(network: Network, vectors: Vectors, tree: Tree) -> Tree:
    head = network.named_heads.get("functions")
    return head.decode(vectors, [tree])[0] if head else replace(tree, has_functions=False)


def _as_nodes(triples: Sequence[tuple[int, int, int]], device: torch.device) -> Nodes:
    start, split, end = torch.tensor(triples, device=device).T
    return Nodes(torch.zeros_like(start), start, split, end)
