"""Hyphenated words. The Penn Treebank keeps them whole, and spaCy's tokenizer splits them."""

import re
from itertools import pairwise

from spacy_parserker.trees.editing import remove_phrases, replace_tokens
from spacy_parserker.trees.tree import Tree

from .rules import flatten, is_mark, parts, rule, span, token

_SPLIT = re.compile(r"(?<=[^\W_])(-)(?=[^\W\d_])")  # As spaCy does, but for ranges of numbers.


@rule()
def flatten_compounds(tree: Tree, node: int) -> Tree:
    """A phrase that is one hyphenated word holds only tokens. Before a noun it is ADJP or none."""
    if not node or not _is_compound(tree, span(tree, node)):
        return tree
    is_bare = _modifies(tree, node, "NP", "NML") and tree.labels[node] not in ("ADJP", "NP")
    return remove_phrases(flatten(tree, node), [node] if is_bare else [])


@rule()
def join_hyphens(tree: Tree, node: int) -> Tree:
    """Make one token of each hyphenated word whose parts are sisters. It needs no ADJP."""
    for at in reversed(range(len(tree.children[node]) - 2)):
        sisters = tree.children[node][at:]
        start = tree.nodes[sisters[0]].start
        texts = [token(tree, x) for x in sisters[:3]]
        if len(texts) == 3 and all(texts) and _is_compound(tree, range(start, start + 3)):
            tag = _joined_tag(tree.labels[node], *(tree.labels[x] for x in sisters))
            tree = replace_tokens(tree, node, start, start + 3, Tree(("".join(texts),), (tag,), ()))
    is_joined = len(tree.children[node]) == 1 and "-" in token(tree, node + 1)
    is_bare = is_joined and tree.labels[node] == "ADJP" and _modifies(tree, node, "NP")
    return remove_phrases(tree, [node]) if is_bare else tree


@rule()
def split_hyphens(tree: Tree, node: int) -> Tree:
    """Split each hyphenated token. Its parts keep its tag."""
    for leaf in reversed(tree.children[node]):
        if len(pieces := _SPLIT.split(text := token(tree, leaf))) > 1 and "/" not in text:
            tags = tuple("HYPH" if x == "-" else tree.labels[leaf] for x in pieces)
            tree = replace_tokens(tree, node, *tree.nodes[leaf][:2], Tree(tuple(pieces), tags, ()))
    return tree


def _modifies(tree: Tree, node: int, *labels: str) -> bool:
    """Whether it stands before the last part of a phrase that has one of these labels."""
    parent = tree.parents[node]
    return parent >= 0 and tree.labels[parent] in labels and node != parts(tree, parent)[-1]


def _is_compound(tree: Tree, positions: range) -> bool:
    return (
        len(positions) > 2
        and len(positions) % 2 == 1
        and all((tree.tags[at], tree.tokens[at]) == ("HYPH", "-") for at in positions[1::2])
        and not any(is_mark(tree, at) for at in positions[::2])
    )


def _joined_tag(phrase: str, first: str, _hyphen: str, last: str, *rest: str) -> str:
    """From the labels of the phrase, of the word's pieces, and of the sisters after them."""
    if phrase in ("ADJP", "ADVP"):
        return {"ADJP": "JJ", "ADVP": "RB"}[phrase]
    if phrase == "VP":
        return first if last in ("RP", "IN") else last
    if last.startswith("NNP") or first == last == "CD":
        return last
    if any(x.startswith("NN") for x in rest[:3]):
        return "JJ"
    return last if last.startswith(("NN", "JJ")) else "NN"


def space_hyphens(tree: Tree) -> list[bool]:
    """With no spaces round its hyphens, a word is forced to be a node, as it is in real text."""
    return ["HYPH" not in x for x in pairwise([*tree.tags, ""])]
