"""Who did what to whom: a tree's predicates, read from its arcs.

``graph`` finds the predicates, ``conjuncts`` what joined ones share, ``arguments`` their phrases,
``moods`` and ``quoting`` how they are meant, and ``wording`` the words of their sentences.
"""

import warnings
from typing import NamedTuple

from ...errors import ParserkerWarning
from ...trees.arcs import RELATIONS
from ...trees.heading import require_arcs
from ...trees.tree import Tree
from . import moods, wording
from .arguments import Argument, find_arguments
from .conjuncts import Clause, find_clauses, list_fellows
from .graph import Graph
from .quoting import find_quoted

_PARTS = ("compound:prt", "compound:lvc", "expl:pv", "fixed", "goeswith")


class Predicate(NamedTuple):
    """A verb, or the predicate after a copula. All numbers are the positions of tokens.

    governor: the head of the predicate that it depends on, if any.
    relation: how it hangs from what is above it, such as "ccomp". All conjuncts have the first's.
    ``docs/predicates.md`` explains the rest.
    """

    head: int
    arguments: tuple[Argument, ...]
    negated: bool
    passive: bool
    text: str
    particles: tuple[int, ...]
    auxiliaries: tuple[int, ...]
    markers: tuple[int, ...]
    conjunctions: tuple[int, ...]
    governor: int | None
    relation: str
    mood: str
    plain: bool


def list_predicates(tree: Tree, before: str = "") -> list[Predicate]:
    """A whole sentence's predicates, in order. ``before`` is the text that it follows."""
    if not tree.words:
        return []
    graph = Graph(tree, require_arcs(tree))
    clauses, is_quoted = find_clauses(graph), find_quoted(tree, before)
    is_legible = _check_arcs(graph)
    found: dict[int, Predicate] = {}
    for head in graph.predicates:
        found[head] = _describe(graph, clauses, head, found, is_legible and not is_quoted[head])
    return [found[head] for head in sorted(found)]


def _check_arcs(graph: Graph) -> bool:
    """Whether a negation would be seen. A treebank's arcs may not show one, and get a warning."""
    if others := {*graph.bases} - RELATIONS:
        problem = f"have the relation {min(others)!r}, which Universal Dependencies 2 has not"
    elif graph.arcs.unstated >= {"Polarity=Neg", "PronType=Neg", "VerbForm=Fin"}:
        problem = "come with no features such as Polarity=Neg"
    else:
        return True
    warnings.warn(
        f"These dependencies {problem}. So predicates may be misread, and none is called plain. "
        "Parse the text with en_labelled or xx_labelled.",
        ParserkerWarning,
        stacklevel=2,
    )
    return False


def _describe(
    graph: Graph,
    clauses: dict[int, Clause],
    head: int,
    above: dict[int, Predicate],
    may_be_plain: bool,
) -> Predicate:
    clause, first = clauses[head], graph.first_conjunct(head)
    governor = graph.heads[first]
    while governor >= 0 and governor not in clauses:
        governor = graph.heads[governor]
    mood = moods.find_mood(graph, head, clause)
    if governor >= 0 and above[governor].mood == "question":
        mood = "question"
    elif mood == "statement" and first in above and not graph.is_finite(head):
        mood = above[first].mood
    negated, passive = moods.is_negated(graph, head, clause), moods.is_passive(graph, head, clause)
    is_main = governor < 0 and graph.bases[first] in wording.INDEPENDENT
    is_threat = first in above and above[first].mood == "command"  # "Pay, or we sue."
    is_speech = graph.bases[first] != "root" and graph.opens_speech(first)  # "Police: he fled."
    is_stated = is_main and mood == "statement" and not (negated or is_threat or is_speech)
    fellows = list_fellows(graph, head)
    return Predicate(
        head=head,
        arguments=find_arguments(graph, head, clause, passive),
        negated=negated,
        passive=passive,
        text=_write_text(graph, clauses, head, governor >= 0 and above[governor].plain),
        particles=tuple(x for x in graph.children[head] if _is_particle(graph, x)),
        auxiliaries=tuple(graph.pick(clause.dependents, "aux", "cop")),
        markers=tuple(filter(graph.is_marker, clause.dependents)),
        conjunctions=tuple(y for x in fellows if fellows[1:] for y in graph.under(x, "cc")),
        governor=governor if governor >= 0 else None,
        relation=graph.relations[first],
        mood=mood,
        plain=may_be_plain and is_stated and not moods.is_hedged(graph, head, clause),
    )


def _is_particle(graph: Graph, token: int) -> bool:
    is_of_verb = graph.pos[graph.heads[token]] == "VERB" and graph.bases[token] == "compound"
    return is_of_verb or graph.relations[token] in _PARTS


def _write_text(graph: Graph, clauses: dict[int, Clause], head: int, is_in_fact: bool) -> str:
    """A question keeps its mark, as "You left" is not "You left?"."""
    if runs := wording.restate_relative(graph, clauses, head, is_in_fact):
        space = " " * (not graph.tree.spaces or any(graph.tree.spaces))
        return space.join(wording.join_tokens(graph.tree, run, graph.is_mark) for run in runs)
    chosen = wording.choose_words(graph, clauses, head)
    tokens = {*wording.punctuate(graph, chosen)}
    for predicate in chosen.intersection(clauses):
        is_main = graph.bases[graph.first_conjunct(predicate)] in (*wording.INDEPENDENT, "ccomp")
        if is_main and (mark := moods.find_question_mark(graph, predicate)) is not None:
            tokens.add(mark)
    return wording.join_tokens(graph.tree, sorted(tokens), graph.is_mark)
