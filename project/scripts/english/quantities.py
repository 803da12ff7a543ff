"""Rules that give amounts their classic Penn shape. The examples show the result."""

import re

from .branches import Branch

LARGE = {"hundred", "thousand", "million", "billion", "trillion"}


def _open_partitives(phrase: Branch) -> None:
    """(NP (NP some) (PP of (NP my work))), where MASC has (NP (QP some of) my work)."""
    parts = phrase.parts
    if phrase.label not in ("NP", "WHNP") or len(parts) < 2 or parts[0].label != "QP":
        return
    amount = parts[0]
    if len(amount.parts) < 2 or amount.children[-1].token.lower() != "of":
        return
    at = phrase.children.index(amount) + 1
    if len(parts) > 2 or parts[1].label != "NP":
        phrase.group(at, phrase.children.index(parts[-1]) + 1, "NP")
    phrase.group(at, len(phrase.children), "PP").children.insert(0, amount.children.pop())
    amount.label = "NP"
    if re.fullmatch(r"(RB|JJR|RBR|IN) .*CD( NNS?)?", amount.shape):
        amount.group(0, len(amount.children) - (amount.children[-1].label != "CD"), "QP")


def _flatten_quantities(phrase: Branch) -> None:
    """A QP holds only tokens. A plain amount is no QP: (NP $ 5), (NP a few days)."""
    for amount in phrase.parts:
        if amount.label == "QP" and not amount.token:
            amount.children = amount.leaves
            is_plain = re.fullmatch(r"\S+|\$ CD|DT (JJ|NN|JJR)|JJ CD|CD JJR", amount.shape)
            if is_plain or [x.label for x in amount.children] == ["CD", "HYPH", "CD"]:
                phrase.dissolve(amount)


def _group_large_numbers(phrase: Branch) -> None:
    """(NP (QP $ 5 million)) and (NP (QP 5 million) people)"""
    children = phrase.children
    for at in range(len(children) - 1, 0, -1) if phrase.label != "QP" else ():
        is_large = at < len(children) and children[at].token.lower() in LARGE
        if is_large and children[at - 1].label == "CD":
            children[at].label = "CD"
            phrase.group(at - 1 - (at > 1 and children[at - 2].label == "$"), at + 1, "QP")


def _mark_modifying_amounts(phrase: Branch) -> None:
    """(NP a (ADJP $ 5) fee), (NP a (ADJP 5 %) rise), (NP a (ADJP (QP $ 5 million)) loan)"""
    children = phrase.children
    for at in range(len(children) - 2, -1, -1) if phrase.label in ("NP", "NML") else ():
        if children[at].label == "NML" and _is_amount(children[at].children):
            children[at].label = "ADJP"
        for end in at + 1, at + 2:
            modifies = end < len(children) and re.match("NN|JJ|NML", children[end].label)
            if modifies and _is_amount(children[at:end]):
                phrase.group(at, end, "ADJP")


def _is_amount(branches: list[Branch]) -> bool:
    """Whether they are just a sum of money or a percentage."""
    shape = Branch("", branches).shape
    if shape in ("CD NN", "QP NN"):
        return branches[-1].token in ("%", "percent")
    return shape == "$ CD" or (shape == "QP" and "$" in branches[0].shape)


QUANTITY_RULES = (
    _open_partitives, _flatten_quantities, _group_large_numbers, _mark_modifying_amounts,
)  # fmt: skip
