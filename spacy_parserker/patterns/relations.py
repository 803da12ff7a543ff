"""The relations between nodes. Each is a pair of moves, from a set of nodes to a set of nodes."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from .table import NodeTable

Move = Callable[[NodeTable, set[int]], set[int]]


class Relation(NamedTuple):
    """For "A relation B", ``forward`` leads from As to their Bs, and ``back`` from Bs to As."""

    forward: Move
    back: Move

    def reverse(self) -> "Relation":
        return Relation(self.back, self.forward)

    def repeat(self) -> "Relation":
        """The relation taken once or more."""
        return Relation(
            lambda table, nodes: follow(self.forward, table, nodes),
            lambda table, nodes: follow(self.back, table, nodes),
        )

    def unite(self, other: "Relation") -> "Relation":
        return Relation(
            lambda table, nodes: self.forward(table, nodes) | other.forward(table, nodes),
            lambda table, nodes: self.back(table, nodes) | other.back(table, nodes),
        )


def follow(
    move: Move, table: NodeTable, nodes: set[int], through: set[int] | None = None
) -> set[int]:
    """All that one move or more can reach, going on only from the nodes in ``through``."""
    reached: set[int] = set()
    while nodes:
        nodes = move(table, nodes) - reached
        reached |= nodes
        if through is not None:
            nodes &= through
    return reached


def _to_children(table: NodeTable, nodes: set[int]) -> set[int]:
    return {child for node in nodes for child in table.children[node]}


def _to_parents(table: NodeTable, nodes: set[int]) -> set[int]:
    return set(map(table.parents.__getitem__, nodes)) - {-1}


def _choose_child(choose: Callable[[NodeTable, int], int]) -> Relation:
    """The relation of a node to one child. ``choose`` gives that child, or -1."""
    return Relation(
        lambda table, nodes: {choose(table, node) for node in nodes} - {-1},
        lambda table, nodes: {x for x in _to_parents(table, nodes) if choose(table, x) in nodes},
    )


def _count_into(items: list[int] | range, number: int) -> int:
    """The item of a number, counting from 1 at the start or from -1 at the end. Else -1."""
    return items[number - (number > 0)] if 0 < abs(number) <= len(items) else -1


def nth_child(number: int) -> Relation:
    return _choose_child(lambda table, node: _count_into(table.children[node], number))


def _to_next_sisters(table: NodeTable, nodes: set[int]) -> set[int]:
    pairs = ((node, bisect_left(table.starts, table.ends[node])) for node in nodes)
    return {b for a, b in pairs if b < table.size and table.parents[a] == table.parents[b]}


def _to_previous_sisters(table: NodeTable, nodes: set[int]) -> set[int]:
    found, parents = set(), table.parents
    for node in nodes:
        if (other := node - 1) != parents[node]:
            while parents[other] != parents[node]:
                other = parents[other]
            found.add(other)
    return found


def _to_next(table: NodeTable, nodes: set[int]) -> set[int]:
    return {x for end in {table.ends[node] for node in nodes} for x in table.starting_at(end)}


def _to_previous(table: NodeTable, nodes: set[int]) -> set[int]:
    found = set()
    for start in {table.starts[node] for node in nodes}:
        node = bisect_left(table.starts, start) - 1  # The word before.
        while node >= 0 and table.ends[node] == start:
            found.add(node)
            node = table.parents[node]
    return found


def _to_later(table: NodeTable, nodes: set[int]) -> set[int]:
    end = min((table.ends[node] for node in nodes), default=table.size)
    return set(range(bisect_left(table.starts, end), table.size))


def _to_earlier(table: NodeTable, nodes: set[int]) -> set[int]:
    last = max(nodes, default=0)
    return {node for node in range(last) if table.ends[node] <= table.starts[last]}


def _nth_word(number: int) -> Relation:
    def choose(table: NodeTable, node: int) -> int:
        position = _count_into(range(table.starts[node], table.ends[node]), number)
        return -1 if position < 0 or table.is_word(node) else table.starting_at(position)[-1]

    return Relation(
        lambda table, nodes: {choose(table, node) for node in nodes} - {-1},
        lambda table, nodes: {x for x in _ABOVE.back(table, nodes) if choose(table, x) in nodes},
    )


def _to_anywhere(table: NodeTable, nodes: set[int]) -> set[int]:
    return table.everything if nodes else set()


ANYWHERE = Relation(_to_anywhere, _to_anywhere)
_SAME = Relation(lambda _, nodes: nodes, lambda _, nodes: nodes)
_PARENT = Relation(_to_children, _to_parents)
_ABOVE = _PARENT.repeat()
_ONLY = _choose_child(lambda table, node: node + 1 if len(table.children[node]) == 1 else -1)
_HEAD = _choose_child(lambda table, node: table.heads[node])
_SISTER = Relation(_to_next_sisters, _to_previous_sisters)
_NEXT = Relation(_to_next, _to_previous)
_WORD = Relation(
    lambda table, nodes: set(filter(table.is_word, _ABOVE.forward(table, nodes))),
    lambda table, nodes: _ABOVE.back(table, set(filter(table.is_word, nodes))),
)
# Each relation's spellings, and then those of its reverse.
_SPELLINGS = [
    (_PARENT, "< <+", "> >+"),
    (_ABOVE, "<<", ">>"),
    (nth_child(1), "<,", ">,"),
    (nth_child(-1), "<- <` <'", ">- >` >'"),
    (_ONLY, "<:", ">:"),
    (_HEAD, "<#", ">#"),
    (nth_child(1).repeat(), "<<, <<1", ">>,"),
    (nth_child(-1).repeat(), "<<- <<` <<'", ">>- >>` >>'"),
    (_ONLY.repeat(), "<<:", ">>:"),
    (_HEAD.repeat(), "<<#", ">>#"),
    (_NEXT, ". .+", ", ,+"),
    (Relation(_to_later, _to_earlier), "..", ",,"),
    (_SISTER, "$+ $. %.", "$- $, %,"),
    (_SISTER.repeat(), "$++ $.. %..", "$-- $,, %,,"),
    (_SISTER.repeat().unite(_SISTER.reverse().repeat()), "$ %", ""),
    (_SAME, "==", ""),
    (_SAME.unite(_PARENT), "<=", ""),
    (_WORD, "<<<", ""),
]
_RELATIONS = {name: relation for relation, names, _ in _SPELLINGS for name in names.split()} | {
    name: relation.reverse() for relation, _, names in _SPELLINGS for name in names.split()
}


def find_relation(operator: str) -> Relation | None:
    """The relation that an operator spells. For a chain, such as <+, it is one link of it."""
    if not (numbered := re.fullmatch(r"(<<<|<|>)(-?\d{1,9})", operator)):
        return _RELATIONS.get(operator)
    relation = (_nth_word if numbered[1] == "<<<" else nth_child)(int(numbered[2]))
    return relation.reverse() if numbered[1] == ">" else relation
