"""A predicate's statement in the sentence's own words."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable
from itertools import pairwise

from ...trees.tree import Bounds, Tree
from .conjuncts import Clause, find_correlatives, list_fellows
from .graph import COMMAS, SUBJECTS, Graph

INDEPENDENT = frozenset(["root", "parataxis", "list", "discourse"])
_DEFINITE = frozenset(["the", "this", "that", "these"])  # Only English articles are known.
_ARTICLES = _DEFINITE | {"a", "an"}
_OUTSIDE_NOUN = frozenset(["case", "cc", "conj", "mark", "parataxis", "discourse", "orphan"])
# What a noun has only because it is a predicate.
_CLAUSAL = frozenset([*SUBJECTS, "cop", "aux", "expl", "obl", "advcl", "advmod", "vocative"])


def choose_words(graph: Graph, clauses: dict[int, Clause], predicate: int) -> set[int]:
    """The tokens of a predicate's clause, and of those above it that it cannot do without.

    By itself "to regulate glucose" would say the opposite of "fail to regulate glucose".
    """
    chosen, head = _gather_clause(graph, clauses, predicate), predicate
    while not _stands_alone(graph, clauses, head):
        first = graph.first_conjunct(head)
        head = graph.heads[first]
        if graph.bases[first] in ("acl", "amod"):
            return gather_noun(graph, head, first) | chosen
        while head not in clauses and graph.heads[head] >= 0:
            head = graph.heads[head]
        replaced = None if graph.bases[first] in SUBJECTS else first
        chosen |= _gather_clause(graph, clauses, head, replaced)
    return chosen


def _gather_clause(
    graph: Graph, clauses: dict[int, Clause], head: int, without: int | None = None
) -> set[int]:
    """A clause's tokens, less the subtree of ``without``. That is not read, as it may be long."""
    is_entangled = head in clauses and clauses[head].is_entangled
    chosen = {head}
    for dependent in clauses[head].dependents if head in clauses else graph.children[head]:
        if dependent == without:
            continue
        # In "binds to and activates it", the "to" is under the shared object.
        start = head if graph.heads[dependent] < head < dependent else 0
        chosen.update(x for x in graph.subtree(dependent) if x >= start)
    if is_entangled:
        first, *others = list_fellows(graph, head)
        shared = clauses[first].dependents if first in clauses else []
        chosen |= graph.gather(first, [*shared, *find_correlatives(graph, head), *others])
    return chosen if without is None else {x for x in chosen if not graph.dominates(without, x)}


def _stands_alone(graph: Graph, clauses: dict[int, Clause], head: int) -> bool:
    """Whether it is a main clause, or one like "if it rains", which claims nothing by itself."""
    base = graph.bases[graph.first_conjunct(head)]
    if base != "advcl":
        return base in INDEPENDENT
    own = clauses[head].dependents
    return bool(graph.pick(own, *SUBJECTS)) and any(map(graph.is_marker, own))


def restate_relative(
    graph: Graph, clauses: dict[int, Clause], predicate: int, is_in_fact: bool
) -> list[list[int]]:
    """A relative clause as a sentence, in runs of tokens: its noun takes the pronoun's place.

    There are none if that could claim too much, as "Every pupil who passed" does not say that
    every pupil passed. Nor are there if the verb comes last, as the words would need a new order.

    is_in_fact: the predicate above it is plain.
    """
    first = graph.first_conjunct(predicate)
    noun, roles = graph.heads[first], graph.roles.get(predicate, {})
    role = roles.get(noun, "") if graph.bases[first] == "acl" and noun < first else ""
    if role not in ("nsubj", "nsubj:pass", "obj") or not graph.is_finite(first):
        return []
    words, late = gather_noun(graph, noun, first), graph.under(predicate, "aux", "cop")
    late = [x for x in late if x > predicate] + [
        x for x in graph.under(predicate, "obj") if x < predicate
    ]
    pronouns = {
        x for x in graph.under(first, "nsubj", "obj", "mark") if graph.has(x, "PronType=Rel")
    }
    if not _is_particular(graph, noun, first, is_in_fact) or {*late} - pronouns:
        return []
    rest = _gather_clause(graph, clauses, predicate).difference(pronouns, words)
    clause, named = punctuate(graph, rest), [*range(*find_bounds(graph, noun, words))]
    if any(graph.has(x, "PronType=Rel") and x < first for x in clause):
        return []
    if role != "obj":
        return [named, clause]
    cut = bisect_right(clause, max([predicate, *graph.under(predicate, "iobj")]))
    return [run for run in (clause[:cut], named, clause[cut:]) if run]


def _is_particular(graph: Graph, noun: int, clause: int, is_in_fact: bool) -> bool:
    """Whether a noun stands for certain things, and not for every or no thing of its kind.

    "A doctor" or "two doctors" need not exist, as in "We never met a doctor who smokes".
    """
    determiners = {x.lower() for x in graph.spell(graph.under(noun, "det"))}
    is_remark = not COMMAS.isdisjoint(graph.spell(graph.marks_beside(clause, -1)))
    exists = is_in_fact or is_remark
    if determiners:
        return determiners <= (_ARTICLES if exists else _DEFINITE)
    return graph.pos[noun] == "PROPN" and is_remark or exists and bool(graph.under(noun, "nummod"))


def gather_noun(graph: Graph, noun: int, clause: int) -> set[int]:
    """A noun phrase, without its preposition and without the clause that is about it."""
    unwanted = _OUTSIDE_NOUN | _CLAUSAL if noun in graph.predicates else _OUTSIDE_NOUN
    own = (x for x in graph.children[noun] if graph.bases[x] not in unwanted)
    return graph.gather(noun, (x for x in own if not graph.dominates(x, clause)))


def find_bounds(graph: Graph, head: int, tokens: Collection[int]) -> Bounds:
    """The unbroken run of some tokens round their head. Only a closing mark may be at its edge."""
    edges = []
    for step in -1, 1:
        edge = at = head
        while 0 <= (at := at + step) < len(graph.heads) and (at in tokens or graph.is_mark[at]):
            edge = edge if graph.is_mark[at] else at
        edges.append(edge)
    first, last = edges
    for opening, closing in graph.pairs:  # Inner pairs come first.
        if first <= opening <= last < closing and all(graph.is_mark[last + 1 : closing]):
            last = closing
        elif opening < first <= closing <= last and all(graph.is_mark[opening:first]):
            first = opening
    return first, last + 1


def punctuate(graph: Graph, chosen: set[int]) -> list[int]:
    """The chosen words in order, with the punctuation that still has a place among them."""
    words = sorted(x for x in chosen if not graph.is_mark[x])
    kept = {*words}
    for before, after in pairwise(words):
        if all(graph.is_mark[before + 1 : after]):
            kept.update(range(before + 1, after))
        else:
            marks = (x for x in range(before + 1, after) if x in chosen)
            kept.update([x for x in marks if _sets_off(graph, x)][:1])
    for opening, closing in graph.pairs:
        inside = bisect_left(words, closing) - bisect_left(words, opening)
        if opening in kept or closing in kept or 0 < inside < len(words):
            kept.update((opening, closing))
    return sorted(kept)


def _sets_off(graph: Graph, mark: int) -> bool:
    """Whether a mark is a comma like those of "Smith, the mayor, left"."""
    phrases = "advcl", "appos", "acl", "obl", "nsubj", "ccomp"
    return graph.tree.tokens[mark] in COMMAS and graph.bases[graph.heads[mark]] in phrases


def join_tokens(tree: Tree, tokens: Iterable[int], is_mark: list[bool] | None = None) -> str:
    """Tokens as text. Where some are left out, a space stands if the sentence had one there."""
    spaces, parts, before = tree.spaces or (" ",) * len(tree.tokens), [], -1
    for token in tokens:
        if before >= 0:
            gap = spaces[before:token]
            clings = is_mark and (is_mark[token] and not gap[-1] or _opens(tree, before, is_mark))
            parts.append(" " * (any(gap) and not clings))
        parts.append(tree.tokens[token])
        before = token
    return "".join(parts)


def _opens(tree: Tree, token: int, is_mark: list[bool]) -> bool:
    return is_mark[token] and bool(tree.spaces) and not tree.spaces[token]
