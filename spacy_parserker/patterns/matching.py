"""Matching a condition against one tree.

First each part gets the set of nodes of which it holds, in one pass and with no backtracking.
Only a part with names is then tried node by node, within those sets.
"""

from collections.abc import Iterator
from itertools import compress, count

from ..errors import ParserkerError
from . import conditions as c
from .attributes import Attributes
from .labels import spell
from .lookup import Lookup
from .relations import Move, follow

Bindings = dict[str, int | str]  # Each name's node, and each variable's text.
STEPS = 500_000  # A tree may take this many steps, and STEPS_A_NODE more for each of its nodes.
STEPS_A_NODE = 20


class Matcher:
    """``wanted`` has the names to bind. With ``whole_labels``, a link compares function tags."""

    def __init__(
        self,
        lookup: Lookup,
        survey: c.Survey,
        wanted: frozenset[str],
        whole_labels: bool,
        attributes: Attributes | None,
    ) -> None:
        self._lookup, self._names, self._wanted = lookup, survey.names, wanted
        self._whole_labels, self._attributes = whole_labels, attributes
        self._steps = STEPS + STEPS_A_NODE * lookup.size
        self._sets: dict[c.Condition, set[int]] = {}
        if survey.recursive:
            self._solve_macros(survey.recursive)

    def select(self, condition: c.Condition) -> set[int]:
        """The nodes of which a condition holds. If it reads a name, those of which it may."""
        if (found := self._sets.get(condition)) is None:
            found = self._sets[condition] = self._compute_set(condition)
        return found

    def _compute_set(self, condition: c.Condition) -> set[int]:
        lookup, parts = self._lookup, condition.parts
        match condition:
            case c.Labelled():
                return set(compress(count(), map(condition.test, lookup.labels)))
            case c.AllOf() if parts:
                found = self.select(parts[0])
                for part in parts[1:]:
                    found = found and found & self.select(part)
                return found
            case c.Related() if not isinstance(parts[0], c.Linked):
                found = self.select(parts[0])
                return found and self._move(condition, condition.relation.back, found)
            case c.Macro():
                return self.select(parts[0])
            case c.AnyOf():
                return set().union(*map(self.select, parts))
            case c.Not() if not self._names[condition].read:
                return lookup.everything - self.select(parts[0])
            case c.Placed():
                nodes = [lookup.top] if lookup.size else []
                for i in condition.path:
                    nodes = nodes and lookup.children[nodes[0]][i : i + 1]
                return set(nodes)
            case c.Attributed():
                assert self._attributes
                values = self._attributes.list_values(condition.name, lookup)
                return set(compress(count(), map(condition.test, values)))
        return lookup.everything

    def _move(self, related: c.Related, move: Move, nodes: set[int]) -> set[int]:
        if len(related.parts) == 1:
            return move(self._lookup, nodes)
        return follow(move, self._lookup, nodes, self.select(related.parts[1]))

    def _solve_macros(self, macros: set[c.Condition]) -> None:
        """Start from no nodes for each macro that uses itself, and go on until none changes."""
        assumed: dict[c.Condition, set[int]] = {macro: set() for macro in macros}
        while True:
            self._sets = assumed.copy()
            found = {macro: self.select(macro.parts[0]) for macro in macros}
            if found == assumed:
                return
            self._spend(len(self._sets) * (1 + self._lookup.size // 32))
            assumed = found

    def bind(self, condition: c.Condition, node: int, bound: Bindings) -> Iterator[Bindings]:
        """The bindings of each way in which a condition holds of a node."""
        self._spend(1)
        if node not in self.select(condition):
            return iter(())
        names = self._names[condition]
        if not names.read and self._wanted.isdisjoint(names.bound):
            return iter([bound])
        if isinstance(condition, c.Named):
            return iter([bound | {condition.name: node}])
        if isinstance(condition, c.Linked):
            return iter([bound] if self._is_linked(condition, node, bound) else ())
        return self._drop_repeats(self._try_ways(condition, node, bound), names)

    def _drop_repeats(self, ways: Iterator[Bindings], names: c.Names) -> Iterator[Bindings]:
        new, seen = self._wanted & names.bound, set()
        for way in ways:
            self._spend(1)
            if (key := tuple(map(way.get, new))) not in seen:
                seen.add(key)
                yield way
            if not new:
                return

    def _try_ways(self, condition: c.Condition, node: int, bound: Bindings) -> Iterator[Bindings]:
        parts = condition.parts
        match condition:
            case c.AllOf():
                yield from self._bind_all(parts, node, bound)
            case c.Related():
                reached = self._move(condition, condition.relation.forward, {node})
                self._spend(len(reached) // 2)
                for other in sorted(reached & self.select(parts[0])):
                    yield from self.bind(parts[0], other, bound)
            case c.AnyOf() | c.Macro():
                for part in parts:
                    yield from self.bind(part, node, bound)
            case c.Not() | c.Maybe():
                ways = self.bind(parts[0], node, bound)
                if (first := next(ways, None)) is None:
                    yield bound
                elif isinstance(condition, c.Maybe):
                    yield first
                    yield from ways
            case c.Captured():
                found = condition.expression.search(self._lookup.labels[node])
                text = found and (found[condition.group] or "")
                if text is not None and bound.get(condition.name, text) == text:
                    yield bound | {condition.name: text}

    def _bind_all(self, parts: list[c.Condition], node: int, bound: Bindings) -> Iterator[Bindings]:
        stack = [self.bind(parts[0], node, bound)]
        while stack:
            if (way := next(stack[-1], None)) is None:
                stack.pop()
            elif len(stack) == len(parts):
                yield way
            else:
                stack.append(self.bind(parts[len(stack)], node, way))

    def _is_linked(self, link: c.Linked, node: int, bound: Bindings) -> bool:
        other = bound.get(link.name)
        if not link.by_label or not isinstance(other, int):
            return node == other
        if self._whole_labels:
            return spell(self._lookup.labels[node]) == spell(self._lookup.labels[other])
        return self._lookup.category(node) == self._lookup.category(other)

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise ParserkerError(
                "The pattern was stopped, as it would run for ever on the tree of "
                f"{' '.join(self._lookup.tree.tokens[:6])!r:.60}. Name fewer nodes, or give them "
                "labels and closer relations."
            )
