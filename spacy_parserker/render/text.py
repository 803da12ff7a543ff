"""A tree in the terminal, and text that is safe to show."""

import re

from ..trees.parse import Item, Parse

DOUBTFUL = 0.7  # A node less probable than this is marked.
# Control codes, marks that turn the text after them around, and what XML cannot hold.
_UNSHOWABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """On one line, with any control code spelt out."""
    return escape_controls(re.sub(r"\s+", " ", text))


def escape_controls(text: str, keep: str = "") -> str:
    """With control and direction characters spelt out, but for those in ``keep``."""
    return _UNSHOWABLE.sub(lambda x: x[0] if x[0] in keep else ascii(x[0])[1:-1], text)


def caption(item: Item) -> str:
    """A node's categories or code. A word's tag comes last; punctuation has none."""
    tag = [item.token.tag] if item.token and item.node else []
    return visible(" ".join([*item.chain, *tag]))


def is_doubtful(item: Item) -> bool:
    return item.node is not None and item.node.probability < DOUBTFUL


def to_terminal(parse: Parse) -> str:
    lines, indents = [], {-1: ""}
    for i, (item, parent) in enumerate(zip(parse.items, parse.parents, strict=True)):
        last = parent >= 0 and parse.children[parent][-1] == i
        branch, below = ("", "") if parent < 0 else ("└─", "  ") if last else ("├─", "│ ")
        indents[i] = indents[parent] + below
        parts = caption(item) + "?" * is_doubtful(item), item.token and visible(item.token.text)
        lines.append(indents[parent] + branch + " ".join(filter(None, parts)))
    return "\n".join(lines)
