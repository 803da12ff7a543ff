"""The same trees, as other people would have typed or tokenised their words."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from spacy_parserker.trees.editing import remove_tokens
from spacy_parserker.trees.tree import Tree

from .hyphens import join_hyphens, split_hyphens
from .rules import is_mark, parts, rule, shape, span, token, words

CHAT = {"you": "u", "your": "ur", "are": "r", "please": "pls", "because": "cuz"}


def restyle(tree: Tree, rng: Random) -> Tree:
    """Choose how hyphens are tokenised, and now and then a careless or a clipped style."""
    tree = rng.choice([join_hyphens, split_hyphens])(tree)
    if rng.random() < 0.3:
        tree = _drop_that(tree)
    if rng.random() < 0.7:
        tree = _respell(tree, lambda x: "%" if x == "percent" else x)
    if len(tree.tokens) > 25:
        return tree
    draw = rng.random()
    if draw < 0.03:
        return _respell(tree, str.lower)
    if draw < 0.06:
        return drop_punctuation(tree)
    if draw < 0.11:
        tree = drop_punctuation(_respell(tree, str.lower))
        return _respell(tree, lambda x: _type_as_chat(x, rng)) if rng.random() < 0.5 else tree
    if draw < 0.12:
        return _clip_as_headline(tree)
    return _respell(tree, str.upper) if draw < 0.124 else tree


def _respell(tree: Tree, spell: Callable[[str], str]) -> Tree:
    return replace(tree, tokens=tuple(map(spell, tree.tokens)))


@rule("VP", "VB[DZP] SBAR")
def _drop_that(tree: Tree, node: int) -> Tree:
    """(VP said (SBAR (S it rained)))"""
    if shape(tree, complement := parts(tree, node)[1]) != "IN S":
        return tree
    that, clause = parts(tree, complement)
    is_optional = token(tree, that) == "that" and shape(tree, clause).startswith("NP")
    return remove_tokens(tree, span(tree, that)) if is_optional else tree


def drop_punctuation(tree: Tree) -> Tree:
    marks = (at for at, tag in enumerate(tree.tags) if tag in (",", ".", ":", "``", "''"))
    return remove_tokens(tree, (at for at in marks if is_mark(tree, at)))


def _type_as_chat(text: str, rng: Random) -> str:
    """spaCy splits "dont" into "do" and "nt"."""
    bare = text.replace("'", "").replace("’", "") or text
    return CHAT.get(bare, bare) if rng.random() < 0.5 else bare


def _clip_as_headline(tree: Tree) -> Tree:
    determiners = (at for at, tag in enumerate(tree.tags) if tag == "DT")
    articles = [at for at in determiners if tree.tokens[at].lower() in ("a", "an", "the")]
    if len(articles) < len(words(tree)):
        tree = remove_tokens(tree, articles)
    return drop_punctuation(tree)
