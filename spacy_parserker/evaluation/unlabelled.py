"""Unlabelled bracket scores, by the protocol of Kim et al. (2019)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from ..errors import ParserkerError
from ..trees.punctuation import is_word
from ..trees.tree import Bounds, Tree, find_parents

WORD_TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM "  # noqa: SIM905
    "TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB".split()
)


class Match(NamedTuple):
    """One sentence's counts, and the labels of the gold phrases that were found and missed."""

    words: int
    shared: int
    gold: int
    predicted: int
    found: list[str]
    missed: list[str]

    @property
    def scores(self) -> tuple[float, float, float]:
        """The means of the sentences' precision, recall and F1."""
        spans = self.gold + self.predicted
        return (
            self.shared / self.predicted if self.predicted else float(not self.gold),
            self.shared / self.gold if self.gold else 1.0,
            2 * self.shared / spans if spans else 1.0,
        )


class Scores:
    """Unlabelled scores over some sentences. Every figure is a share, from 0 to 1."""

    def __init__(self, matches: list[Match]) -> None:
        self.matches, self.sentences = matches, len(matches)

    def of_length(self, least: int, most: float) -> "Scores":
        return Scores([match for match in self.matches if least <= match.words <= most])

    @property
    def two_word_sentences(self) -> int:
        """How many sentences have two words. Those always score 1."""
        return self.of_length(2, 2).sentences

    @property
    def sentence_means(self) -> list[float]:
        """Precision, recall and F1."""
        return [fmean(column) for column in zip(*(m.scores for m in self.matches), strict=True)]

    @property
    def sentence_f1(self) -> float:
        return self.sentence_means[2]

    @property
    def corpus_f1(self) -> float:
        spans = sum(match.gold + match.predicted for match in self.matches)
        return 2 * sum(match.shared for match in self.matches) / spans if spans else 1.0

    @property
    def corpus_f1_with_root(self) -> float:
        """Corpus F1 in which the whole sentence is a span, as in Klein and Manning (2002)."""
        spans = sum(match.gold + match.predicted + 2 for match in self.matches)
        return 2 * sum(match.shared + 1 for match in self.matches) / spans

    @property
    def recall_by_label(self) -> dict[str, float]:
        """Each gold label's recall, the commonest label first."""
        found = Counter(label for match in self.matches for label in match.found)
        labels = (label for match in self.matches for label in match.found + match.missed)
        return {label: found[label] / n for label, n in Counter(sorted(labels)).most_common()}


def scored_words(gold: Sequence[Tree]) -> list[list[bool]]:
    """Which tokens count: those with a Penn word tag, or under other tags all but punctuation."""
    penn = [[tag in WORD_TAGS for tag in tree.tags] for tree in gold]
    if 2 * sum(map(sum, penn)) >= sum(map(len, penn)):
        return penn
    pairs = (zip(tree.tokens, tree.tags, strict=True) for tree in gold)
    return [[is_word(token) and tag != "PU" for token, tag in each] for each in pairs]


def words_before(gold: Sequence[Tree]) -> list[list[int]]:
    """For each tree, from a position among its tokens to one among its scored words."""
    return [[0, *accumulate(map(int, words))] for words in scored_words(gold)]


def score_trees(gold: Iterable[Tree], predicted: Iterable[Iterable[Bounds]]) -> Scores:
    """Score ``predicted`` spans of the gold tokens, with both projected onto the words."""
    gold = list(gold)
    triples = zip(gold, predicted, words_before(gold), strict=True)
    matches = [_match(tree, spans, before) for tree, spans, before in triples if before[-1] > 1]
    if not matches:
        raise ParserkerError("No gold tree has two or more words. Give trees of whole sentences.")
    return Scores(matches)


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


def _match(gold: Tree, predicted: Iterable[Bounds], before: list[int]) -> Match:
    def counts(start: int, end: int) -> bool:
        return 1 < before[end] - before[start] < before[-1]

    labelled = {(before[s], before[e], label) for s, e, label, *_ in gold.phrases if counts(s, e)}
    expected = {(start, end) for start, end, _ in labelled}
    spans = {(before[start], before[end]) for start, end in predicted if counts(start, end)}
    found = [label for start, end, label in labelled if (start, end) in spans]
    missed = [label for start, end, label in labelled if (start, end) not in spans]
    return Match(before[-1], len(expected & spans), len(expected), len(spans), found, missed)
