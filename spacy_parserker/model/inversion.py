"""Making a clause's category agree with the place of its subject.

A node's code comes from a mean over pairs of words, so a long subject drowns the verb before it:
'"No," said Ann' is read as inverted, and '"No," said Ann Lee, the head of the school' is not. The
function tags find that subject all the same, and the Penn Treebank defines SINV by its place.
"""

from dataclasses import replace

from ..trees.labels import Label
from ..trees.parse import Parse
from ..trees.tree import find_parents

INVERTED = Label(("SINV",))
MISTAKEN = ("S", "NP", "VP", "FRAG")


def mark_inversions(parse: Parse) -> Parse:
    """Relabel as SINV each clause whose one subject comes straight after its one verb phrase."""
    if not parse.labels or not parse.functions:
        return parse
    roles: dict[int, str] = {}  # For each node, a letter for each child.
    for node, parent in enumerate(find_parents(parse.starts, parse.ends)):
        tags, chain = parse.functions[node], parse.labels[node]
        role = "s" if tags and "SBJ" in tags[0] else "v" if chain[:1] == ("VP",) else "-"
        roles[parent] = roles.get(parent, "") + role
    labels = list(parse.labels)
    for node, children in roles.items():
        if children.strip("-") == "vs" and node >= 0 and "".join(labels[node][-1:]) in MISTAKEN:
            labels[node] = (*labels[node][:-1], *INVERTED.categories)
    return replace(parse, labels=labels)
