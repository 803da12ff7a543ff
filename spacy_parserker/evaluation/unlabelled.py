"""Unlabelled bracket scores, by the protocol of Kim et al. (2019)."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from statistics import fmean

from ..errors import ParserkerError
from ..trees.tree import Tree, find_parents

Bounds = tuple[int, int]
WORD_TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM "  # noqa: SIM905
    "TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)


class Scores:
    """Adds up sentences. Every figure is a share, from 0 to 1."""

    def __init__(self) -> None:
        self.two_word_sentences = 0  # They always score 1.
        self._sentences: list[tuple[float, float, float]] = []
        self._totals: Counter[str] = Counter()
        self._by_label: Counter[str] = Counter()
        self._found_by_label: Counter[str] = Counter()

    def add(self, gold: Tree, predicted: Iterable[Bounds]) -> None:
        """``predicted`` are spans of the gold tokens. Both are projected onto its words."""
        before = _words_before(gold)
        n = before[-1]
        self._totals.update(tokens=len(gold.tokens), words=n)
        if n < 2:
            return

        def counts(start: int, end: int) -> bool:
            return 1 < before[end] - before[start] < n

        labelled = {(before[s], before[e], label) for s, e, label in gold.phrases if counts(s, e)}
        expected = {(start, end) for start, end, _ in labelled}
        found = {(before[start], before[end]) for start, end in predicted if counts(start, end)}
        shared = len(expected & found)
        precision = shared / len(found) if found else float(not expected)
        recall = shared / len(expected) if expected else 1.0
        f1 = 2 * shared / (len(expected) + len(found)) if expected or found else 1.0
        self._sentences.append((precision, recall, f1))
        self.two_word_sentences += n == 2
        self._totals.update(shared=shared, gold=len(expected), predicted=len(found))
        self._by_label.update(label for _, _, label in labelled)
        self._found_by_label.update(label for s, e, label in labelled if (s, e) in found)

    def check(self) -> None:
        """Refuse figures that would mean nothing."""
        if 2 * self._totals["words"] < self._totals["tokens"] or not self._sentences:
            raise ParserkerError(
                "These gold trees have too few words with Penn tags, such as NN, to be scored. "
                "Give trees of two or more words that use the Penn Treebank's tags."
            )

    @property
    def sentences(self) -> int:
        return len(self._sentences)

    @property
    def sentence_means(self) -> list[float]:
        """Precision, recall and F1."""
        return [fmean(column) for column in zip(*self._sentences, strict=True)]

    @property
    def sentence_f1(self) -> float:
        return self.sentence_means[2]

    @property
    def corpus_f1(self) -> float:
        spans = self._totals["gold"] + self._totals["predicted"]
        return 2 * self._totals["shared"] / spans if spans else 1.0

    @property
    def recall_by_label(self) -> dict[str, float]:
        """The commonest label first."""
        return {key: self._found_by_label[key] / n for key, n in self._by_label.most_common()}


def score_trees(gold: Iterable[Tree], predicted: Iterable[Iterable[Bounds]]) -> Scores:
    scores = Scores()
    for tree, spans in zip(gold, predicted, strict=True):
        scores.add(tree, spans)
    scores.check()
    return scores


def right_branching(gold: Tree) -> list[Bounds]:
    return [(start, len(gold.tokens)) for start in range(len(gold.tokens))]


def best_binary(gold: Tree) -> list[Bounds]:
    """A binary tree that holds every gold phrase: the best that a binary parser can do."""
    n = len(gold.tokens)
    spans = {(0, n), *((i, i + 1) for i in range(n)), *(phrase[:2] for phrase in gold.phrases)}
    starts, ends = zip(*sorted(spans, key=lambda span: (span[0], -span[1])), strict=True)
    # Each child is joined with all its sisters to the right.
    joined = zip(starts, find_parents(starts, ends), strict=True)
    return [*spans, *((start, ends[parent]) for start, parent in joined if parent >= 0)]


def _words_before(gold: Tree) -> list[int]:
    return [0, *accumulate(int(tag in WORD_TAGS) for tag in gold.tags)]
