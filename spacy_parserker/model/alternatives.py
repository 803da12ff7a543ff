"""A sentence's best few trees."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..chart import Chart, Nodes
from ..chart.ranking import log_total, rank_trees
from ..trees.parse import Parse
from .assembling import assemble
from .codebook import CodeBook
from .decoding import FORCED, forced_scores, hash_charts, read_nodes, whole_parts
from .hash_layer import HashLayer
from .sentence import Sentence

MOST_WORDS = 200  # A score is held for each of a sentence's n^3 / 6 possible nodes.
MOST_TREES = 1000


def find_best_parses(
    layer: HashLayer, sentence: Sentence, vectors: Tensor, k: int
) -> list[tuple[Parse, float]]:
    """The k best distinct parses, each with its probability. vectors: [tokens, width]."""
    book, parts = layer.codebook, whole_parts([sentence])
    if not sentence.words:
        return [(assemble(sentence, [], layer.bits, book), 1.0)]
    forced = forced_scores([sentence], parts)
    chart = hash_charts(layer, [sentence], vectors)(parts, forced)
    weights, n = chart.weigh_nodes(0), len(sentence.words)

    def describe(start: int, end: int) -> Sequence[object]:
        if book is None:
            return [True] * (end - start - 1)
        splits = [(start, split, end) for split in range(start + 1, end)]
        kept = end - start == n or bool(forced[0, start, end])
        chains = _find_categories(chart, book, _as_nodes(splits, vectors.device), end - start == n)
        return [chain if chain or kept else None for chain in chains]

    trees = rank_trees(weights, describe, k)
    temperature = layer.calibration.tree_temperature if layer.calibration else 1.0
    total, found = log_total(weights / temperature), []
    for tree in trees:
        if tree.score > trees[0].score - FORCED / 2:  # The others miss a span that is forced.
            nodes = _as_nodes(tree.nodes, vectors.device)
            parse = assemble(
                sentence, read_nodes(chart, nodes, parts, forced, book), layer.bits, book
            )
            found.append((parse, min(float(np.exp(tree.score / temperature - total)), 1.0)))
    return found


def _find_categories(chart: Chart, book: CodeBook, nodes: Nodes, is_root: bool) -> list[object]:
    is_leaf = nodes.is_leaf
    labels = book.find_labels(chart.bit_scores(nodes), is_leaf, torch.full_like(is_leaf, is_root))
    return [book.labels[index].categories for index in labels.tolist()]


def _as_nodes(triples: Sequence[tuple[int, int, int]], device: torch.device) -> Nodes:
    start, split, end = torch.tensor(triples, device=device).T
    return Nodes(torch.zeros_like(start), start, split, end)
