"""A sentence's best few trees."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..chart import Nodes
from ..chart.ranking import log_total, rank_trees
from ..trees.tree import Tree
from .assembling import assemble
from .decoding import FORCED, forced_scores, read_nodes, whole_parts
from .network import Network
from .sentence import Sentence

MOST_WORDS = 200  # A score is held for each of a sentence's n^3 / 6 possible nodes.
MOST_TREES = 1000


def find_best_trees(
    network: Network, sentence: Sentence, encoded: Tensor, k: int
) -> list[tuple[Tree, float]]:
    """The k best distinct trees, each with its probability. encoded: [tokens, width]."""
    if not sentence.words:
        return [(network.parse([sentence], encoded)[0], 1.0)]
    book, parts, vectors = (
        network.book,
        whole_parts([sentence]),
        network.shared([sentence], encoded),
    )
    forced, chart = forced_scores([sentence], parts), network.chart(vectors)
    weights, n = chart.weigh_nodes(0), len(sentence.words)
    weigh = partial(network.weigh_labels, vectors)

    def describe(start: int, end: int) -> Sequence[object]:
        if book is None:
            return [True] * (end - start - 1)
        splits = [(start, split, end) for split in range(start + 1, end)]
        kept = end - start == n or bool(forced[0, start, end])
        nodes = _as_nodes(splits, encoded.device)
        is_root = torch.full_like(nodes.is_leaf, end - start == n)
        labels = weigh(nodes, chart.bit_scores(nodes), is_root, False).argmax(1)
        chains = (book.labels[index].categories for index in labels.tolist())
        return [chain if chain or kept else None for chain in chains]

    trees = rank_trees(weights, describe, k)
    temperature = book.calibration.tree_temperature if book and book.calibration else 1.0
    total, found = log_total(weights / temperature), []
    for ranked in trees:
        if ranked.score > trees[0].score - FORCED / 2:  # The others miss a span that is forced.
            own = read_nodes(
                chart, _as_nodes(ranked.nodes, encoded.device), parts, forced, book, weigh
            )
            tree = assemble(sentence, own, chart.bits, book.marks if book else None)
            probability = min(float(np.exp(ranked.score / temperature - total)), 1.0)
            found.append((network.finish(vectors, [tree])[0], probability))
    return found


def _as_nodes(triples: Sequence[tuple[int, int, int]], device: torch.device) -> Nodes:
    start, split, end = torch.tensor(triples, device=device).T
    return Nodes(torch.zeros_like(start), start, split, end)
