"""The three things by which a search for similar phrases ranks them."""

from collections.abc import Callable
from typing import NamedTuple

from ..trees.parse import Item, Parse

CONTENT_BITS = 256
Coder = Callable[[Parse], list[bytes]]  # It gives the content code of each of a parse's items.


class Signature(NamedTuple):
    """A phrase as a search sees it. Each field ranks the phrases that tie on the one before.

    children: its children's categories and tags, less punctuation, as in "DT JJ NN".
        None for a word, and in a tree that has no categories.
    content: the code of what it says, in CONTENT_BITS bits.
    """

    code: int | None
    children: str | None = None
    content: bytes | None = None


def read_signatures(parse: Parse, coder: Coder | None = None) -> dict[Item, Signature]:
    """The signature of each item that has a node, in pre-order. The parse needs its tokens."""
    found, contents = {}, coder(parse) if coder else [None] * len(parse.items)
    for item, children, content in zip(parse.items, parse.children, contents, strict=True):
        if item.node:
            below = (parse.items[i] for i in children) if parse.is_labelled else ()
            names = " ".join(_name_item(child) for child in below if parse.count_words(child))
            found[item] = Signature(item.node.code, names or None, content)
    return found


def _name_item(item: Item) -> str:
    return next(iter(item.chain), item.token.tag if item.token else "")
