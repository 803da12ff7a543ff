"""Rules that give noun phrases their classic Penn shape. The examples show the result."""

import re

from .branches import Branch

NOMINALS = ("NML", "NX")


def _rename_nominals(phrase: Branch) -> None:
    """A nominal is flat, but for a few kinds that have a category of their own."""
    if phrase.label in NOMINALS:
        return  # The phrase above it decides.
    while nominal := next((x for x in phrase.parts if _is_undecided(x)), None):
        is_head = all(x.label in ("POS", "PRN") for x in _after(phrase, nominal))
        if phrase.label not in ("NP", "WHNP", "NAC", "UCP", "ADJP", "QP") or _is_measure(
            phrase, nominal
        ):
            _rename(nominal, "NP")
        elif (
            is_head
            and phrase.label == "NP"
            and nominal is not phrase.parts[0]
            and _branches(nominal)
        ):
            _rename(nominal, "NX?")  # (NP the (NX (NX red cars) and (NX vans)))
        elif not is_head and phrase.label == "NP" and _has_postmodifier(nominal):
            nominal.label = "NAC"  # (NP a (NAC Bank (PP of Spain)) report)
            _flatten(nominal)
        else:
            phrase.dissolve(nominal)


def _settle_heads(phrase: Branch) -> None:
    phrase.label = phrase.label.removesuffix("?")


def _is_undecided(branch: Branch) -> bool:
    return branch.label in NOMINALS and not branch.token


def _after(phrase: Branch, child: Branch) -> list[Branch]:
    return phrase.parts[phrase.parts.index(child) + 1 :]


def _is_measure(phrase: Branch, nominal: Branch) -> bool:
    """(ADJP (NP ten years) old)"""
    return phrase.label == "ADJP" and bool(re.fullmatch("(CD|QP|DT) NNS?", nominal.shape))


def _branches(nominal: Branch) -> bool:
    """Whether it joins nominals, of which one has several words."""
    return bool(re.search("CC|CONJP", nominal.shape)) and any(
        _is_undecided(part) and len(part.words) > 1 for part in nominal.parts
    )


def _has_postmodifier(nominal: Branch) -> bool:
    is_place = re.fullmatch("(NNP|NML) (NNP|NML)", nominal.shape) and any(
        child.token == "," for child in nominal.children[1:-1]
    )
    return bool(is_place or re.fullmatch("(NML|NNP?S?) PP", nominal.shape))


def _rename(nominal: Branch, label: str) -> None:
    """Its conjuncts take the label too. What is inside them is flat."""
    nominal.label = label
    for part in nominal.parts if re.search("CC|CONJP| PP", nominal.shape) else ():
        if _is_undecided(part):
            part.label = label
            _flatten(part)
    _flatten(nominal)


def _flatten(phrase: Branch) -> None:
    while nominal := next((x for x in phrase.parts if _is_undecided(x)), None):
        phrase.dissolve(nominal)


def _flatten_clauses(phrase: Branch) -> None:
    """A clause that completes a noun is its sister: (NP the need (S to act))."""
    if phrase.label == "NP" and phrase.shape in ("NP S", "NP SBAR"):
        head, clause = phrase.parts
        completes = clause.shape in ("VP", "RB VP") or (
            clause.shape == "IN S" and clause.words[0] in ("that", "whether")
        )
        if completes and phrase.children[1] is clause and re.search(r"\bNNS?$", head.shape):
            phrase.dissolve(head)


def _flatten_modifiers(phrase: Branch) -> None:
    """A noun's modifiers are sisters: (NP (NP a map) (PP of Peru) (SBAR that I drew))."""
    modified = "NP( PP| SBAR| VP)+"
    if phrase.label == "NP" and re.fullmatch(modified, phrase.shape):
        head = phrase.parts[0]
        if re.fullmatch(modified, head.shape) and phrase.children[1] is phrase.parts[1]:
            phrase.dissolve(head)


def _adjoin_asides(phrase: Branch) -> None:
    """(NP (NP the body mass index) (PRN (BMI)))"""
    if phrase.label == "NP" and re.search(r"\b(NN\w*|CD) PRN$", phrase.shape):
        phrase.group(0, phrase.children.index(phrase.parts[-1]), "NP")


NOMINAL_RULES = (
    _rename_nominals, _settle_heads, _flatten_clauses, _flatten_modifiers, _adjoin_asides,
)  # fmt: skip
