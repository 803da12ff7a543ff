"""The relations between nodes. Each is a pair of moves, from a set of nodes to a set of nodes."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from .lookup import Lookup

Move = Callable[[Lookup, set[int]], set[int]]


class Relation(NamedTuple):
    """For "A relation B", ``forward`` leads from As to their Bs, and ``back`` from Bs to As."""

    forward: Move
    back: Move

    def reverse(self) -> "Relation":
        return Relation(self.back, self.forward)

    def repeat(self) -> "Relation":
        """The relation taken once or more."""
        return Relation(
            lambda lookup, nodes: follow(self.forward, lookup, nodes),
            lambda lookup, nodes: follow(self.back, lookup, nodes),
        )

    def unite(self, other: "Relation") -> "Relation":
        return Relation(
            lambda lookup, nodes: self.forward(lookup, nodes) | other.forward(lookup, nodes),
            lambda lookup, nodes: self.back(lookup, nodes) | other.back(lookup, nodes),
        )


def follow(
    move: Move, lookup: Lookup, nodes: set[int], through: set[int] | None = None
) -> set[int]:
    """All that one move or more can reach, going on only from the nodes in ``through``."""
    reached: set[int] = set()
    while nodes:
        nodes = move(lookup, nodes) - reached
        reached |= nodes
        if through is not None:
            nodes &= through
    return reached


def _to_children(lookup: Lookup, nodes: set[int]) -> set[int]:
    return {child for node in nodes for child in lookup.children[node]}


def _to_parents(lookup: Lookup, nodes: set[int]) -> set[int]:
    return set(map(lookup.parents.__getitem__, nodes)) - {-1}


def _choose_child(choose: Callable[[Lookup, int], int]) -> Relation:
    """The relation of a node to one child. ``choose`` gives that child, or -1."""
    return Relation(
        lambda lookup, nodes: {choose(lookup, node) for node in nodes} - {-1},
        lambda lookup, nodes: {x for x in _to_parents(lookup, nodes) if choose(lookup, x) in nodes},
    )


def _count_into(items: list[int] | range, number: int) -> int:
    """The item of a number, counting from 1 at the start or from -1 at the end. Else -1."""
    return items[number - (number > 0)] if 0 < abs(number) <= len(items) else -1


def nth_child(number: int) -> Relation:
    return _choose_child(lambda lookup, node: _count_into(lookup.children[node], number))


def _to_next_sisters(lookup: Lookup, nodes: set[int]) -> set[int]:
    pairs = ((node, bisect_left(lookup.starts, lookup.ends[node])) for node in nodes)
    return {b for a, b in pairs if b < lookup.size and lookup.parents[a] == lookup.parents[b]}


def _to_previous_sisters(lookup: Lookup, nodes: set[int]) -> set[int]:
    found, parents = set(), lookup.parents
    for node in nodes:
        if (other := node - 1) != parents[node]:
            while parents[other] != parents[node]:
                other = parents[other]
            found.add(other)
    return found


def _to_next(lookup: Lookup, nodes: set[int]) -> set[int]:
    return {x for end in {lookup.ends[node] for node in nodes} for x in lookup.starting_at(end)}


def _to_previous(lookup: Lookup, nodes: set[int]) -> set[int]:
    found = set()
    for start in {lookup.starts[node] for node in nodes}:
        node = bisect_left(lookup.starts, start) - 1  # The word before.
        while node >= 0 and lookup.ends[node] == start:
            found.add(node)
            node = lookup.parents[node]
    return found


def _to_later(lookup: Lookup, nodes: set[int]) -> set[int]:
    end = min((lookup.ends[node] for node in nodes), default=lookup.size)
    return set(range(bisect_left(lookup.starts, end), lookup.size))


def _to_earlier(lookup: Lookup, nodes: set[int]) -> set[int]:
    last = max(nodes, default=0)
    return {node for node in range(last) if lookup.ends[node] <= lookup.starts[last]}


def _nth_word(number: int) -> Relation:
    def choose(lookup: Lookup, node: int) -> int:
        position = _count_into(range(lookup.starts[node], lookup.ends[node]), number)
        return -1 if position < 0 or lookup.is_word(node) else lookup.starting_at(position)[-1]

    return Relation(
        lambda lookup, nodes: {choose(lookup, node) for node in nodes} - {-1},
        lambda lookup, nodes: {x for x in _ABOVE.back(lookup, nodes) if choose(lookup, x) in nodes},
    )


def _to_anywhere(lookup: Lookup, nodes: set[int]) -> set[int]:
    return lookup.everything if nodes else set()


_SAME = Relation(lambda _, nodes: nodes, lambda _, nodes: nodes)
PARENT = Relation(_to_children, _to_parents)
_ABOVE = PARENT.repeat()
_ONLY = _choose_child(lambda lookup, node: node + 1 if len(lookup.children[node]) == 1 else -1)
_HEAD = _choose_child(lambda lookup, node: lookup.heads[node])
_SISTER = Relation(_to_next_sisters, _to_previous_sisters)
_NEXT = Relation(_to_next, _to_previous)
_WORD = Relation(
    lambda lookup, nodes: set(filter(lookup.is_word, _ABOVE.forward(lookup, nodes))),
    lambda lookup, nodes: _ABOVE.back(lookup, set(filter(lookup.is_word, nodes))),
)
# Each relation's spellings, and then those of its reverse.
_SPELLINGS = [
    (PARENT, "< <+", "> >+"),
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
    (_SAME.unite(PARENT), "<=", ""),
    (_WORD, "<<<", ""),
    (Relation(_to_anywhere, _to_anywhere), ":", ""),
]
_RELATIONS = {name: relation for relation, names, _ in _SPELLINGS for name in names.split()} | {
    name: relation.reverse() for relation, _, names in _SPELLINGS for name in names.split()
}


def find_relation(operator: str) -> Relation | None:
    """The relation that an operator spells. For a chain, such as <+, it is one link of it."""
    if not (numbered := re.fullmatch(r"(<<<|<|>)(-?[1-9]\d{0,8})", operator)):
        return _RELATIONS.get(operator)
    relation = (_nth_word if numbered[1] == "<<<" else nth_child)(int(numbered[2]))
    return relation.reverse() if numbered[1] == ">" else relation
