"""What a tree's arcs say of its phrases: each one's head word, and its relation."""

from ..errors import ParserkerError
from .arcs import Arcs, measure_depths
from .tree import Tree

# A phrase may hold several words that hang equally high, as the clause in "want him to go" does.
# Then a predicate or what is left of one comes first, an argument next, and a function word last.
_RANKS = {"xcomp": 0, "cop": 0, "aux": 0, "nsubj": 1, "obj": 1, "iobj": 1}
_RANKS |= {"det": 3, "case": 3, "mark": 3, "cc": 3}
_OTHER_RANK = 2


def require_arcs(tree: Tree) -> Arcs:
    """A whole sentence's arcs. One of white space alone needs none."""
    if tree.arcs is None and tree.tokens:
        raise ParserkerError(
            "This tree has no dependencies. Parse its text with a model that gives them, such as "
            "en_labelled or xx_labelled, or read it from CoNLL-U."
        )
    return tree.arcs or Arcs((), (), (), ())


def find_heads(tree: Tree) -> list[int]:
    """For each of ``tree.nodes``, the position of its word that is nearest to the arcs' root.

    Punctuation heads only a node that has nothing else.
    """
    arcs = require_arcs(tree)
    order = [
        (relation == "punct", depth, _RANKS.get(relation.partition(":")[0], _OTHER_RANK), i)
        for i, (relation, depth) in enumerate(
            zip(arcs.relations, measure_depths(arcs.heads), strict=True)
        )
    ]
    best, parents = [order[node.start] for node in tree.nodes], tree.parents
    for node in reversed(range(len(best))):
        if (parent := parents[node]) >= 0:
            best[parent] = min(best[parent], best[node])
    return [key[-1] for key in best]


def find_relations(tree: Tree) -> list[str]:
    """For each of ``tree.nodes``, its head's relation, or "" if its parent has that head too."""
    heads, relations = find_heads(tree), require_arcs(tree).relations
    return [
        "" if parent >= 0 and heads[parent] == head else relations[head]
        for head, parent in zip(heads, tree.parents, strict=True)
    ]
