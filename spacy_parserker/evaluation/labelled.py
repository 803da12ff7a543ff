"""Labelled bracket scores, as EVALB gives them with COLLINS.prm (Sekine and Collins 1997)."""

from collections import Counter
from itertools import accumulate

from ..trees.tree import Phrase, Tree

DELETED_TAGS = frozenset([",", ":", "``", "''", ".", "PUNCT"])  # The last is the universal tag.
DELETED_LABELS = frozenset(["TOP", "ROOT"])
SAME_LABELS = {"PRT": "ADVP"}


class LabelledScores:
    """Labelled scores, added up over sentences. Every figure is a share, from 0 to 1."""

    def __init__(self) -> None:
        self.sentences = self._exact = self._tokens = self._tagged = 0
        self._gold: Counter[str] = Counter()
        self._predicted: Counter[str] = Counter()
        self._shared: Counter[str] = Counter()

    def add(self, gold: Tree, predicted: Tree) -> None:
        """Count one sentence. The trees have the same tokens, and gold tags mark punctuation."""
        kept = [tag not in DELETED_TAGS for tag in gold.tags]
        before = [0, *accumulate(map(int, kept))]
        expected, found = _brackets(gold, before), _brackets(predicted, before)
        self._gold.update(phrase.label for phrase in expected.elements())
        self._predicted.update(phrase.label for phrase in found.elements())
        self._shared.update(phrase.label for phrase in (expected & found).elements())
        self.sentences += 1
        self._exact += expected == found
        self._tokens += before[-1]
        self._tagged += sum(
            k and a == b for k, a, b in zip(kept, gold.tags, predicted.tags, strict=True)
        )

    @property
    def overall(self) -> dict[str, float]:
        """Precision, recall and F1, under the keys p, r and f."""
        return _prf(self._shared.total(), self._predicted.total(), self._gold.total())

    @property
    def by_label(self) -> dict[str, dict[str, float]]:
        """Each label's scores, the commonest gold label first."""
        labels = [*dict(self._gold.most_common()), *sorted(self._predicted.keys() - self._gold)]
        return {x: _prf(self._shared[x], self._predicted[x], self._gold[x]) for x in labels}

    @property
    def exact_match(self) -> float:
        return self._exact / max(self.sentences, 1)

    @property
    def tag_accuracy(self) -> float:
        return self._tagged / max(self._tokens, 1)


def _brackets(tree: Tree, before: list[int]) -> Counter[Phrase]:
    """A tree's scored brackets. One that stands twice counts twice."""
    return Counter(
        Phrase(before[start], before[end], SAME_LABELS.get(label, label))
        for start, end, label, *_ in tree.bracketed.phrases
        if before[start] < before[end] and label not in DELETED_LABELS
    )


def _prf(shared: int, predicted: int, gold: int) -> dict[str, float]:
    f1 = 2 * shared / max(predicted + gold, 1)
    return {"p": shared / max(predicted, 1), "r": shared / max(gold, 1), "f": f1}
