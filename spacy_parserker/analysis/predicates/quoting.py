"""Which words are quoted. A quotation may have begun some sentences earlier."""

import re
from bisect import bisect_left

from ...trees.tree import Tree

# Double quotes. Languages turn them either way, so the spaces round one tell whether it opens.
_OPENING = r'[„「『]|``|“(?=\w)|(?<![^\s(\[:—–])(?:«|["“”»](?=[^\s.,;:!?)]))'
_MARK = re.compile(rf"""({_OPENING})|["“”«»」』]|''|\n\s*\n""")


def find_quoted(tree: Tree, before: str) -> list[bool]:
    """For each token, whether the last quote before it opens. A blank line ends a quotation."""
    marks = [*_MARK.finditer(before + tree.text)]
    places = [mark.start() - len(before) for mark in marks]
    is_open = [False, *(bool(mark[1]) for mark in marks)]
    return [is_open[bisect_left(places, tree.locate(i, i + 1)[0])] for i in range(len(tree.tokens))]
