"""A sentence's rows in an index, one for each constituent."""

from collections.abc import Iterator
from typing import Any

from ..analysis.signatures import Coder, read_signatures
from ..treebanks.brackets import write_tree
from ..trees.tree import Bounds, Tree

Row = dict[str, Any]


def make_rows(document: str, offset: int, tree: Tree, coder: Coder | None = None) -> Iterator[Row]:
    """The rows of a tree whose text starts at ``offset`` in its document."""
    parents: dict[Bounds, int] = {}
    for number, (span, signature) in enumerate(read_signatures(tree, coder).items()):
        parents.update(dict.fromkeys(tree.inner_spans[span], number))
        (start, end), node = tree.locate(*span), tree.chains[span][0]
        yield {
            "document": document,
            "start": offset + start,
            "end": offset + end,
            "text": tree.text[start:end],
            "words": tree.count_words(*span),
            "category": node.label if node.label and tree.is_labelled else None,
            "probability": node.probability,
            "node": number,
            "parent": parents.get(span),
            "sentence_start": offset,
            "sentence": tree.text,
            **signature._asdict(),
            **({} if number else _describe_root(tree)),
        }


def _describe_root(tree: Tree) -> Row:
    return {
        "tree": write_tree(tree, functions=True),
        "tokens": [[*tree.locate(i, i + 1)] for i in range(len(tree.tokens))],
        "untagged": [i for i, tag in enumerate(tree.tags) if not tag],
    }
