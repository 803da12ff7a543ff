"""A treebank's tree as labelled spans of words: one label for each pair of bounds."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .tree import Bounds, Tree


class Label(NamedTuple):
    """A unary chain of categories, outermost first, and for a leaf its part of speech."""

    categories: tuple[str, ...] = ()
    tag: str = ""


ADDED = Label()  # A node that is there only to make the tree binary.


def list_categories(labels: Iterable[Label]) -> tuple[str, ...]:
    return tuple(sorted({category for label in labels for category in label.categories}))


def find_functions(tree: Tree, words: Sequence[int]) -> dict[Bounds, set[str]]:
    """The function tags over each span of words, each after its category, as in "NP SBJ"."""
    found: dict[Bounds, set[str]] = {}
    for phrase in tree.phrases:
        if phrase.functions:
            bounds = bisect_left(words, phrase.start), bisect_left(words, phrase.end)
            names = {f"{phrase.label} {tag}" for tag in phrase.functions}
            if bounds[0] < bounds[1]:
                found.setdefault(bounds, set()).update(names)
    return found


def collapse(tree: Tree, words: Sequence[int]) -> dict[Bounds, Label]:
    """Each span's label. Spans count ``words``, the positions of the tokens that are words."""
    labels = {(w, w + 1): Label((), tree.tags[i] or "X") for w, i in enumerate(words)}
    for start, end, category, *_ in tree.phrases:
        bounds = bisect_left(words, start), bisect_left(words, end)
        if bounds[0] < bounds[1] and category != "ROOT":
            above = labels.get(bounds, ADDED)
            # Without its punctuation, (NP (NP ...) ,) would say the same thing twice.
            if above.categories[-1:] != (category,):
                labels[bounds] = above._replace(categories=(*above.categories, category))
    return labels
