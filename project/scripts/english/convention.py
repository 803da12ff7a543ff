"""Rewriting MASC, GUM and CRAFT to the classic Penn convention (Bies et al. 1995).

Each rule looks at one phrase and its children. The examples show the result.
"""

import re

from .branches import Branch
from .hyphens import flatten_compounds
from .nominals import NOMINAL_RULES
from .quantities import QUANTITY_RULES

OTHER_TAGS = {
    "ADD": "NN", "AFX": "JJ", "BES": "VBZ", "HVS": "VBZ", "NFP": "SYM", "PRO$": "PRP$",
    "GW": "FW", "XX": "FW",
}  # fmt: skip
MARKS = {
    ",": ",", ".": r"\.|[?!]+", ":": r"[:;…–—]|--+|\.\.+", "``": "``?|[“‘]", "''": "''|”",
    "-LRB-": r"[(\[{]", "-RRB-": r"[)\]}]",
}  # fmt: skip
WRAPPERS = {"REF", "TITLE", "HEADING", "CAPTION", "CIT", "EQUA", "ROOT"}
CLAUSES = {"S", "SINV", "SQ", "SBARQ"}


def make_classic(root: Branch) -> Branch:
    """Rewrite a tree in place, and return its root. A speaker's false starts are taken out."""
    top = Branch("", [root])
    top.remove_all([x for x in top.walk() if x.label == "EDITED" and not x.token])
    for leaf in top.leaves:
        _retag(leaf)
    flatten_compounds(top)
    for rules in (_unwrap,), QUANTITY_RULES, NOMINAL_RULES, _CLAUSE_RULES:
        for rule in rules:
            for phrase in top.phrases:
                rule(phrase)
        if rules is QUANTITY_RULES:
            _gather_parentheses(top)
    if len(top.children) == 1 and not top.children[0].token:
        return top.children[0]
    parts = top.parts
    if len(parts) == 1 and not parts[0].token:  # Its punctuation stood outside it.
        top.dissolve(parts[0])
        return Branch(parts[0].label, top.children, functions=parts[0].functions)
    return Branch("FRAG", top.children)


def _retag(leaf: Branch) -> None:
    leaf.label = "TO" if leaf.token.lower() == "to" else OTHER_TAGS.get(leaf.label, leaf.label)
    if leaf.is_punctuation:
        tags = (tag for tag, marks in MARKS.items() if re.fullmatch(marks, leaf.token))
        leaf.label = next(tags, "''" if leaf.label in ('"', "'") else leaf.label)
    elif leaf.label == "FW" and re.fullmatch(r"[ap]\.?m\.?", leaf.token.lower()):
        leaf.label = "RB"
    elif re.fullmatch(r"[A-Z]{0,3}[$£€¥]", leaf.token):
        leaf.label = "$"


def _unwrap(phrase: Branch) -> None:
    """Categories that only say what kind of text a phrase is."""
    for child in phrase.parts:
        if child.label in WRAPPERS and not child.token:
            phrase.dissolve(child)


def _gather_parentheses(top: Branch) -> None:
    """(PRN (-LRB- -LRB-) (NP 1961) (-RRB- -RRB-)), wherever the brackets hung."""
    leaves, opened = top.leaves, []
    for at, leaf in enumerate(leaves):
        if leaf.label == "-LRB-":
            opened.append(at)
        elif leaf.label == "-RRB-" and opened:
            start = opened.pop()
            inner = [x for x in leaves[start + 1 : at] if x.label != "LS"]
            if any(not x.is_punctuation for x in inner) and len(Branch("", inner).words) < len(
                top.words
            ):
                _enclose(top, leaves[start : at + 1])


def _enclose(top: Branch, leaves: list[Branch]) -> None:
    """Put the words of some leaves, and all the punctuation around them, under one PRN."""
    words = [leaf for leaf in leaves if not leaf.is_punctuation]
    before, after = leaves[: leaves.index(words[0])], leaves[leaves.index(words[-1]) + 1 :]
    for phrase in top.phrases[::-1]:
        held = {x: [w for w in x.leaves if not w.is_punctuation] for x in phrase.parts}
        inside = [x for x in phrase.parts if held[x] and set(held[x]) <= set(words)]
        if sum(len(held[x]) for x in inside) == len(words):
            top.remove_all(before + after)
            start, end = phrase.children.index(inside[0]), phrase.children.index(inside[-1]) + 1
            is_marked = [x.label for x in inside] == ["PRN"]
            aside = inside[0] if is_marked else phrase.group(start, end, "PRN")
            aside.children = [*before, *aside.children, *after]
            return


def _flatten_complements(phrase: Branch) -> None:
    """(ADJP proud (PP of it)), but (ADJP (ADJP prouder) (PP than ever))."""
    if re.fullmatch(r"(ADJP|ADVP) \1( PP| S| SBAR)+", f"{phrase.label} {phrase.shape}"):
        head, complement = phrase.parts[:2]
        compares = complement.words[:1] in (["than"], ["as"]) or head.words[:1] in (["so"], ["as"])
        if not compares and phrase.children[1] is complement and "CC" not in head.shape:
            phrase.dissolve(head)


def _lower_manner_adverbs(phrase: Branch) -> None:
    """(S (NP He) (VP (ADVP-MNR quietly) left)). Other adverbs stay outside the verb phrase."""
    for adverb, verb in zip(phrase.children, phrase.children[1:], strict=False):
        is_manner = adverb.label == "ADVP" and "MNR" in adverb.functions
        if is_manner and verb.label == "VP" and verb.shape.startswith("VB"):
            phrase.children.remove(adverb)
            verb.children.insert(0, adverb)


def _bare_negations(phrase: Branch) -> None:
    """(VP is n't (NP a toy)), with no ADVP."""
    for child in phrase.parts:
        if child.label == "ADVP" and child.words in (["not"], ["n't"]):
            phrase.dissolve(child)


def _mark_wh_subjects(phrase: Branch) -> None:
    """(SBAR (WHNP who) (S left)), where GUM has NP."""
    for child in phrase.parts if phrase.label in ("SBAR", "SBARQ") else ():
        if child.label == "NP" and any(x.label.startswith("W") for x in child.leaves[:3]):
            child.label, child.functions = "WHNP", ()


def _join_clauses(phrase: Branch) -> None:
    """Unlike clauses make a clause, not a UCP."""
    labels = [x.label for x in phrase.parts if x.label not in ("CC", "INTJ", "ADVP", "CONJP")]
    if phrase.label == "UCP" and CLAUSES & {*labels} and {*labels} <= {*CLAUSES, "FRAG"}:
        phrase.label = "S"


def _mark_in_order(phrase: Branch) -> None:
    """(SBAR in order (S to win))"""
    is_in_order = (phrase.label, phrase.shape) == ("PP", "IN NP") and phrase.words[1:2] == ["order"]
    if is_in_order and phrase.words[0] == "in" and phrase.parts[1].shape == "NN S":
        phrase.label = "SBAR"
        phrase.dissolve(phrase.parts[1])


def _split_conjunctions(phrase: Branch) -> None:
    """(VP (VP sat) and (ADVP then) (VP left)), with no CONJP."""
    for child in phrase.parts:
        if child.label == "CONJP" and child.words in (["and", "then"], ["and", "also"]):
            child.group(len(child.children) - 1, len(child.children), "ADVP")
            phrase.dissolve(child)


_CLAUSE_RULES = (
    _flatten_complements, _lower_manner_adverbs, _mark_wh_subjects, _join_clauses, _mark_in_order,
    _split_conjunctions, _bare_negations,
)  # fmt: skip
