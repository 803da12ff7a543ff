"""Several parsers' scores on one treebank, as plain values."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..trees.tree import Tree
from .calibration import score_probabilities
from .codes import code_agreement, search_agreement
from .labelled import LabelledScores
from .predictions import Prediction
from .significance import bootstrap_interval, paired_p_value
from .unlabelled import Scores, best_binary, right_branching, score_trees

Report = dict[str, dict[str, Any]]  # By parser.
LENGTHS = {
    "2-10": (2, 10),
    "11-20": (11, 20),
    "21-30": (21, 30),
    "31-40": (31, 40),
    "41+": (41, math.inf),
}


def reference_scores(trees: Sequence[Tree]) -> dict[str, Scores]:
    """A floor and a ceiling to read a model's scores against."""
    return {
        "right branching": score_trees(trees, map(right_branching, trees)),
        "best binary tree": score_trees(trees, map(best_binary, trees)),
    }


def compare(
    gold: Sequence[Tree], parsers: Mapping[str, Sequence[Prediction]], codes: bool = False
) -> Report:
    """A report on several parsers. The paired test is between each parser and the first."""
    scores = {name: score_trees(gold, (p.spans for p in each)) for name, each in parsers.items()}
    scores |= reference_scores(gold)
    first = next(iter(scores.values()))
    report = {name: _summary(each, first) for name, each in scores.items()}
    for name, predictions in parsers.items():
        report[name]["failed"] = sum(prediction.tree.failed for prediction in predictions)
        if any(prediction.tree.is_labelled for prediction in predictions):
            report[name]["labelled"] = _labelled(gold, predictions)
        if found := score_probabilities(gold, [each.probabilities for each in predictions]):
            report[name]["probabilities"] = found
        signatures = [each.signatures for each in predictions]
        for key, measure in ("codes", code_agreement), ("search", search_agreement):
            if codes and (found := measure(gold, signatures)):
                report[name][key] = found
    return report


def _summary(scores: Scores, first: Scores) -> dict[str, Any]:
    values, firsts = ([match.scores[2] for match in each.matches] for each in (scores, first))
    parts = {name: scores.of_length(*lengths) for name, lengths in LENGTHS.items()}
    short = parts["2-10"]
    return {
        "sentences": scores.sentences,
        "two_word_sentences": scores.two_word_sentences,
        "sentence_f1": scores.sentence_f1,
        "corpus_f1": scores.corpus_f1,
        "recall_by_label": scores.recall_by_label,
        "interval": bootstrap_interval(values),
        "p_value": None if scores is first else paired_p_value(values, firsts),
        "f1_by_length": {name: part.sentence_f1 for name, part in parts.items() if part.sentences},
        "wsj10": {
            "sentences": short.sentences,
            "f1": short.corpus_f1_with_root if short.sentences else None,
        },
    }


def _labelled(gold: Sequence[Tree], predictions: Sequence[Prediction]) -> dict[str, Any]:
    scores = LabelledScores()
    for tree, prediction in zip(gold, predictions, strict=True):
        scores.add(tree, prediction.tree)
    others = {"exact_match": scores.exact_match, "tag_accuracy": scores.tag_accuracy}
    return {**scores.overall, **others, "by_label": scores.by_label}
