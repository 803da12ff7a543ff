"""Each relation against its plain definition, over every pair of nodes."""

from itertools import product
from random import Random

import pytest

from spacy_parserker.patterns import Pattern
from spacy_parserker.patterns.collins import find_head
from spacy_parserker.patterns.lookup import Lookup

from .drawing import draw_tree, number_nodes


class Node:
    def __init__(self, row, start, end, label, parent):
        self.row, self.start, self.end, self.label, self.parent = row, start, end, label, parent
        self.children, self.above = [], [*parent.above, parent] if parent else []


def link(tree):
    table, nodes = Lookup(tree), []
    for row, (start, end) in enumerate(zip(table.starts, table.ends, strict=True)):
        parent = next((x for x in reversed(nodes) if x.start <= start and end <= x.end), None)
        nodes.append(Node(row, start, end, table.category(row), parent))
        if parent:
            parent.children.append(nodes[-1])
    return nodes


def is_head(a, b):
    return b.parent is a and a.children[find_head(a.label, [x.label for x in a.children])] is b


def all_the_way(step):
    def holds(a, b):
        path = [*b.above, b][len(a.above) :]
        return a in b.above and all(step(x, y) for x, y in zip(path, path[1:], strict=False))

    return holds


def are_sisters(a, b):
    return a is not b and a.parent is b.parent


def is_word_of(a, b):
    return a in b.above and not b.children


def precedes_through(a, b, label):
    top = (a.above or [a])[0]
    waiting, nodes = [top], []
    while waiting:
        nodes.append(waiting.pop())
        waiting += nodes[-1].children
    links = [x for x in nodes if x.start == a.end and x.label == label]
    return a.end == b.start or any(precedes_through(x, b, label) for x in links)


# The spellings of a relation, those of its reverse, and when "a relation b" holds.
DEFINITIONS = [
    ("<", ">", lambda a, b: b.parent is a),
    ("<<", ">>", lambda a, b: a in b.above),
    ("<, <1", ">, >1", lambda a, b: a.children[:1] == [b]),
    ("<2", ">2", lambda a, b: a.children[1:2] == [b]),
    ("<- <` <' <-1", ">- >` >' >-1", lambda a, b: a.children[-1:] == [b]),
    ("<-2", ">-2", lambda a, b: a.children[-2:-1] == [b]),
    ("<:", ">:", lambda a, b: a.children == [b]),
    ("<<, <<1", ">>,", lambda a, b: a in b.above and a.start == b.start),
    ("<<- <<` <<'", ">>- >>` >>'", lambda a, b: a in b.above and a.end == b.end),
    ("<<:", ">>:", all_the_way(lambda a, b: a.children == [b])),
    ("<#", ">#", is_head),
    ("<<#", ">>#", all_the_way(is_head)),
    (".", ",", lambda a, b: a.end == b.start),
    ("..", ",,", lambda a, b: a.end <= b.start),
    ("$ %", "", are_sisters),
    ("$+ $. %.", "$- $, %,", lambda a, b: are_sisters(a, b) and a.end == b.start),
    ("$++ $.. %..", "$-- $,, %,,", lambda a, b: are_sisters(a, b) and a.end <= b.start),
    ("==", "", lambda a, b: a is b),
    ("<=", "", lambda a, b: a is b or b.parent is a),
    (":", "", lambda a, b: True),
    ("<<<", "", is_word_of),
    ("<<<2", "", lambda a, b: is_word_of(a, b) and b.start == a.start + 1),
    ("<<<-1", "", lambda a, b: is_word_of(a, b) and b.end == a.end),
    (
        "<+(VP)",
        ">+(VP)",
        lambda a, b: a in b.above and all(x.label == "VP" for x in b.above[len(a.above) + 1 :]),
    ),
    (".+(NN)", ",+(NN)", lambda a, b: precedes_through(a, b, "NN")),
]
TREES = [draw_tree(Random(seed)) for seed in range(15)]


@pytest.mark.parametrize("forward, back, holds", DEFINITIONS, ids=[x[0] for x in DEFINITIONS])
def test_a_relation_is_its_definition(forward, back, holds):
    seen = 0
    for tree in TREES:
        nodes, rows_of = link(tree), number_nodes(tree)
        pairs = {(a.row, b.row) for a, b in product(nodes, nodes) if holds(a, b)}
        seen += len(pairs)
        for spellings, expected in (forward, pairs), (back, {(b, a) for a, b in pairs}):
            for operator in spellings.split():
                found = Pattern(f"__ {operator} __=b").match(tree, every_way=True)
                assert sorted((rows_of[a], rows_of[x["b"]]) for a, x in found) == sorted(expected)
                rows = {a for a, b in expected if nodes[b].label in ("NP", "a")}
                assert {rows_of[x] for x, _ in Pattern(f"__ {operator} NP|a").match(tree)} == rows
                assert Pattern(f"__ !{operator} NP|a").count(tree) == len(nodes) - len(rows)
    assert seen
