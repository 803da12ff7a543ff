"""More of the treebanks' own trees of the kinds that are rare there, and common in use."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from spacy_parserker.patterns.pattern import Pattern
from spacy_parserker.trees.editing import remove_phrases, remove_tokens
from spacy_parserker.trees.tree import Tree

from .styles import drop_punctuation

# How many more times a tree of each kind is learnt from.
KINDS = {
    "SBAR < WHNP < (S <: (VP < (CC $++ VP)))": 2,  # Joined verbs in a relative clause.
    "NP < (NP $+ (SBAR <: (S < NP-SBJ)))": 1,  # A relative clause with no pronoun.
    "VP < (NP $+ NP|SBAR) <1 /^VB/": 1,  # Two objects.
    "S-CLF": 8,
    "S|FRAG < (__ <1 (__ < /^[Tt]he$/) <2 JJR|RBR < SBAR)": 12,  # The sooner, the better.
}
MOST_TOKENS = 35


def repeat_rare_kinds(trees: list[Tree], rng: Random) -> list[Tree]:
    short = [tree for tree in trees if len(tree.tokens) <= MOST_TOKENS]
    found = []
    for kind, times in KINDS.items():
        found += [*filter(Pattern(kind).count, short)] * times
    return found + [x for tree in short if len(tree.tokens) < 14 for x in _type_hastily(tree, rng)]


def _type_hastily(tree: Tree, rng: Random) -> Iterator[Tree]:
    """A question with no question mark, and "its" for "it's", which is then one token."""
    if tree.labels[0] == "SBARQ" and tree.tokens[-1] == "?":
        yield drop_punctuation(tree)
    is_contracted = "".join(tree.tokens[:2]).lower() in ("it's", "it’s")
    if (
        is_contracted
        and tree.labels[:5] == ["S", "NP", "PRP", "VP", "VBZ"]
        and tree.children[3][1:]
    ):
        cut = remove_tokens(remove_phrases(tree, [3]), [1])
        cut = replace(cut, tokens=(rng.choice(["its", "Its"]), *cut.tokens[1:]))
        yield from [drop_punctuation(cut), cut]
