"""Scoring a model on gold trees while it trains."""

from collections.abc import Sequence

from ..evaluation.attachment import ArcScores
from ..evaluation.labelled import LabelledScores
from ..evaluation.unlabelled import score_trees
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from ..trees.tree import Tree
from .views import Views

AT_ONCE = 500  # Sentences whose vectors are held.


def parse_gold(model: ParserModel, views: Views, gold: Sequence[Tree]) -> list[Tree]:
    """A tree for each gold one's tokens. A frozen encoder reads them once, for all runs."""
    found = []
    for first in range(0, len(gold), AT_ONCE):
        sentences = [Sentence(tree.tokens) for tree in gold[first : first + AT_ONCE]]
        vectors = views.read_clean(model.encoder, [sentence.tokens for sentence in sentences])
        found += model.parse_sentences(sentences, None, dict(zip(sentences, vectors, strict=True)))
    return found


def judge_model(model: ParserModel, views: Views, gold: Sequence[Tree]) -> float:
    """Labelled F1, or for a model with no categories the mean of the sentences' unlabelled F1."""
    found = parse_gold(model, views, gold)
    if not model.network.book:
        return score_trees(gold, ([x[:2] for x in tree.phrases] for tree in found)).sentence_f1
    scores = LabelledScores()
    for pair in zip(gold, found, strict=True):
        scores.add(*pair)
    return scores.overall["f"]


def judge_arcs(model: ParserModel, views: Views, gold: Sequence[Tree]) -> float | None:
    """LAS, if both the model and some of the trees have arcs."""
    scores, gold = (
        ArcScores(),
        [tree for tree in gold if tree.arcs and "arcs" in model.network.heads],
    )
    for own, found in zip(gold, parse_gold(model, views, gold), strict=True):
        assert own.arcs and found.arcs
        scores.add(own.arcs, found.arcs)
    return scores.overall["las"] if gold else None
