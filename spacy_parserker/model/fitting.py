"""Dependency trees that agree with a tree of phrases.

They agree if each phrase has one head word, which is the only one to hang from a word outside it,
and if each other phrase just under it hangs from that word, or from a bare word beside it.
``scores`` are as ``arborescence`` has them.
"""

from collections.abc import Collection

import numpy as np

from ..analysis.content_heads import find_content_heads
from ..trees.arcs import Arcs
from ..trees.tree import Bounds, Tree
from .arborescence import best_heads

_RULED = ("S", "SINV", "SQ", "VP", "PP")


class Skeleton:
    """A tree's phrases, and the head word that some scores give each.

    dependents: the bounds of the phrases and words that may not head the phrase above them.
    spans: the sentence, and then each phrase that has a word, in pre-order.
    inside: [spans, tokens].
    tops: each span's head word.
    owners: for each token, the smallest span that it is in and does not head. The root's is 0.
    """

    def __init__(self, tree: Tree, scores: np.ndarray, dependents: Collection[Bounds] = ()) -> None:
        phrases = (x[:2] for x in tree.phrases if x.label and tree.count_words(x.start, x.end))
        self.spans = [*dict.fromkeys([(0, len(tree.tokens)), *phrases])]
        places, (starts, ends) = np.arange(len(scores)), np.array(self.spans).T
        self.inside = (starts[:, None] <= places) & (places < ends[:, None])
        self.is_word = np.isin(places, tree.words)
        heads = self._connect(scores, dependents)
        self.tops = (self.inside & ~(self.inside[:, heads] & (heads >= 0))).argmax(1)
        is_under = self.inside & (self.tops[:, None] != places)
        self.owners = (is_under * np.arange(len(self.spans))[:, None]).max(0)

    def find_top(self, span: Bounds) -> int:
        return int(self.tops[self.spans.index(span)])

    def list_allowed(self, strict: Collection[int] = ()) -> np.ndarray:
        """[n, n]: the arcs that agree. A ``strict`` token hangs from its owner's head word."""
        places = np.arange(len(self.owners))
        is_bare = ~np.isin(places, self.tops)
        is_beside = (self.owners[:, None] == self.owners) & self.is_word
        allowed = is_beside & (is_bare[:, None] | is_bare) & (places[:, None] != places)
        allowed[[*strict, self.tops[0]]] = False
        allowed[places, self.tops[self.owners]] = True
        return allowed

    def _connect(self, scores: np.ndarray, dependents: Collection[Bounds]) -> np.ndarray:
        """The best tree in which each span is connected, and nothing hangs from punctuation."""
        inside = self.inside.astype(np.float64)
        # Any tree leaves each span at least once, and just once if the span is connected.
        faults = inside.T @ (1 - inside)
        np.fill_diagonal(faults, inside.sum(0))
        faults = (faults + ~self.is_word) * (len(dependents) + 1)
        sizes = (self.inside & self.is_word).sum(1)
        for start, end in dependents:
            is_larger = sizes > self.is_word[start:end].sum()
            if (above := np.flatnonzero(self.inside[:, start:end].all(1) & is_larger)).size:
                faults[start:end] += ~self.inside[above[-1]]
                faults[range(start, end), range(start, end)] += 1
        return best_heads(scores - faults * _outweigh(scores))


def list_dependents(tree: Tree, spans: Collection[Bounds]) -> list[Bounds]:
    """The children that the head rules pass over, in the clauses and verb phrases among ``spans``.

    A model that read "like an arrow" as a PP cannot tell which word heads it as a VP.
    """
    tops = find_content_heads(tree)
    return [
        (start, end)
        for span, children in tree.inner_spans.items()
        if span in spans and name_innermost(tree, span) in _RULED
        for start, end in children
        if not start <= tops[span] < end
    ]


def name_innermost(tree: Tree, span: Bounds) -> str:
    """The category of the lowest phrase over a span."""
    return next((x.label for x in reversed(tree.chains.get(span, ())) if x.label), "")


def choose_among(scores: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """The best tree of the allowed arcs, of which there must be one."""
    return best_heads(scores - ~allowed * _outweigh(scores))


def find_crossing(tree: Tree, free: Arcs, skeleton: Skeleton, firm: Collection[Bounds]) -> set[int]:
    """The words whose own arcs cross another, and so could agree with no tree.

    firm: the phrases that a person brought about. Such an arc may meet one only at its head word.
    """
    heads, places = np.array(free.heads), np.arange(len(free.heads))
    is_above, above = np.zeros((len(heads), len(heads) + 1), bool), places
    while (above >= 0).any():
        is_above[places, above] = True
        above = np.append(heads, -1)[above]
    rows = [i for i, span in enumerate(skeleton.spans) if span in firm]
    inside, tops = skeleton.inside[rows], skeleton.tops[rows]
    found = set()
    for word in tree.words:
        head = free.heads[word]
        between = slice(min(word, head) + 1, max(word, head))
        if head >= 0 and (skeleton.is_word[between] & ~is_above[between, head]).any():
            is_parted = inside[:, word] != inside[:, head]
            if not (is_parted & (tops != word) & (tops != head)).any():
                found.add(word)
    return found


def find_raised(free: Arcs, skeleton: Skeleton) -> set[int]:
    """The subjects that are objects of the verb above, as in "We want (S him to go)"."""
    found = set()
    for word, (head, relation) in enumerate(zip(free.heads, free.relations, strict=True)):
        clause = skeleton.tops[skeleton.owners[word]]
        is_open = (free.heads[clause], free.relations[clause]) == (head, "xcomp") and word < clause
        is_under = skeleton.tops[skeleton.owners[clause]] == head
        if is_open and is_under and relation in ("obj", "iobj"):
            found.add(word)
    return found


def find_conventional(tree: Tree, free: Arcs, skeleton: Skeleton) -> set[int]:
    """The words whose own arcs differ from the phrases only as the two notations always do."""
    heads, relations, found = free.heads, free.relations, set()
    copular = {head for head, relation in zip(heads, relations, strict=True) if relation == "cop"}
    for word, head in enumerate(heads):  # As "then" does in "came and then left".
        is_beside = skeleton.owners[word] == skeleton.owners[head]
        if is_beside and word < head and relations[head] == "conj":
            found.add(word)
    for row, (start, end) in enumerate(skeleton.spans):
        if row and tree.chains[start, end][0].label.startswith("WH"):
            # It belongs deep in its clause. It may take a preposition there, or be the predicate.
            top, clause = skeleton.tops[row], np.flatnonzero(skeleton.inside[:row, start])[-1]
            for word in range(end, skeleton.spans[clause][1]):
                if heads[top] == word:
                    found.add(int(top))
                if heads[word] == top and (top in copular or relations[word] in ("case", "nsubj")):
                    found.add(word)
    return found


def _outweigh(scores: np.ndarray) -> float:
    """More than any tree's score can be ahead of another's."""
    return len(scores) * float(np.ptp(scores)) + 1
