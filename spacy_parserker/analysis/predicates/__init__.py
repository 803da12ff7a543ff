"""Who did what to whom: a tree's predicates, read from its arcs.

``graph`` finds the predicates, ``conjuncts`` what joined ones share, ``arguments`` their phrases,
``moods`` how they are meant, and ``wording`` the words of their sentences.
"""

from typing import NamedTuple

from ...trees.heading import require_arcs
from ...trees.tree import Tree
from . import moods, wording
from .arguments import Argument, find_arguments
from .conjuncts import Clause, find_clauses, list_fellows
from .graph import Graph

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


def list_predicates(tree: Tree) -> list[Predicate]:
    """A whole sentence's predicates, in the text's order."""
    if not tree.words:
        return []
    graph = Graph(tree, require_arcs(tree))
    clauses = find_clauses(graph)
    found: dict[int, Predicate] = {}
    for head in graph.predicates:
        found[head] = _describe(graph, clauses, head, found)
    return [found[head] for head in sorted(found)]


def _describe(
    graph: Graph, clauses: dict[int, Clause], head: int, above: dict[int, Predicate]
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
    is_stated = is_main and mood == "statement" and not negated
    fellows = list_fellows(graph, head)
    return Predicate(
        head=head,
        arguments=find_arguments(graph, head, clause, passive),
        negated=negated,
        passive=passive,
        text=_write_text(graph, clauses, head),
        particles=tuple(x for x in graph.children[head] if _is_particle(graph, x)),
        auxiliaries=tuple(graph.pick(clause.dependents, "aux", "cop")),
        markers=tuple(filter(graph.is_marker, clause.dependents)),
        conjunctions=tuple(y for x in fellows if fellows[1:] for y in graph.under(x, "cc")),
        governor=governor if governor >= 0 else None,
        relation=graph.relations[first],
        mood=mood,
        plain=is_stated and not moods.is_hedged(graph, head, clause),
    )


def _is_particle(graph: Graph, token: int) -> bool:
    is_of_verb = graph.pos[graph.heads[token]] == "VERB" and graph.bases[token] == "compound"
    return is_of_verb or graph.relations[token] in _PARTS


def _write_text(graph: Graph, clauses: dict[int, Clause], head: int) -> str:
    """A question keeps its mark, as "You left" is not "You left?"."""
    if runs := wording.restate_relative(graph, clauses, head):
        space = " " * (not graph.tree.spaces or any(graph.tree.spaces))
        return space.join(wording.join_tokens(graph.tree, run, graph.is_mark) for run in runs)
    chosen = wording.choose_words(graph, clauses, head)
    tokens = {*wording.punctuate(graph, chosen)}
    for predicate in chosen.intersection(clauses):
        is_main = graph.bases[graph.first_conjunct(predicate)] in (*wording.INDEPENDENT, "ccomp")
        if is_main and (mark := moods.find_question_mark(graph, predicate)) is not None:
            tokens.add(mark)
    return wording.join_tokens(graph.tree, sorted(tokens), graph.is_mark)
