"""Hyphenated words. The Penn Treebank keeps them whole, and spaCy's tokenizer splits them."""

import re

from .branches import Branch

_SPLIT = re.compile(r"(?<=[^\W_])(-)(?=[^\W\d_])")  # As spaCy does, but for ranges of numbers.


def flatten_compounds(root: Branch) -> None:
    """A phrase that is one hyphenated word holds only tokens. Before a noun it is ADJP or none."""
    for phrase in root.phrases:
        for child in phrase.parts:
            if not child.token and _is_compound(leaves := child.leaves):
                child.children = leaves
                modifies = phrase.label in ("NP", "NML") and child is not phrase.parts[-1]
                if modifies and child.label not in ("ADJP", "NP"):
                    phrase.dissolve(child)


def join_hyphens(root: Branch) -> None:
    """Make one token of each hyphenated word whose parts are sisters."""
    for phrase in root.phrases:
        for child in phrase.parts[:-1] if phrase.label == "NP" else ():
            is_joined = len(child.children) == 1 and "-" in child.children[0].token
            if is_joined and child.label == "ADJP":
                phrase.dissolve(child)
        children = phrase.children
        for at in range(len(children) - 3, -1, -1):
            if _is_compound(parts := children[at : at + 3]):
                token = "".join(part.token for part in parts)
                children[at : at + 3] = [Branch(_joined_tag(phrase, at), token=token)]


def split_hyphens(root: Branch) -> None:
    """Split each hyphenated token. Its parts keep its tag."""
    for phrase in root.phrases:
        for leaf in phrase.parts:
            if len(parts := _SPLIT.split(leaf.token)) > 1 and "/" not in leaf.token:
                leaf.children = [Branch("HYPH" if x == "-" else leaf.label, token=x) for x in parts]
                phrase.dissolve(leaf)


def _is_compound(branches: list[Branch]) -> bool:
    return (
        len(branches) > 2
        and len(branches) % 2 == 1
        and all(x.token and not x.is_punctuation for x in branches[::2])
        and all((x.label, x.token) == ("HYPH", "-") for x in branches[1::2])
    )


def _joined_tag(phrase: Branch, at: int) -> str:
    first, _, last, *rest = phrase.children[at:]
    if phrase.label in ("ADJP", "ADVP"):
        return {"ADJP": "JJ", "ADVP": "RB"}[phrase.label]
    if phrase.label == "VP":
        return first.label if last.label in ("RP", "IN") else last.label
    if last.label.startswith("NNP") or first.label == last.label == "CD":
        return last.label
    if any(x.label.startswith("NN") for x in rest[:3]):
        return "JJ"
    return last.label if last.label.startswith(("NN", "JJ")) else "NN"
