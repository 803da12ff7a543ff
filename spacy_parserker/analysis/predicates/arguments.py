"""A predicate's arguments, as whole phrases."""

from typing import NamedTuple

from .conjuncts import Clause
from .graph import COMPLEMENTS, SUBJECTS, Graph
from .wording import find_bounds, gather_noun


class Argument(NamedTuple):
    """A phrase over tokens ``start`` to ``end``, with one of ``ROLES``.

    guessed: no arc gives it this role, but a rule of thumb does.
    """

    role: str
    head: int
    start: int
    end: int
    guessed: bool = False


def find_arguments(
    graph: Graph, predicate: int, clause: Clause, passive: bool
) -> tuple[Argument, ...]:
    """The arguments in the text's order. Each conjunct is one."""
    known = _add_conjuncts(graph, predicate, graph.roles.get(predicate, {}))
    shared = (x for x in clause.dependents if graph.heads[x] != predicate)
    guesses = {x: graph.bases[x] for x in graph.pick(shared, "advcl", *COMPLEMENTS)}
    guesses = {x: role for x, role in guesses.items() if not graph.has(x, "PronType=Rel")}
    guesses |= {x.argument: x.name for x in graph.speech if x.predicate == predicate}
    if not graph.subjects(predicate):
        subjects = _guess_subjects(graph, predicate, clause)
        guesses |= dict.fromkeys(subjects, "nsubj:pass" if passive else "nsubj")
    roles = _add_conjuncts(graph, predicate, guesses) | known
    # A relative pronoun and its noun are one argument.
    nouns = {role for x, role in roles.items() if graph.dominates(x, predicate)}
    roles = {x: y for x, y in roles.items() if y not in nouns or not graph.has(x, "PronType=Rel")}
    return tuple(
        Argument(roles[x], x, *find_bounds(graph, x, _gather(graph, x, predicate)), x not in known)
        for x in sorted(roles)
    )


def _guess_subjects(graph: Graph, predicate: int, clause: Clause) -> list[int]:
    """Enhanced dependencies give a participle no subject, though a reader knows it."""
    if graph.pick(clause.dependents, "expl", *SUBJECTS):
        own = graph.pick(clause.dependents, "nsubj")
        return [x for x in own if not graph.relations[x].endswith(":outer")]
    first = graph.first_conjunct(predicate)
    above, relation = graph.heads[first], graph.relations[first]
    if graph.is_finite(predicate) or graph.is_finite(first):
        return []
    if relation in ("acl", "amod"):  # "Mice lacking leptin", but not "a plan to cut taxes".
        return [] if graph.pick(clause.dependents, "mark", "aux") else [above]
    if graph.bases[first] == "advcl" and graph.pos[above] == "VERB":  # "They left, waving."
        return [x for x, role in graph.roles.get(above, {}).items() if role == "nsubj"]
    return []


def _add_conjuncts(graph: Graph, predicate: int, roles: dict[int, str]) -> dict[int, str]:
    """The roles, given also to each argument's later conjuncts."""
    found, waiting = dict(roles), [x for x in roles if not graph.dominates(x, predicate)]
    for argument in waiting:
        for x in graph.under(argument, "conj"):
            is_alike = (x in graph.predicates) == (argument in graph.predicates)
            if x not in found and is_alike and not graph.under(x, "orphan"):
                found[x] = found[argument]
                waiting.append(x)
    return found


def _gather(graph: Graph, argument: int, predicate: int) -> set[int]:
    """An argument's tokens, without its "and" and its fellow conjuncts."""
    if graph.dominates(argument, predicate):
        return gather_noun(graph, argument, predicate)
    own = (x for x in graph.children[argument] if graph.bases[x] not in ("cc", "conj"))
    return graph.gather(argument, own)
