"""A sentence's best few trees."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..chart import Chart, Nodes
from ..chart.ranking import Ranked, log_total, rank_trees
from ..trees.tree import Bounds, Tree
from .assembling import assemble
from .decoding import FORCED, forced_scores, read_nodes, whole_parts
from .network import Network
from .sentence import Sentence
from .vectors import Vectors

MOST_WORDS = 200  # A score is held for each of a sentence's n^3 / 6 possible nodes.
MOST_TREES = 1000
SPARE = 30  # More binary trees than k are labelled, as some will be ill formed and some alike.
DOUBT = 6.0  # A span may be a phrase if its log odds against that are less.


def find_best_trees(
    network: Network, sentence: Sentence, encoded: Tensor, k: int
) -> list[tuple[Tree, float]]:
    """The k best trees that differ in their brackets, each with its probability and no arcs.

    encoded: [tokens, width].
    """
    if not sentence.words:
        return [(network.parse([sentence], encoded)[0], 1.0)]
    book, vectors = network.book, network.shared([sentence], encoded)
    chart, forced = network.chart(vectors), forced_scores([sentence], whole_parts([sentence]))
    weights = chart.weigh_nodes(0)
    temperature = book.calibration.tree_temperature if book and book.calibration else 1.0
    describe = partial(_describe, network, vectors, chart, forced[0])
    binary = rank_trees(weights, describe, k + SPARE if book else k)
    # Any that score far less miss a span that is forced.
    binary = [x for x in binary if x.score > binary[0].score - FORCED / 2]
    candidates = []
    for ranked in binary:
        nodes = _as_nodes(ranked.nodes, encoded.device)
        for wanted in _list_variants(ranked, binary[0]) if book else [None]:
            is_first = ranked is binary[0]
            odds, fit = _label(network, vectors, chart, nodes, forced[0], wanted, is_first)
            candidates.append((ranked.score / temperature, fit, nodes, odds))
    # A tree loses by as much as its labels fit together worse than the first one's.
    scores = [score + min(fit - candidates[0][1], 0) for score, fit, *_ in candidates]
    total = log_total(weights / temperature)
    found: dict[frozenset[Bounds], tuple[Tree, float]] = {}
    used: set[int] = set()  # A binary tree gives one of its variants.
    for place in np.argsort(-np.array(scores), kind="stable"):
        _, _, nodes, odds = candidates[place]
        if len(found) < k and id(nodes) not in used:
            tree = _read_tree(network, sentence, chart, forced, nodes, odds)
            spans = frozenset(x[:2] for x in tree.phrases if tree.count_words(*x[:2]) > 1)
            if spans not in found:
                found[spans] = tree, min(float(np.exp(scores[place] - total)), 1.0)
                used.add(id(nodes))
    return [(_add_functions(network, vectors, tree), chance) for tree, chance in found.values()]


def _describe(
    network: Network, vectors: Vectors, chart: Chart, forced: Tensor, start: int, end: int
) -> Sequence[object]:
    """Whether a span may be a phrase at each split. Trees that differ in no such span are one."""
    if network.book is None or end - start == len(vectors.words) or forced[start, end]:
        return [True] * (end - start - 1)
    nodes = _as_nodes([(start, x, end) for x in range(start + 1, end)], vectors.words.device)
    odds = network.weigh_labels(vectors, nodes, chart.bit_scores(nodes), nodes.is_leaf, False)
    return [likely or None for likely in (odds[:, 1:].amax(1) > odds[:, 0] - DOUBT).tolist()]


def _list_variants(ranked: Ranked, first: Ranked) -> list[Bounds | None]:
    """A tree is labelled freely, and again with its widest new span made a phrase.

    The labeller leans to the reading that the model prefers, and would often dissolve that span.
    """
    known = {(start, end) for start, _, end in first.nodes}
    new = [(start, end) for start, _, end in ranked.nodes if (start, end) not in known]
    return [None, max(new, key=lambda x: x[1] - x[0])] if new else [None]


def _label(
    network: Network,
    vectors: Vectors,
    chart: Chart,
    nodes: Nodes,
    forced: Tensor,
    wanted: Bounds | None,
    is_first: bool,
) -> tuple[Tensor | None, float]:
    """A tree's odds for its labels, and how well they fit together. The first is the parser's."""
    if network.book is None:
        return None, 0.0
    needed = forced > FORCED
    needed[0, -1] |= len(vectors.words) > 1
    needed[wanted or (0, 0)] = True
    needs_category = needed.to(nodes.start.device)[nodes.start, nodes.end]
    odds = network.weigh_labels(vectors, nodes, chart.bit_scores(nodes), needs_category)
    agreed, [fit] = network.reconcile(nodes, odds)
    return odds if is_first and not vectors.sentences[0].required else agreed, fit


def _read_tree(
    network: Network,
    sentence: Sentence,
    chart: Chart,
    forced: Tensor,
    nodes: Nodes,
    odds: Tensor | None,
) -> Tree:
    book, weigh = network.book, None if odds is None else lambda *_: odds
    own = read_nodes(chart, nodes, whole_parts([sentence]), forced, book, weigh)
    return assemble(sentence, own, chart.bits, book.marks if book else None)


def _add_functions(network: Network, vectors: Vectors, tree: Tree) -> Tree:
    head = network.named_heads.get("functions")
    return head.decode(vectors, [tree])[0] if head else replace(tree, has_functions=False)


def _as_nodes(triples: Sequence[tuple[int, int, int]], device: torch.device) -> Nodes:
    start, split, end = torch.tensor(triples, device=device).T
    return Nodes(torch.zeros_like(start), start, split, end)
