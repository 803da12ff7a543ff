from itertools import product

import pytest
import torch

from spacy_parserker.chart import Chart
from spacy_parserker.model.heads import grammar
from spacy_parserker.model.heads.categories import NEVER
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.trees.labels import ADDED, Label

TREES = [*read_trees("(S (NP (N a)) (VP (V b) (NP (N c)) (NP (N d))) (. .))" * 99)]
PHRASES = [ADDED, Label(("NP",)), Label(("S", "VP"))]
LABELS = [*PHRASES, Label((), "V"), Label(("NP",), "N")]


@pytest.fixture(scope="module")
def learnt():
    head = grammar.Grammar(None)
    head.learn([Sentence(tree.tokens) for tree in TREES], TREES)
    return head


def test_rules_are_counted_over_words(learnt):
    assert learnt.rules == {". S": 99, "S NP VP": 99, "VP V NP NP": 99, "NP N": 297}
    assert (
        learnt._weigh_phrase("VP", ("V", "NP", "NP")) == 0 > learnt._weigh_phrase("VP", ("NP", "V"))
    )


def weigh_tree(head, nodes, chosen):
    rows, total = zip(nodes.is_leaf.tolist(), chosen, strict=True), 0.0

    def read():
        nonlocal total
        is_leaf, index = next(rows)
        seen = (LABELS[index].tag,) if is_leaf else read() + read()
        for category in reversed(LABELS[index].categories):
            total, seen = total + head._weigh_phrase(category, seen), (category,)
        return seen

    top = read()
    return total + head._weigh_phrase(grammar.EDGE, top)


@pytest.mark.parametrize("seed", range(6))
def test_with_a_wide_beam_the_labels_are_those_of_brute_force(learnt, seed, monkeypatch):
    monkeypatch.setattr(grammar, "BEAM", 1000)
    monkeypatch.setattr(grammar, "MARGIN", 100)
    torch.manual_seed(seed)
    nodes = Chart([4], spans=torch.randn(1, 5, 5)).best()
    is_wrong = nodes.is_leaf[:, None] != (torch.arange(5) >= len(PHRASES))
    odds = torch.randn(7, 5).masked_fill(is_wrong, NEVER).log_softmax(1)
    totals = {
        chosen: odds[range(7), chosen].sum().item() + weigh_tree(learnt, nodes, chosen)
        for chosen in product(*([3, 4] if leaf else [0, 1, 2] for leaf in nodes.is_leaf))
    }
    chosen, [score] = learnt.choose(LABELS, nodes, odds)
    assert score == pytest.approx(max(totals.values())) == totals[tuple(chosen)]
