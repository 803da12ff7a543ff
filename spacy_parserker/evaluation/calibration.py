"""Whether phrases' probabilities mean what they say."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..trees.tree import Bounds, Tree
from .unlabelled import words_before

BINS = 10
SURE = 0.99


def judge_spans(
    gold: Sequence[Tree], predicted: Sequence[Sequence[Bounds]]
) -> list[list[bool | None]]:
    """Whether each predicted span is a gold one. None for a single word or a whole sentence."""
    verdicts = []
    for tree, spans, before in zip(gold, predicted, words_before(gold), strict=True):
        right = {(before[start], before[end]) for start, end, *_ in tree.phrases}
        words = ((before[start], before[end]) for start, end in spans)
        verdicts.append([(a, b) in right if 1 < b - a < before[-1] else None for a, b in words])
    return verdicts


def score_probabilities(
    gold: Sequence[Tree], predicted: Sequence[Mapping[Bounds, float]]
) -> dict[str, float] | None:
    """The calibration error, and the share of the wrong phrases that the parser was sure of.

    The error is the gap between probability and accuracy, averaged over ten bins of equal width.
    """
    verdicts = judge_spans(gold, [list(each) for each in predicted])
    pairs = [
        (probability, right)
        for each, own in zip(predicted, verdicts, strict=True)
        for probability, right in zip(each.values(), own, strict=True)
        if right is not None
    ]
    if not pairs:
        return None
    probabilities, right = np.array(pairs).T
    gaps = np.bincount((probabilities * BINS).astype(int).clip(max=BINS - 1), probabilities - right)
    wrong = probabilities[right == 0]
    return {
        "calibration_error": float(np.abs(gaps).sum() / len(pairs)),
        "wrong_but_sure": float((wrong >= SURE).sum() / max(len(wrong), 1)),
    }
