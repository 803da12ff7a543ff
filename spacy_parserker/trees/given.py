"""A tree that was given, as by a treebank, in the form that a model's trees have."""

from itertools import accumulate

from .parse import Leaf, Parse
from .punctuation import find_words
from .tree import Bounds, Phrase, Tree


def bound_tokens(tree: Tree) -> list[Bounds]:
    """Each token's bounds in characters, with a space between each two tokens."""
    starts = accumulate((len(token) + 1 for token in tree.tokens), initial=0)
    return [(start, start + len(token)) for token, start in zip(tree.tokens, starts, strict=False)]


def to_parse(tree: Tree) -> Parse:
    """A parse with a node for the sentence, for each word, and for each span that is a phrase."""
    bounds = bound_tokens(tree)
    words = find_words(tree.tokens, [True] * len(bounds))
    chains: dict[Bounds, list[Phrase]] = {(0, len(bounds)): [], **{(i, i + 1): [] for i in words}}
    for phrase in tree.phrases:
        chains.setdefault(phrase[:2], []).append(phrase)
    nodes = sorted(chains, key=lambda node: (node[0], -node[1]))
    offsets = [start for start, _ in bounds]
    return Parse(
        text=" ".join(tree.tokens),
        starts=[bounds[start][0] for start, _ in nodes],
        ends=[bounds[end - 1][1] for _, end in nodes],
        codes=[None] * len(nodes),
        probabilities=[1.0] * len(nodes),
        labels=[tuple(phrase.label for phrase in chains[node]) for node in nodes],
        functions=[tuple(phrase.functions for phrase in chains[node]) for node in nodes],
        tags=dict(zip(offsets, tree.tags, strict=True)),
        tokens=[*map(Leaf, tree.tokens, offsets, tree.tags)],
    )
