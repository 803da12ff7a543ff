"""Rules that give noun phrases their classic Penn shape. The examples show the result."""

import re

from spacy_parserker.trees.editing import relabel, remove_phrases
from spacy_parserker.trees.tree import Tree

from .rules import group, parts, rule, shape, token, words

_MODIFIED = "NP( PP| SBAR| VP)+"


def _rename_nominals(tree: Tree) -> Tree:
    """A nominal is flat, but for a few kinds that have a category of their own."""
    tree = tree.with_phrases(
        x._replace(label="NML") if x.label == "NX" else x for x in tree.phrases
    )
    while node := next((i for i, x in enumerate(tree.nodes) if x.label == "NML"), 0):
        label = _choose_label(tree, node)
        if label in ("NP", "NX") and re.search("CC|CONJP| PP", shape(tree, node)):
            for conjunct in reversed(_nominals(tree, node)):
                tree = _rename(tree, conjunct, label)
        tree = _rename(tree, node, label) if label else remove_phrases(tree, [node])
    return tree


def _choose_label(tree: Tree, node: int) -> str:
    """A nominal's category, or "" if it is to be no phrase."""
    above, own = tree.labels[tree.parents[node]], shape(tree, node)
    if above == "ADJP" and re.fullmatch("(CD|QP|DT) NNS?", own):
        return "NP"  # (ADJP (NP ten years) old)
    if above != "NP":
        return "" if above in ("WHNP", "NAC", "UCP", "ADJP", "QP") else "NP"
    sisters = parts(tree, tree.parents[node])
    if all(tree.labels[x] in ("POS", "PRN") for x in sisters if x > node):
        is_long = any(len(words(tree, x)) > 1 for x in _nominals(tree, node))
        # (NP the (NX (NX red cars) and (NX vans)))
        return "NX" if is_long and node != sisters[0] and re.search("CC|CONJP", own) else ""
    has_comma = any(token(tree, x) == "," for x in tree.children[node][1:-1])
    is_place = has_comma and re.fullmatch("(NNP|NML) (NNP|NML)", own)
    # (NP a (NAC Bank (PP of Spain)) report)
    return "NAC" if is_place or re.fullmatch("(NML|NNP?S?) PP", own) else ""


def _nominals(tree: Tree, node: int) -> list[int]:
    return [x for x in tree.children[node] if tree.nodes[x].label == "NML"]


def _rename(tree: Tree, node: int, label: str) -> Tree:
    """The nominals inside it become flat."""
    while inner := _nominals(tree, node):
        tree = remove_phrases(tree, inner)
    return relabel(tree, node, label)


@rule("NP", "NP (S|SBAR)")
def _flatten_clauses(tree: Tree, node: int) -> Tree:
    """A clause that completes a noun is its sister: (NP the need (S to act))."""
    head, clause = parts(tree, node)
    completes = shape(tree, clause) in ("VP", "RB VP") or (
        shape(tree, clause) == "IN S" and words(tree, clause)[0] in ("that", "whether")
    )
    follows_noun = tree.children[node][1] == clause and re.search(r"\bNNS?$", shape(tree, head))
    return remove_phrases(tree, [head]) if completes and follows_noun else tree


@rule("NP", _MODIFIED)
def _flatten_modifiers(tree: Tree, node: int) -> Tree:
    """A noun's modifiers are sisters: (NP (NP a map) (PP of Peru) (SBAR that I drew))."""
    head, modifier, *_ = parts(tree, node)
    is_nested = re.fullmatch(_MODIFIED, shape(tree, head)) and tree.children[node][1] == modifier
    return remove_phrases(tree, [head]) if is_nested else tree


@rule("NP", r".*\b(NN\w*|CD) PRN")
def _adjoin_asides(tree: Tree, node: int) -> Tree:
    """(NP (NP the body mass index) (PRN (BMI)))"""
    before = [x for x in tree.children[node] if x < parts(tree, node)[-1]]
    return group(tree, before[0], before[-1], "NP")


NOMINAL_RULES = (_rename_nominals, _flatten_clauses, _flatten_modifiers, _adjoin_asides)
