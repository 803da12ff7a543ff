"""The labeller learns what "World Cup" is in "the World Cup final", if a user forces it.

The treebanks leave such words flat, so the only phrases that they show there are ADJP and NAC.
"""

import re
from collections.abc import Sequence
from copy import deepcopy
from random import Random
from typing import cast

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from spacy_parserker.learning.loop import Schedule
from spacy_parserker.learning.objectives import Lesson, Supervised
from spacy_parserker.learning.trainer import Health, Trainer, keep_trainable
from spacy_parserker.model.decoding import FORCED, forced_scores, whole_parts
from spacy_parserker.model.heads.grammar import Grammar
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.trees.labels import Label
from spacy_parserker.trees.tree import Bounds, Phrase, Tree

from ..second_stage import SecondStage
from .hyphens import space_hyphens

TREES = 8000
WEIGHT = 0.08  # Of a forced node's loss, against the mean change in all the nodes' odds.


def learn_names(stage: SecondStage, trees: list[Tree], dev: list[Tree]) -> None:
    """The grammar counts the forced phrases too, or it would overrule the labeller."""
    rng, lessons, nested = Random(stage.seed), [], list[Tree]()
    for tree in rng.sample(trees, min(TREES, len(trees))):
        spans = list_nominals(tree)
        names = [(a, b) for a, b in spans if tree.tags[a] == tree.tags[b - 1] == "NNP"]
        forced = [rng.choice(names or spans)] if spans else []
        lessons.append(Lesson(Sentence(tree.tokens, space_hyphens(tree), forced), tree))
        nested += (tree.with_phrases([*tree.phrases, Phrase(*x, "NP")]) for x in forced)
    grammar = cast(Grammar, stage.model.network.heads["grammar"])
    grammar.learn([Sentence(tree.tokens) for tree in nested], nested)
    schedule = Schedule([0.0005], nodes=1000, dropout=0.0)
    stage.run(_NameTrainer(stage), keep_trainable(lessons), 1, schedule, dev)


def list_nominals(tree: Tree) -> list[Bounds]:
    """The runs of adjectives and nouns that end in a noun, and are only a part of a flat NP."""
    spans = []
    for node, children in enumerate(tree.children):
        if tree.labels[node] == "NP":
            for last, end in enumerate(children, 1):
                for first in range(last == len(children), last - 1):
                    shape = " ".join(tree.labels[x] for x in children[first:last])
                    if re.fullmatch(r"(JJ |NN\w* )+NN\w*", shape):
                        spans.append((tree.nodes[children[first]].start, tree.nodes[end].end))
    return spans


class _NameTrainer(Trainer):
    """A forced node is an NP if it must be a phrase. All the other odds stay as they were."""

    def __init__(self, stage: SecondStage) -> None:
        super().__init__(stage.model, Supervised(), stage.views)
        self.earlier = deepcopy(stage.model.network)

    def learn_from(self, lessons: Sequence[Lesson], drawn: list[Tensor], drop: float) -> Health:
        network, sentences = self.model.network, [lesson.sentence for lesson in lessons]
        assert network.book
        forced = forced_scores(sentences, whole_parts(sentences))
        with torch.no_grad():
            vectors = network.shared(sentences, drawn[0], drop)
            chart = network.chart(vectors, forced)
            nodes = chart.best()
            bits, nowhere = chart.bit_scores(nodes), torch.zeros_like(nodes.is_leaf)
        with torch.random.fork_rng():  # The earlier labeller gets the same dropout.
            earlier = self.earlier.weigh_labels(vectors, nodes, bits, nowhere).detach().softmax(1)
        loss = cross_entropy(network.weigh_labels(vectors, nodes, bits, nowhere), earlier)
        is_forced = forced.to(bits.device)[nodes.sentence, nodes.start, nodes.end] > FORCED
        odds = network.weigh_labels(vectors, nodes, bits, is_forced)[is_forced].log_softmax(1)
        loss -= WEIGHT * odds[:, network.book.indices[Label(("NP",))]].sum() / max(len(odds), 1)
        loss.backward()
        return Health(loss.item(), 0, 0, 0)
