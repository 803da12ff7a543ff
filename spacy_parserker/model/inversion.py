"""Making a clause's category agree with the place of its subject.

A node's code comes from a mean over pairs of words, so a long subject drowns the verb before it:
'"No," said Ann' is read as inverted, and '"No," said Ann Lee, the head of the school' is not. The
function tags find that subject all the same, and the Penn Treebank defines SINV by its place.
"""

from dataclasses import replace

from ..trees.labels import Label
from ..trees.tree import Tree

INVERTED = Label(("SINV",))
MISTAKEN = ("S", "NP", "VP", "FRAG")


def mark_inversions(tree: Tree) -> Tree:
    """Relabel as SINV each clause whose one subject comes straight after its one verb phrase."""
    verb_phrase_ends = {tree.count_words(0, x.end) for x in tree.phrases if x.label == "VP"}
    subjects = (x for x in tree.phrases if "SBJ" in x.functions)
    if not any(tree.count_words(0, subject.start) in verb_phrase_ends for subject in subjects):
        return tree
    phrases = list(tree.phrases)
    for i, (node, children) in enumerate(zip(tree.nodes, tree.children, strict=True)):
        own = (x for x in map(tree.nodes.__getitem__, children) if tree.count_words(*x[:2]))
        roles = "".join(
            "s" if "SBJ" in x.functions else "v" if x.label == "VP" else "-" for x in own
        )
        if node.label in MISTAKEN and roles.strip("-") == "vs":
            phrases[i - node.start] = node._replace(label=INVERTED.categories[0])
    return replace(tree, phrases=tuple(phrases))
