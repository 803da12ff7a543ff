"""A sentence's rows in an index, one for each constituent."""

from collections.abc import Iterator
from typing import Any

from ..analysis.signatures import Coder, read_signatures
from ..treebanks.brackets import write_tree
from ..trees.parse import Parse
from ..trees.tree import Tree

Row = dict[str, Any]


def make_rows(
    document: str, offset: int, parse: Parse, tree: Tree, coder: Coder | None = None
) -> Iterator[Row]:
    """The rows of a parse and its tree. The parse's own offsets count from ``offset``."""
    signatures, numbers = read_signatures(parse, coder), dict[int, int]()
    for i, (item, parent) in enumerate(zip(parse.items, parse.parents, strict=True)):
        if node := item.node:
            numbers[i] = len(numbers)
            start, end = parse.bounds(item)
            yield {
                "document": document,
                "start": offset + start,
                "end": offset + end,
                "text": parse.text_of(item),
                "words": parse.count_words(item),
                "category": next(iter(node.labels), None),
                "probability": node.probability,
                "node": numbers[i],
                "parent": numbers.get(parent),
                "sentence_start": offset + parse.start,
                "sentence": parse.text,
                **signatures[item]._asdict(),
                **({} if i else _describe_root(parse, tree)),
            }


def _describe_root(parse: Parse, tree: Tree) -> Row:
    tokens = parse.shift_offsets(-parse.start).tokens
    return {
        "tree": write_tree(tree, functions=True),
        "tokens": [[token.start, token.start + len(token.text)] for token in tokens],
        "untagged": [i for i, tag in enumerate(tree.tags) if not tag],
    }
