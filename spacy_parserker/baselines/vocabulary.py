"""Words as numbers, and classes of words that are used alike."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch.nn.functional import normalize

from ..trees.spelling import plain
from .clusters import find_centres

EDGE, UNKNOWN = 0, 1
MOST_WORDS = 10_000
NEIGHBOURS = 250  # The commonest words, next to which the others are counted.
DIMENSIONS = 50


class Vocabulary:
    """Numbers for words. One that is not listed is known by its shape and ending, if at all."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)
        self._numbers = {entry: number for number, entry in enumerate(entries, 2)}

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Vocabulary":
        """The words that come twice or more, the commonest first, and the shapes of the rest."""
        words = [word for sentence in sentences for word in sentence]
        counts = Counter(map(_spelling, words))
        known = {entry: n for entry, n in counts.most_common(MOST_WORDS) if n > 1}
        shapes = Counter(_shape(word) for word in words if _spelling(word) not in known)
        return cls([*known, *(shape for shape, n in shapes.most_common() if n >= 5)])

    def __len__(self) -> int:
        return len(self.entries) + 2

    def __call__(self, words: Iterable[str]) -> list[int]:
        find = self._numbers.get
        return [find(_spelling(word)) or find(_shape(word), UNKNOWN) for word in words]


def induce_classes(sentences: Sequence[Sequence[int]], size: int, count: int) -> list[int]:
    """A class for each of ``size`` words, from the words on either side of it (Schütze 1995)."""
    text = torch.tensor([EDGE, *(word for sentence in sentences for word in [*sentence, EDGE])])
    neighbours = text.clamp(max=NEIGHBOURS)
    left, right = torch.zeros(2, size, NEIGHBOURS + 1)
    left.index_put_((text[1:], neighbours[:-1]), torch.ones(()), accumulate=True)
    right.index_put_((text[:-1], neighbours[1:]), torch.ones(()), accumulate=True)
    vectors = torch.cat([normalize(left.sqrt()), normalize(right.sqrt())], 1)
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T
    # The centres come from the commonest words, which are the best known.
    centres = find_centres(vectors[UNKNOWN + 1 :][: 2 * NEIGHBOURS] if size > 2 else vectors, count)
    return (vectors @ centres.T).argmax(1).tolist()


def _spelling(word: str) -> str:
    return re.sub(r"\d[\d.,]*", "0", plain(word).lower())


def _shape(word: str) -> str:
    return "rare, capital" if word[:1].isupper() else f"rare, -{_spelling(word)[-2:]}"
