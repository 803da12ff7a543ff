"""What a pattern is read into. Each class is a condition on one node."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import ParserkerError
from .labels import Expression, LabelTest
from .relations import Relation


@dataclass(eq=False)
class Condition:
    """A condition, and the others that it is made of."""

    parts: list["Condition"] = field(default_factory=list)


class AllOf(Condition):
    """Every part holds. With no parts, this is any node."""


class AnyOf(Condition):
    """Some part holds."""


class Not(Condition):
    """The one part does not hold."""


class Maybe(Condition):
    """Any node. Where the one part holds, its names are bound."""


class Macro(Condition):
    """The one part holds. That part may use the macro itself."""


@dataclass(eq=False, kw_only=True)
class Related(Condition):
    """The first part holds of a related node. A second part holds all along a chain to it."""

    relation: Relation


@dataclass(eq=False, kw_only=True)
class Labelled(Condition):
    """The node's label passes a test."""

    test: LabelTest


@dataclass(eq=False, kw_only=True)
class Attributed(Condition):
    """The node's attribute of this name passes a test."""

    name: str
    test: Callable[[str], bool]


@dataclass(eq=False, kw_only=True)
class Placed(Condition):
    """The node is reached from the top by taking these children, counted from 0."""

    path: list[int]


@dataclass(eq=False, kw_only=True)
class Named(Condition):
    """Any node, which gets a name."""

    name: str


@dataclass(eq=False, kw_only=True)
class Linked(Condition):
    """The node of that name, or with ``by_label`` any node that has the same label."""

    name: str
    by_label: bool


@dataclass(eq=False, kw_only=True)
class Captured(Condition):
    """A group of a regular expression has the same text wherever the variable ``name`` stands."""

    name: str
    expression: Expression
    group: int


class Names(NamedTuple):
    """The names that a condition binds, and those that it reads."""

    bound: frozenset[str] = frozenset()
    read: frozenset[str] = frozenset()


class Survey:
    """The names of a condition and of every part in it, and the macros that use themselves."""

    def __init__(self, top: Condition) -> None:
        self.names: dict[Condition, Names] = {}
        self.recursive: set[Condition] = set()
        self._visit(top, {}, 0)
        if any(self.names[macro] != Names() for macro in self.recursive):
            raise ParserkerError("A macro that uses itself cannot have names. Name it where used.")

    def _visit(self, condition: Condition, path: dict[Condition, int], moves: int) -> Names:
        """``moves`` counts the relations on the way here, and ``path`` has it for each above."""
        if condition in self.names:
            return self.names[condition]
        if condition in path:
            if path[condition] == moves:
                raise ParserkerError(
                    "The pattern would run for ever, as a macro stands for itself. "
                    "Let it use itself only after a relation."
                )
            self.recursive.add(condition)
            return Names()
        path[condition] = moves
        bound = {condition.name} if isinstance(condition, Named | Captured) else set()
        read = {condition.name} if isinstance(condition, Linked | Captured) else set()
        for part in condition.parts:
            names = self._visit(part, path, moves + isinstance(condition, Related))
            _check_names(condition, bound, names.bound)
            bound |= names.bound
            read |= names.read
        del path[condition]
        return self.names.setdefault(condition, Names(frozenset(bound), frozenset(read)))


def _check_names(condition: Condition, earlier: set[str], new: frozenset[str]) -> None:
    """A name is given once in each alternative, and never under a negation."""
    if new and isinstance(condition, Not):
        raise ParserkerError(f"The pattern has the name {min(new)} under a !. Leave the name out.")
    twice = [name for name in earlier & new if not name.startswith("%")]
    if twice and not isinstance(condition, AnyOf):
        raise ParserkerError(
            f"The pattern names two nodes {(name := min(twice))}. Rename one, or for the very "
            f"same node write ={name} alone."
        )
