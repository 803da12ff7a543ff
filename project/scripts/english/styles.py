"""The same trees, as other people would have typed or tokenised their words."""

from random import Random

from .branches import Branch
from .hyphens import join_hyphens, split_hyphens

CHAT = {"you": "u", "your": "ur", "are": "r", "please": "pls", "because": "cuz"}


def restyle(root: Branch, rng: Random) -> None:
    """Choose how hyphens are tokenised, and now and then a careless or a clipped style."""
    rng.choice([join_hyphens, split_hyphens])(root)
    if rng.random() < 0.3:
        _drop_that(root)
    if rng.random() < 0.7:
        for leaf in root.leaves:
            leaf.token = "%" if leaf.token == "percent" else leaf.token
    if len(root.leaves) > 25:
        return
    draw = rng.random()
    if draw < 0.03:
        _lower_case(root)
    elif draw < 0.06:
        _drop_punctuation(root)
    elif draw < 0.11:
        _type_as_chat(root, rng)
    elif draw < 0.12:
        _clip_as_headline(root)
    elif draw < 0.124:
        for leaf in root.leaves:
            leaf.token = leaf.token.upper()


def _drop_that(root: Branch) -> None:
    """(VP said (SBAR (S it rained)))"""
    for phrase in root.phrases:
        if phrase.label == "VP" and phrase.shape in ("VBD SBAR", "VBZ SBAR", "VBP SBAR"):
            clause = phrase.parts[1]
            has_that = clause.shape == "IN S" and clause.parts[0].token == "that"
            if has_that and clause.parts[1].shape.startswith("NP"):
                clause.children.remove(clause.parts[0])


def _lower_case(root: Branch) -> None:
    for leaf in root.leaves:
        leaf.token = leaf.token.lower()


def _drop_punctuation(root: Branch) -> None:
    root.remove_all(
        [x for x in root.leaves if x.is_punctuation and x.label in (",", ".", ":", "``", "''")]
    )


def _type_as_chat(root: Branch, rng: Random) -> None:
    """spaCy splits "dont" into "do" and "nt"."""
    _lower_case(root)
    _drop_punctuation(root)
    for leaf in root.leaves if rng.random() < 0.5 else ():
        bare = leaf.token.replace("'", "").replace("’", "") or leaf.token
        leaf.token = CHAT.get(bare, bare) if rng.random() < 0.5 else bare


def _clip_as_headline(root: Branch) -> None:
    articles = [x for x in root.leaves if x.label == "DT" and x.token.lower() in ("a", "an", "the")]
    if len(articles) < len(root.words):
        root.remove_all(articles)
    _drop_punctuation(root)
