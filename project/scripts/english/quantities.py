"""Rules that give amounts their classic Penn shape. The examples show the result."""

import re

from spacy_parserker.trees.editing import add_phrase, relabel, remove_phrases
from spacy_parserker.trees.tree import Phrase, Tree

from .rules import flatten, group, parts, rule, shape, span, token

LARGE = {"hundred", "thousand", "million", "billion", "trillion"}


@rule("NP WHNP", "QP .+")
def _open_partitives(tree: Tree, node: int) -> Tree:
    """(NP (NP some) (PP of (NP my work))), where MASC has (NP (QP some of) my work)."""
    amount, *rest = parts(tree, node)
    if len(parts(tree, amount)) < 2 or token(tree, of := tree.children[amount][-1]).lower() != "of":
        return tree
    if shape(tree, node) != "QP NP":
        tree = group(tree, of + 1, rest[-1], "NP")
    some = tree.nodes[amount]._replace(end=tree.nodes[of].start, label="NP")
    tree = add_phrase(remove_phrases(tree, [amount]), some, node)
    tree = add_phrase(tree, Phrase(some.end, tree.nodes[node].end, "PP"), node)
    if not re.fullmatch(r"(RB|JJR|RBR|IN) .*CD( NNS?)?", shape(tree, amount)):
        return tree
    *others, last = tree.children[amount]
    return group(tree, others[0], last if tree.labels[last] == "CD" else others[-1], "QP")


@rule("QP")
def _flatten_quantities(tree: Tree, node: int) -> Tree:
    """A QP holds only tokens. A plain amount is no QP: (NP $ 5), (NP a few days)."""
    tree = flatten(tree, node)
    is_plain = re.fullmatch(r"\S+|\$ CD|DT (JJ|NN|JJR)|JJ CD|CD JJR", shape(tree, node))
    is_range = [tree.tags[at] for at in span(tree, node)] == ["CD", "HYPH", "CD"]
    return remove_phrases(tree, [node]) if is_plain or is_range else tree


def _group_large_numbers(tree: Tree) -> Tree:
    """(NP (QP $ 5 million)) and (NP (QP 5 million) people)"""
    for node in reversed([i for i, label in enumerate(tree.labels[:-1]) if label == "CD"]):
        sisters = tree.children[parent := tree.parents[node]]
        is_large = node + 1 in sisters and token(tree, node + 1).lower() in LARGE
        if is_large and tree.labels[parent] != "QP":
            has_sign = node - 1 in sisters and tree.labels[node - 1] == "$"
            tree = group(relabel(tree, node + 1, "CD"), node - has_sign, node + 1, "QP")
    return tree


@rule("NP NML", ".*(CD|QP|NML).*")
def _mark_modifying_amounts(tree: Tree, node: int) -> Tree:
    """(NP a (ADJP $ 5) fee), (NP a (ADJP 5 %) rise), (NP a (ADJP (QP $ 5 million)) loan)"""
    for at, child in reversed([*enumerate(tree.children[node][:-1])]):
        if tree.labels[child] == "NML" and _is_amount(tree, tree.children[child]):
            tree = relabel(tree, child, "ADJP")
        for end in at + 1, at + 2:
            amount, rest = tree.children[node][at:end], tree.children[node][end:]
            if rest and re.match("NN|JJ|NML", tree.labels[rest[0]]) and _is_amount(tree, amount):
                tree = group(tree, child, amount[-1], "ADJP")
    return tree


def _is_amount(tree: Tree, sisters: list[int]) -> bool:
    """Whether they are just a sum of money or a percentage."""
    labels = " ".join(tree.labels[x] for x in parts(tree, tree.parents[sisters[0]]) if x in sisters)
    if labels in ("CD NN", "QP NN"):
        return token(tree, sisters[-1]) in ("%", "percent")
    return labels == "$ CD" or (labels == "QP" and "$" in shape(tree, sisters[0]))


QUANTITY_RULES = (
    _open_partitives, _flatten_quantities, _group_large_numbers, _mark_modifying_amounts,
)  # fmt: skip
