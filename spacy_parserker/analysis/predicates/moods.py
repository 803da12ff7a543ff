"""How a predicate is meant: denied, asked, ordered or supposed."""

from .conjuncts import Clause, is_negation
from .graph import SUBJECTS, Graph
from .wording import INDEPENDENT

_QUESTION_MARKS = frozenset("?？؟⁇⁈⁉‽\u037e፧")
_STOPS = frozenset(".!。！।")
_MOODS = {"Mood=Imp": "command", "Mood=Cnd": "conditional", "Mood=Sub": "subjunctive"}


def is_negated(graph: Graph, predicate: int, clause: Clause) -> bool:
    """Whether it has a negation, or a subject or object such as "no employee" or "nothing"."""
    if graph.is_negative(predicate) or any(is_negation(graph, x) for x in clause.dependents):
        return True
    phrases = graph.pick(clause.dependents, "nsubj", "obj", "iobj")
    phrases += [x for x in graph.subjects(predicate) if _is_controller(graph, x, predicate)]
    if inverted := _find_inverted(graph, predicate, clause):  # "In no event shall we pay."
        phrases += [x for x in graph.pick(clause.dependents, "obl") if x < inverted[0]]
    # A clause can be a subject, and its "not" is its own.
    return any(_names_none(graph, x) for x in phrases if x not in graph.predicates)


def _names_none(graph: Graph, head: int) -> bool:
    """Whether a phrase is like "nobody", "no clerk", "not one clerk" or "nobody's clerk"."""
    possessors = (x for x in graph.children[head] if graph.relations[x] == "nmod:poss")
    return any(
        graph.has(x, "PronType=Neg")  # A noun has it if "no clerk" was merged into one token.
        or (graph.is_negative(x) and graph.pos[x] in ("PRON", "DET"))
        or any(map(graph.is_negative, graph.under(x, "det", "cc", "advmod")))
        for x in (head, *graph.under(head, "det", "nummod"), *possessors)
    )


def _is_controller(graph: Graph, subject: int, predicate: int) -> bool:
    return graph.bases[subject] != "conj" and not graph.dominates(subject, predicate)


def is_passive(graph: Graph, predicate: int, clause: Clause) -> bool:
    roles = graph.roles.get(predicate, {}).values()
    signs = (graph.relations[x] for x in graph.pick(clause.dependents, "aux", "expl"))
    is_marked = any(x.endswith((":pass", ":agent")) for x in (*roles, *signs))
    return is_marked or graph.has(predicate, "Voice=Pass")


def find_question_mark(graph: Graph, predicate: int) -> int | None:
    """The one that ends a predicate's clause or list of clauses, unless it is only quoted there."""
    for mark in graph.marks_beside(graph.first_conjunct(predicate), 1):
        is_quoted = any(predicate < opening < mark < closing for opening, closing in graph.pairs)
        if not is_quoted and not _QUESTION_MARKS.isdisjoint(graph.tree.tokens[mark]):
            return mark
    return None


def find_mood(graph: Graph, predicate: int, clause: Clause) -> str:
    """The mood that a predicate's own words and punctuation show."""
    if find_question_mark(graph, predicate) is not None or _asks(graph, predicate, clause):
        return "question"
    verbs = [predicate, *graph.pick(clause.dependents, "aux", "cop")]
    moods = (mood for trait, mood in _MOODS.items() for x in verbs if graph.has(x, trait))
    return next(moods, "statement")


def _asks(graph: Graph, predicate: int, clause: Clause) -> bool:
    """Whether a main clause with no final mark starts as "who called" or "did he call" does."""
    first = graph.first_conjunct(predicate)
    ending = "".join(graph.spell(graph.marks_beside(first, 1)))
    if graph.bases[first] not in INDEPENDENT or not _STOPS.isdisjoint(ending):
        return False
    opening = min(x for x in graph.gather(predicate, clause.dependents) if not graph.is_mark[x])
    return graph.has(opening, "PronType=Int") or opening in _find_inverted(graph, predicate, clause)


def _find_inverted(graph: Graph, predicate: int, clause: Clause) -> list[int]:
    """The auxiliaries that a subject parts from their predicate."""
    subjects = [x for x in graph.pick(clause.dependents, *SUBJECTS) if x < predicate]
    return [x for x in graph.pick(clause.dependents, "aux", "cop") if subjects and x < subjects[0]]


def is_hedged(graph: Graph, predicate: int, clause: Clause) -> bool:
    """Whether it may be under a modal, a condition or an "or".

    Arcs do not tell "may" from "has", or "if" from "because". Penn's tags do tell the first two.
    """
    for x in clause.dependents:
        if graph.is_marker(x) or graph.relations[x].endswith(":outer"):
            return True
        if graph.relations[x] == "aux" and _may_be_modal(graph, x):
            return True
        if graph.bases[x] == "advcl" and (x < predicate or _is_full_clause(graph, x)):
            return True
    return clause.is_entangled or graph.pos[predicate] == "AUX" and _may_be_modal(graph, predicate)


def _is_full_clause(graph: Graph, head: int) -> bool:
    return any(graph.is_marker(x) or graph.bases[x] in SUBJECTS for x in graph.children[head])


def _may_be_modal(graph: Graph, token: int) -> bool:
    return not graph.tree.tags[token].startswith("VB")
