"""The second stage of en_labelled: arcs and a labeller, over its encoder as that stands."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch
from torch import Tensor

from spacy_parserker.learning.loop import Schedule
from spacy_parserker.learning.objectives import Lesson, Supervised, add_labeller, measure_labels
from spacy_parserker.learning.trainer import Health, Trainer, keep_trainable
from spacy_parserker.model.decoding import FORCED
from spacy_parserker.model.heads.arcs import list_relations
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.trees.labels import collapse
from spacy_parserker.trees.tree import Tree

from ..languages.ud import Varied, over_words
from ..second_stage import ArcTrainer, SecondStage
from .hyphens import space_hyphens
from .kinds import repeat_rare_kinds
from .mix import Corpora
from .names import learn_names
from .reworking import Reworker

NEW_HEAD = 8.0  # The labeller's learning rate, over that of the layers that have learnt already.


def add_heads(stage: SecondStage, corpora: Corpora, varied: Varied) -> None:
    _learn_arcs(stage, varied)
    trees = corpora.training_trees(stage.seed)
    _learn_labels(stage, trees, dev := corpora.dev_trees()[::12])
    learn_inversions(stage, trees, dev)
    learn_names(stage, trees, dev)


def read_ewt(sentences: Sequence[str]) -> list[Tree]:
    """EWT's arcs, over words as spaCy splits them. The phrases made from them are left out."""
    trees = (replace(over_words(sentence), phrases=()) for sentence in sentences)
    return [replace(x, arcs=x.arcs and x.arcs._replace(unstated=frozenset())) for x in trees]


def _learn_arcs(stage: SecondStage, varied: Varied) -> None:
    trees = read_ewt(varied.training("en_ewt"))
    stage.model.network.add_head("arcs", relations=list_relations(trees), layers=3).drop = 0.2
    trainer = ArcTrainer(stage.model, Supervised(), stage.views)
    lessons = keep_trainable([*map(Lesson.from_tree, trees)])
    dev = read_ewt(varied.held_out("en_ewt", "dev")[::3])
    stage.run(trainer, lessons, 5, Schedule([0.002], nodes=1000, dropout=0.15), dev)


def _learn_labels(stage: SecondStage, trees: list[Tree], dev: list[Tree]) -> None:
    """The layers under the labeller learn on slowly, with more trees of some rare kinds."""
    network, trees = stage.model.network, trees + repeat_rare_kinds(trees, Random(stage.seed))
    lessons = keep_trainable([*map(Lesson.from_tree, trees)])
    assert network.book
    network.book.expect([x.sentence for x in lessons], [x.tree for x in lessons if x.tree], False)
    add_labeller(network, width=96)
    network.named_heads["labeller"].rate_factor = NEW_HEAD
    trainer = Trainer(stage.model, Supervised(), stage.views)
    schedule = Schedule([0.0005], nodes=1000, dropout=0.1)
    stage.run(trainer, lessons, 1.2, schedule, dev)


def learn_inversions(stage: SecondStage, trees: list[Tree], dev: list[Tree]) -> None:
    """The labeller alone learns many more clauses like "Says Ann: ...", and hyphenated words.

    The grammar is counted here too.
    """
    network, rng = stage.model.network, Random(stage.seed)
    network.add_head("grammar").learn([Sentence(tree.tokens) for tree in trees], trees)
    own = rng.sample(trees, len(trees) // 5)
    reworker = Reworker(own, rng)
    own = own + [reworker.make("inverted-speech") for _ in range(len(own) // 12)]
    own += [tree for tree in trees if "SINV" in tree.labels[1:]]
    own += (x for x in repeat_rare_kinds(trees, rng) if len(x.tokens) < 14)
    own += [tree for tree in trees if "HYPH" in tree.tags and len(tree.tokens) < 15]
    lessons = keep_trainable([Lesson(Sentence(x.tokens, space_hyphens(x)), x) for x in own])
    book = network.book
    assert book
    known = {*book.labels}.difference(book.labels[i] for i in book.unused)
    lessons = [
        x for x in lessons if x.tree and known >= {*collapse(x.tree, x.sentence.words).values()}
    ]
    network.named_heads["labeller"].rate_factor = 1.0
    trainer = _LabelTrainer(stage.model, Supervised(), stage.views)
    stage.run(trainer, lessons, 1, Schedule([0.0015], nodes=1000, dropout=0.0), dev)


class _LabelTrainer(Trainer):
    """Trains the labeller alone, so that no bracket moves."""

    def learn_from(self, lessons: Sequence[Lesson], drawn: list[Tensor], drop: float) -> Health:
        network, sentences = self.model.network, [lesson.sentence for lesson in lessons]
        assert network.book
        table = network.book.label_spans(sentences, [x.tree for x in lessons if x.tree])
        with torch.no_grad():
            vectors = network.shared(sentences, drawn[0], drop)
            chart = network.chart(vectors, 2 * FORCED * (table > 0))
        loss = measure_labels(network, vectors, chart, chart.best(), table.to(drawn[0].device))
        loss.backward()
        return Health(loss.item(), 0, 0, 0)
