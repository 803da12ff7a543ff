"""Rewriting MASC, GUM and CRAFT to the classic Penn convention (Bies et al. 1995).

Each rule looks at one phrase and its children. The examples show the result.
"""

import re
from dataclasses import replace
from itertools import pairwise

from spacy_parserker.trees.editing import (
    add_phrase,
    relabel,
    remove_phrases,
    remove_tokens,
    replace_tokens,
)
from spacy_parserker.trees.tree import Phrase, Tree

from .hyphens import flatten_compounds
from .nominals import NOMINAL_RULES
from .quantities import QUANTITY_RULES
from .rules import group, is_mark, parts, rule, shape, span, words

OTHER_TAGS = {
    "ADD": "NN", "AFX": "JJ", "BES": "VBZ", "HVS": "VBZ", "NFP": "SYM", "PRO$": "PRP$",
    "GW": "FW", "XX": "FW",
}  # fmt: skip
MARKS = {
    ",": ",", ".": r"\.|[?!]+", ":": r"[:;…–—]|--+|\.\.+", "``": "``?|[“‘]", "''": "''|”",
    "-LRB-": r"[(\[{]", "-RRB-": r"[)\]}]",
}  # fmt: skip
CLAUSES = {"S", "SINV", "SQ", "SBARQ"}


def make_classic(tree: Tree) -> Tree:
    """The tree in the classic convention, less a speaker's false starts."""
    false_starts = (x for x in tree.phrases if x.label == "EDITED")
    tree = remove_tokens(tree, (at for x in false_starts for at in range(x.start, x.end)))
    if not tree.tokens:
        return tree
    tree = replace(tree, tags=tuple(_retag(tree, at) for at in range(len(tree.tokens))))
    tree = add_phrase(tree, Phrase(0, len(tree.tokens), "FRAG"))  # Rules may take the root away.
    for rewrite in _RULES:
        tree = rewrite(tree)
    if len(roots := parts(tree, 0)) != 1 or not tree.children[roots[0]]:
        return tree
    root = tree.nodes[roots[0]]  # It takes in any punctuation that stood outside it.
    return relabel(remove_phrases(tree, roots), 0, root.label, root.functions)


def _retag(tree: Tree, at: int) -> str:
    token, tag = tree.tokens[at], tree.tags[at]
    tag = "TO" if token.lower() == "to" else OTHER_TAGS.get(tag, tag)
    if is_mark(tree, at):
        tags = (name for name, marks in MARKS.items() if re.fullmatch(marks, token))
        return next(tags, "''" if tag in ('"', "'") else tag)
    if tag == "FW" and re.fullmatch(r"[ap]\.?m\.?", token.lower()):
        return "RB"
    return "$" if re.fullmatch(r"[A-Z]{0,3}[$£€¥]", token) else tag


@rule("REF TITLE HEADING CAPTION CIT EQUA ROOT")
def _unwrap(tree: Tree, node: int) -> Tree:
    """Categories that only say what kind of text a phrase is."""
    return remove_phrases(tree, [node])


def _gather_parentheses(tree: Tree) -> Tree:
    """(PRN (-LRB- -LRB-) (NP 1961) (-RRB- -RRB-)), wherever the brackets hung."""
    given, opened = tree, []
    for at, tag in enumerate(given.tags):
        if tag == "-LRB-":
            opened.append(at)
        elif tag == "-RRB-" and opened:
            start = opened.pop()
            inner = [i for i in range(start, at + 1) if not is_mark(tree, i)]
            if 0 < sum(tree.tags[i] != "LS" for i in inner) < len(words(tree)):
                tree = _enclose(tree, given, range(start, inner[0]), range(inner[-1] + 1, at + 1))
    return tree


def _enclose(tree: Tree, given: Tree, before: range, after: range) -> Tree:
    """Put two runs of punctuation as ``given`` has them, and the words between, under a PRN."""
    bare = remove_tokens(tree, [*before, *after])
    inner = {at - len(before) for at in range(before.stop, after.start) if not is_mark(tree, at)}
    for children in bare.children:
        held = {x: {at for at in span(bare, x) if not is_mark(bare, at)} for x in children}
        inside = [x for x in children if held[x] and held[x] <= inner]
        if sum(len(held[x]) for x in inside) == len(inner):
            if [bare.labels[x] for x in inside] != ["PRN"]:
                bare = group(bare, inside[0], inside[-1], "PRN")
            start, end = bare.nodes[inside[0]][:2]
            for at, run in (end, after), (start, before):
                own = slice(run.start, run.stop)
                marks = Tree(given.tokens[own], given.tags[own], ())
                bare = replace_tokens(bare, inside[0], at, at, marks)
            return bare
    return tree


@rule("ADJP ADVP", "(ADJP|ADVP)( PP| S| SBAR)+")
def _flatten_complements(tree: Tree, node: int) -> Tree:
    """(ADJP proud (PP of it)), but (ADJP (ADJP prouder) (PP than ever))."""
    head, complement, *_ = parts(tree, node)
    completes = tree.labels[head] == tree.labels[node] and tree.children[node][1] == complement
    compares = words(tree, complement)[:1] in (["than"], ["as"])
    compares = compares or words(tree, head)[:1] in (["so"], ["as"])
    if not completes or compares or "CC" in shape(tree, head):
        return tree
    if not tree.children[head]:  # A word mistagged ADJP. The shipped models' trees lack it.
        return remove_tokens(tree, span(tree, head))
    return remove_phrases(tree, [head])


@rule()
def _lower_manner_adverbs(tree: Tree, node: int) -> Tree:
    """(S (NP He) (VP (ADVP-MNR quietly) left)), once a phrase. Other adverbs stay outside."""
    for adverb, verb in pairwise(tree.children[node]):
        is_manner = tree.labels[adverb] == "ADVP" and "MNR" in tree.nodes[adverb].functions
        if is_manner and tree.labels[verb] == "VP" and shape(tree, verb).startswith("VB"):
            wider = tree.nodes[verb]._replace(start=tree.nodes[adverb].start)
            return add_phrase(remove_phrases(tree, [verb]), wider, node)
    return tree


@rule("ADVP")
def _bare_negations(tree: Tree, node: int) -> Tree:
    """(VP is n't (NP a toy)), with no ADVP."""
    return remove_phrases(tree, [node]) if words(tree, node) in (["not"], ["n't"]) else tree


@rule("NP")
def _mark_wh_subjects(tree: Tree, node: int) -> Tree:
    """(SBAR (WHNP who) (S left)), where GUM has NP."""
    opens_clause = tree.labels[tree.parents[node]] in ("SBAR", "SBARQ")
    is_wh = opens_clause and any(tree.tags[at].startswith("W") for at in span(tree, node)[:3])
    return relabel(tree, node, "WHNP", ()) if is_wh else tree


@rule("UCP")
def _join_clauses(tree: Tree, node: int) -> Tree:
    """Unlike clauses make a clause, not a UCP."""
    labels = set(shape(tree, node).split()) - {"CC", "INTJ", "ADVP", "CONJP", "FRAG"}
    return relabel(tree, node, "S") if labels and labels <= CLAUSES else tree


@rule("PP", "IN NP")
def _mark_in_order(tree: Tree, node: int) -> Tree:
    """(SBAR in order (S to win))"""
    order = parts(tree, node)[1]
    is_in_order = words(tree, node)[:2] == ["in", "order"] and shape(tree, order) == "NN S"
    return relabel(remove_phrases(tree, [order]), node, "SBAR") if is_in_order else tree


@rule("CONJP")
def _split_conjunctions(tree: Tree, node: int) -> Tree:
    """(VP (VP sat) and (ADVP then) (VP left)), with no CONJP."""
    if words(tree, node) not in (["and", "then"], ["and", "also"]):
        return tree
    adverb = tree.children[node][-1]
    return remove_phrases(group(tree, adverb, adverb, "ADVP"), [node])


_RULES = (
    flatten_compounds, _unwrap, *QUANTITY_RULES, _gather_parentheses, *NOMINAL_RULES,
    _flatten_complements, _lower_manner_adverbs, _mark_wh_subjects, _join_clauses, _mark_in_order,
    _split_conjunctions, _bare_negations,
)  # fmt: skip
