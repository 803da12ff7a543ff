"""Random trees, for the tests of patterns."""

from spacy_parserker.patterns.lookup import Lookup
from spacy_parserker.trees.tree import Phrase, Tree

CATEGORIES, TAGS = ["S", "NP", "VP"], ["NN", "VB", "CC", "-LRB-"]
WORDS = ["a", "The", "?", "NP", '"', "{", "b-c"]


def number_nodes(tree):
    """Each node that a match can have, with its number in pre-order."""
    lookup = Lookup(tree)
    return {lookup.describe(row): row for row in range(lookup.size)}


def draw_tree(random, words=WORDS):
    """A tree with unary chains, flat phrases and function tags."""
    size = random.randint(1, 8)
    phrases, waiting = [], [(0, size)]
    while waiting:
        start, end = waiting.pop()
        for _ in range(random.choice([1, 1, 2] if end - start > 1 else [0, 0, 1, 2])):
            functions = random.choice([(), (), ("SBJ",), ("TMP", "PRD")])
            phrases.append(Phrase(start, end, random.choice(CATEGORIES), functions))
        if end - start > 1:
            inner = random.sample(range(start + 1, end), random.randint(1, min(3, end - start - 1)))
            cuts = [start, *sorted(inner), end]
            waiting += reversed([*zip(cuts, cuts[1:], strict=False)])
    tokens, tags = (tuple(random.choices(names, k=size)) for names in (words, TAGS))
    return Tree(tokens, tags, tuple(phrases))
