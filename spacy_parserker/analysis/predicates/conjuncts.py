"""What joined predicates share. Basic arcs hang a shared word from just one of them."""

from typing import NamedTuple

from .connectives import BUT, OR
from .graph import COMMAS, COMPLEMENTS, SUBJECTS, Graph

# Dependents that are no part of a predicate's own statement.
_LOOSE = frozenset(["parataxis", "vocative", "list", "reparandum"])
_TRAILING = ("obl", "advmod", "advcl")


class Clause(NamedTuple):
    """A predicate's dependents, with those that it shares and without its fellow predicates.

    is_entangled: its words cannot be parted from those of the predicates that it is joined to.
        So it is beside an "or", and where a "not" may or may not reach it.
    """

    dependents: list[int]
    is_entangled: bool


def find_clauses(graph: Graph) -> dict[int, Clause]:
    clauses: dict[int, Clause] = {}
    for predicate in graph.predicates:
        own = [x for x in graph.children[predicate] if _belongs(graph, x)]
        own += _borrow_by_roles(graph, predicate)
        is_entangled = bool(find_correlatives(graph, predicate))
        if graph.bases[predicate] == "conj" and graph.heads[predicate] in clauses:
            lender = _find_lender(graph, predicate)
            offered = clauses[lender].dependents
            negations, is_doubtful = _borrow_negations(graph, predicate, lender, offered)
            own += negations + _borrow(graph, predicate, lender, offered)
            is_entangled |= is_doubtful
        # "Not copy, alter or sell" denies each, but "copy, alter or sell" states none.
        if not any(is_negation(graph, x) for x in own):
            is_entangled |= any(
                _opens_with(graph, x, OR) for x in list_fellows(graph, predicate)[1:]
            )
        clauses[predicate] = Clause(sorted({*own}), is_entangled)
    return clauses


def list_fellows(graph: Graph, predicate: int) -> list[int]:
    """The conjuncts of the list that a predicate is in, itself among them."""
    first = graph.heads[predicate] if graph.bases[predicate] == "conj" else predicate
    return [first, *(x for x in graph.under(first, "conj") if x in graph.predicates)]


def is_negation(graph: Graph, token: int) -> bool:
    """Whether a dependent negates its head, as "not", "never", "no" and "nor" do."""
    base = graph.bases[token]
    if base in ("advmod", "aux", "cop", "mark", "cc", "det") and graph.is_negative(token):
        return True
    inner = graph.under(token, "advmod", "det", "fixed")  # As in "no longer".
    return base in ("advmod", "aux", "cop") and any(map(graph.is_negative, inner))


def _opens_with(graph: Graph, conjunct: int, words: frozenset[str]) -> bool:
    return any(x.lower() in words for x in graph.spell(graph.under(conjunct, "cc")))


def _belongs(graph: Graph, token: int) -> bool:
    base = graph.bases[token]
    if base == "cc":
        return graph.is_negative(token) or graph.bases[graph.heads[token]] not in ("conj", "root")
    if base == "discourse":  # A particle may be all that makes a question, but not so "well".
        return graph.pos[token] == "PART"
    return base not in _LOOSE and not (base == "conj" and token in graph.predicates)


def find_correlatives(graph: Graph, predicate: int) -> list[int]:
    """The "either" or "neither" before a list of predicates."""
    first, *others = list_fellows(graph, predicate)
    start = min(graph.under(first, *SUBJECTS), default=first)  # An opening "But" is none.
    found = (
        x
        for x in graph.children[first]
        if graph.relations[x] == "cc:preconj" or start < x < first and graph.pos[x] == "CCONJ"
    )
    return [*found] if others else []


def _find_lender(graph: Graph, predicate: int) -> int:
    """The last conjunct before it that starts afresh, or else the first."""
    first, *others = list_fellows(graph, predicate)
    earlier = (x for x in reversed(others) if x < predicate)
    return next((x for x in earlier if graph.under(x, "aux", "cop", *SUBJECTS)), first)


def _borrow(graph: Graph, predicate: int, lender: int, offered: list[int]) -> list[int]:
    """Those of an earlier conjunct's dependents that hold for this one too, but for negations."""
    offered = [x for x in offered if not is_negation(graph, x) and not graph.is_mark[x]]
    found = [x for x in graph.pick(offered, "advcl") if x < lender]
    kinds = _TRAILING if graph.under(predicate, *COMPLEMENTS) else _TRAILING + COMPLEMENTS
    found += [x for x in graph.pick(offered, *kinds) if x > predicate]
    if not any(map(graph.is_marker, graph.children[predicate])):
        found += filter(graph.is_marker, offered)
    if graph.under(predicate, "expl", *SUBJECTS) or graph.has(predicate, "Mood=Imp"):
        return found
    found += [x for x in graph.pick(offered, "obj") if graph.has(x, "PronType=Rel")]
    subjects = graph.pick(offered, *SUBJECTS)
    if all(graph.dominates(x, predicate) for x in graph.subjects(predicate)):
        found += subjects  # It has none, or the noun that a "who" stands for.
    if subjects and subjects[0] < lender:  # What comes before the subject sets the scene.
        found += [x for x in graph.pick(offered, "obl", "advmod") if x < subjects[0]]
    is_bare = not graph.under(predicate, "advmod", "aux") and not _opens_with(graph, predicate, BUT)
    if graph.pos[lender] == "VERB" and is_bare:
        found += [x for x in graph.pick(offered, "advmod") if x < lender]
    if not graph.is_finite(predicate):
        found += [x for x in graph.pick(offered, "aux", "cop") if _can_help(graph, x, predicate)]
    return found


def _can_help(graph: Graph, auxiliary: int, predicate: int) -> bool:
    """Whether another conjunct's auxiliary or copula suits a predicate that is not finite."""
    relation, is_verb = graph.relations[auxiliary], graph.pos[predicate] == "VERB"
    own = [graph.relations[x] for x in graph.under(predicate, "aux", "cop")]
    if relation == "aux":
        return relation not in own or graph.is_finite(auxiliary)
    is_active = is_verb and graph.under(predicate, "obj") and not graph.has(predicate, "Voice=Pass")
    return not own and not is_active


def _borrow_negations(
    graph: Graph, predicate: int, lender: int, offered: list[int]
) -> tuple[list[int], bool]:
    """The negations that reach a conjunct, and whether that is in doubt.

    A negation stops at a "but". It is sure to be shared only in a list of three or more, and is
    taken to stop at a comma between just two.
    """
    if graph.under(predicate, "expl", *SUBJECTS) or _opens_with(graph, predicate, BUT):
        return [], False
    is_finite = graph.is_finite(predicate) and not graph.has(predicate, "Mood=Imp")
    negations = [
        x
        for x in graph.pick(offered, "advmod", "aux", "cop", "mark")
        if x < lender and is_negation(graph, x) and (not is_finite or graph.has(x, "PronType=Neg"))
    ]
    if not negations or is_finite and graph.under(predicate, "aux", "cop"):
        return [], False
    is_pair = len(list_fellows(graph, predicate)) == 2
    has_comma = not COMMAS.isdisjoint(graph.spell(graph.marks_beside(predicate, -1)))
    if graph.under(predicate, "mark", "aux", "cop") or is_pair and has_comma:
        return [], True
    return negations, is_pair


def _borrow_by_roles(graph: Graph, predicate: int) -> list[int]:
    """The arguments that hang from another conjunct, and the words that end the list with them."""
    first, found = graph.first_conjunct(predicate), []
    for argument in graph.roles.get(predicate, ()):
        owner = graph.heads[argument]
        is_fellow = owner not in (-1, predicate) and graph.first_conjunct(owner) == first
        if is_fellow and graph.bases[argument] != "conj":
            found.append(argument)
            if predicate < owner < argument:
                found += [x for x in graph.under(owner, *_TRAILING) if x > argument]
    last = list_fellows(graph, predicate)[-1]
    if not graph.is_finite(predicate) and not graph.under(predicate, "aux", "cop"):
        found += [x for x in graph.under(last, "aux", "cop") if x > last]  # The verb comes last.
    return found
