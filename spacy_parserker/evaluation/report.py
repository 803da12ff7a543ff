"""Scores for people and programs to read."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..trees.tree import Tree
from .unlabelled import Scores, best_binary, right_branching, score_trees

LABELS_SHOWN = 6


def reference_scores(trees: Sequence[Tree]) -> dict[str, Scores]:
    """A floor and a ceiling to read a model's scores against."""
    return {
        "right branching": score_trees(trees, map(right_branching, trees)),
        "best binary tree": score_trees(trees, map(best_binary, trees)),
    }


def summary(scores: Scores) -> dict[str, Any]:
    return {
        "sentences": scores.sentences,
        "two_word_sentences": scores.two_word_sentences,
        "sentence_f1": scores.sentence_f1,
        "corpus_f1": scores.corpus_f1,
        "recall_by_label": scores.recall_by_label,
    }


def table(results: Mapping[str, Scores]) -> str:
    first = next(iter(results.values()))
    labels = list(first.recall_by_label)[:LABELS_SHOWN]
    lines = [f"{'':<17}{'sentence F1':>12}{'corpus F1':>11}" + "".join(f"{x:>7}" for x in labels)]
    for name, scores in results.items():
        recalls = "".join(f"{100 * scores.recall_by_label[label]:>7.1f}" for label in labels)
        lines.append(
            f"{name:<17}{100 * scores.sentence_f1:>12.1f}{100 * scores.corpus_f1:>11.1f}{recalls}"
        )
    lines.append(
        f"\n{first.sentences} sentences, of which {first.two_word_sentences} have two words and "
        "always score 100. Under each label is its recall."
    )
    return "\n".join(lines)
