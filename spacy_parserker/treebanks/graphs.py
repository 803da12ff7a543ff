"""Trees that are given as nodes and their parents, whose phrases other words may interrupt."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ..errors import Message, Option
from ..trees.categories import WRAPPERS, split_label
from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree
from .brackets import report_bad_tree


class Node(NamedTuple):
    """A phrase, or a word whose label is its tag. Words are listed in the sentence's order.

    parent: its parent's name, or None at the top.
    edge: its relation to its parent, which becomes a phrase's function tag.
    """

    name: Hashable
    parent: Hashable
    label: str
    edge: str = ""
    word: str = ""


class BadTree(Exception):
    """Its arguments: what is wrong with one tree, and perhaps a later line than the tree's own."""


class Notation(NamedTuple):
    """How a notation is read.

    split: from a text and its file's name, each sentence's line and what is written for it.
    list_nodes: the nodes in what is written.
    loose_marks: the notation attaches no punctuation, so a sentence's one top phrase takes it in.
    """

    split: Callable[[str, str], Iterable[tuple[int, Any]]]
    list_nodes: Callable[[Any], Iterable[Node]]
    loose_marks: bool = False

    def read(self, text: str, source: str, max_depth: int, skip_bad: bool) -> Iterator[Tree]:
        for line, written in self.split(text, source):
            origin = f"{source}, line {line}"
            try:
                yield _build([*self.list_nodes(written)], origin, max_depth, self.loose_marks)
            except BadTree as bad:
                problem, at, *_ = *bad.args, line
                report_bad_tree(Message(f"{source}, line {at}: ", problem), skip_bad)
                yield Tree((), (), (), origin, failed=True)


def _build(nodes: Sequence[Node], origin: str, max_depth: int, loose_marks: bool) -> Tree:
    """Brackets cannot show a phrase that other words interrupt, so its parts go to its parent."""
    order = _order_from_top(nodes, max_depth)
    words = [node for node in nodes if node.word]
    roots = {None, *(x.name for x in nodes if x.parent is None and x.label in WRAPPERS)}
    # Each node's start, end and number of words.
    spans = defaultdict(
        lambda: (len(words), 0, 0), {word.name: (i, i + 1, 1) for i, word in enumerate(words)}
    )
    for node in reversed(order):
        own, above = spans[node.name], spans[node.parent]
        spans[node.parent] = min(own[0], above[0]), max(own[1], above[1]), own[2] + above[2]
    # What hangs from the root, as punctuation does, interrupts nothing.
    before = [0, *accumulate(int(x.parent not in roots) for x in words)]
    phrases = []
    for node in order:
        start, end, size = spans[node.name]
        is_phrase = node.label and not node.word and node.name not in roots
        if is_phrase and 0 < size == before[end] - before[start]:
            phrases.append(Phrase(start, end, *split_label(f"{node.label}-{node.edge}")))
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    if loose_marks and phrases:
        outside = words[: phrases[0].start] + words[phrases[0].end :]
        if all(x.parent in roots and not is_word(x.word) for x in outside):
            phrases[0] = phrases[0]._replace(start=0, end=len(words))
    if len(words) > 1 and not (phrases and phrases[0][:2] == (0, len(words))):
        phrases.insert(0, Phrase(0, len(words), "ROOT"))
    return Tree(tuple(x.word for x in words), tuple(x.label for x in words), tuple(phrases), origin)


def _order_from_top(nodes: Sequence[Node], max_depth: int) -> list[Node]:
    """The nodes, each after its parent."""
    children: dict[Hashable, list[Node]] = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)
    if len({node.name for node in nodes}) < len(nodes):
        raise BadTree("two nodes of this tree have one name. Give each its own.")
    order = [(node, 1) for node in children.pop(None, [])]
    for node, depth in order:
        if depth > max_depth:
            problem = f"this tree is nested over {max_depth} deep. Raise "
            raise BadTree(Message(problem, Option("max_depth"), "."))
        order += ((child, depth + 1) for child in children.pop(node.name, []))
    if children:
        name = next(iter(children))
        raise BadTree(f"this tree's node {name!r} is missing, or leads to no root. Mend its edges.")
    return [node for node, _ in order]
