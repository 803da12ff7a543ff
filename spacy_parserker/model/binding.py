"""Arcs and roles for a corrected tree, bound by its phrases, function tags and parts of speech."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..analysis.tags import to_universal
from ..trees.arcs import Arcs, Role, to_role
from ..trees.tree import Bounds, Tree
from . import fitting
from .heads.arcs import POS, ArcHead
from .vectors import Vectors

RELATIONS = {"SBJ": ("nsubj", "csubj"), "OBJ": ("obj",), "IOBJ": ("iobj", "obl:arg")}
# The Penn tags that stand for either of two universal ones, by their first two letters.
_EITHER = {
    "VB": ("VERB", "AUX"), "IN": ("ADP", "SCONJ"), "TO": ("ADP", "PART"), "DT": ("DET", "PRON"),
    "WD": ("DET", "PRON"), "RB": ("ADV", "PART"),
}  # fmt: skip
_IN_CLAUSES = ("nsubj", "csubj", "obj", "iobj", "obl", "ccomp", "xcomp", "aux", "cop", "expl")
_IN_NOUN_PHRASES = ("nmod", "amod", "nummod", "det", "acl", "appos", "flat", "case")
_OF_CLAUSES = ("csubj", "ccomp", "advcl", "acl")
_FINITE = ("MD", "VBD", "VBP", "VBZ")
BARRED = 1e3  # What a relation's score loses if a function tag rules it out.


class Terms(NamedTuple):
    """What arcs must respect, beside the tree itself.

    firm: the phrases that a person made, or that came of a correction.
    granted, denied: the tags of ``RELATIONS`` that a person gave a phrase, and withheld from one.
    tagged: the tokens whose tags a person set.
    """

    firm: Collection[Bounds]
    granted: Mapping[Bounds, Collection[str]]
    denied: Mapping[Bounds, Collection[str]]
    tagged: Collection[int]


def add_arcs(head: ArcHead, vectors: Vectors, tree: Tree, free: Arcs, terms: Terms) -> Tree:
    """The tree of the one sentence in ``vectors``, with the best arcs that agree with it.

    free: the arcs that the head gives if nothing binds it.
    """
    if not tree.words:
        return replace(tree, arcs=free)
    binder = _Binder(tree, free, terms, head.relations)
    [bound] = head.decode(vectors, [tree], binder.choose_heads, binder.choose_names)
    arcs = bound.arcs
    assert arcs
    traits = (
        traits if old == new else "VerbForm=Fin" * (tag in _FINITE)
        for traits, old, new, tag in zip(arcs.traits, free.pos, arcs.pos, tree.tags, strict=True)
    )
    arcs = arcs._replace(traits=tuple(traits))
    arcs = arcs._replace(roles=fit_roles(arcs, binder.list_understood()))
    phrases = (
        x._replace(functions=tuple(t for t in x.functions if (x[:2], t) not in binder.displaced))
        for x in tree.phrases
    )
    return replace(tree, phrases=tuple(phrases), arcs=arcs)


class _Binder:
    """Makes the choices of an ``ArcHead``, which has already given its ``free`` arcs.

    wanted: the function tag of ``RELATIONS`` that each phrase has, if any.
    displaced: the model's own tags that a person gave to another dependent of the same word.
    """

    def __init__(self, tree: Tree, free: Arcs, terms: Terms, relations: list[str]) -> None:
        self.tree, self.free, self.terms = tree, free, terms
        self.relations = relations
        self.fits = {tag: self._mark(names) for tag, names in RELATIONS.items()}
        self.wanted = {
            x[:2]: tag
            for x in tree.phrases
            for tag in x.functions
            if tag in RELATIONS and tree.count_words(x.start, x.end)
        }
        self.displaced: set[tuple[Bounds, str]] = set()

    def choose_heads(self, _: int, scores: np.ndarray) -> np.ndarray:
        tree, free = self.tree, self.free
        dependents = {*self.wanted, *fitting.list_dependents(tree, self.terms.firm)}
        self.skeleton = skeleton = fitting.Skeleton(tree, scores, dependents)
        strict = {skeleton.find_top(span): tag for span, tag in self.wanted.items()}
        self.raised = {i for i in fitting.find_raised(free, skeleton) if strict.get(i) != "OBJ"}
        kept = fitting.find_crossing(tree, free, skeleton, self.terms.firm)
        kept |= fitting.find_conventional(tree, free, skeleton)
        allowed = skeleton.list_allowed(strict)
        for i in kept | self.raised:
            fits = i not in strict or free.relations[i].startswith(RELATIONS[strict[i]])
            if (fits or i in self.raised) and i != skeleton.tops[0]:
                allowed[i, free.heads[i]] |= skeleton.is_word[free.heads[i]]
        self.heads = fitting.choose_among(scores, allowed)
        self.raised = {i for i in self.raised if self.heads[i] == free.heads[i]}
        return self.heads

    def choose_names(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each token's relation and part of speech, given the relations' [tokens, relations]."""
        find_top, is_barred, pos = self.skeleton.find_top, np.zeros(scores.shape, bool), self._tag()
        granted = {
            (find_top(span), tag)
            for span, tag in self.wanted.items()
            if tag in self.terms.granted.get(span, ()) and not self._is_exempt(find_top(span))
        }
        for word, tag in granted:
            is_barred[self.heads == self.heads[word]] |= self.fits[tag]
        for span, tags in self.terms.denied.items():
            for tag in tags if span in self.skeleton.spans else ():
                is_barred[find_top(span)] |= self.fits[tag]
        for span, tag in self.wanted.items():
            if self._is_exempt(word := find_top(span)):
                continue
            if (word, tag) not in granted and is_barred[word, self.fits[tag]].any():
                self.displaced.add((span, tag))
            else:
                is_barred[word] = ~self.fits[tag]
        scores = scores - BARRED * (2 * is_barred + self._find_misplaced(pos))
        return scores.argmax(1), np.array([*map(POS.index, pos)])

    def list_understood(self) -> list[Role]:
        """The roles that raised subjects have in their own clauses."""
        tops, owners = self.skeleton.tops, self.skeleton.owners
        subjects = {self.skeleton.find_top(x) for x, tag in self.wanted.items() if tag == "SBJ"}
        return [Role(int(tops[owners[i]]), i, "nsubj") for i in self.raised & subjects]

    def _mark(self, names: tuple[str, ...]) -> np.ndarray:
        """For each relation, whether it is one of these, or a kind of one."""
        return np.array([x.startswith(names) for x in self.relations])

    def _find_misplaced(self, pos: list[str]) -> np.ndarray:
        """[tokens, relations]: those that the categories in and under a firm phrase rule out."""
        found = np.zeros((len(pos), len(self.relations)), bool)
        largest = dict(zip(self.skeleton.tops[:0:-1], self.skeleton.spans[:0:-1], strict=True))
        for word, (owner, head) in enumerate(zip(self.skeleton.owners, self.heads, strict=True)):
            span = self.skeleton.spans[owner]
            if span in self.terms.firm and span[0] <= head < span[1]:
                category = fitting.name_innermost(self.tree, span)
                if category == "NP":
                    found[word] = self._mark(_IN_CLAUSES)
                elif category in ("S", "VP") and pos[head] == "VERB":
                    found[word] = self._mark(_IN_NOUN_PHRASES)
                if word in largest and self.tree.chains[largest[word]][0].label == "NP":
                    found[word] |= self._mark(_OF_CLAUSES)
        return found

    def _is_exempt(self, word: int) -> bool:
        """Whether it is a subject only to the phrases, as is the "there" of "there is"."""
        is_dummy = self.free.relations[word] == "expl" and self.heads[word] == self.free.heads[word]
        return is_dummy or word in self.raised

    def _tag(self) -> list[str]:
        """The model's universal tags, but for those that a person's tag rules out."""
        found, universal = [*self.free.pos], to_universal(self.tree)
        for i in self.terms.tagged:
            tag = self.tree.tags[i]
            is_unknown = universal[i] == "X" and tag != "X"
            if not is_unknown and (tag in POS or found[i] not in _EITHER.get(tag[:2], ())):
                found[i] = universal[i]
        return found


def fit_roles(arcs: Arcs, understood: Collection[Role] = ()) -> tuple[Role, ...]:
    """The roles that the arcs give each predicate, and the understood ones that they allow."""
    found = {role[:2]: role.name for role in (*understood, *(arcs.roles or ()))}
    predicates = {predicate for predicate, _ in found}
    # A relative pronoun leaves its role to the noun that it stands for.
    own = {
        (head, word): to_role(relation)
        for word, (head, relation) in enumerate(zip(arcs.heads, arcs.relations, strict=True))
        if head >= 0 and not _is_relative(arcs, word)
    }
    predicates |= {head for (head, _), name in own.items() if name not in ("", "obl", "advcl")}
    subjects = {head for (head, _), name in own.items() if "subj" in name}
    for (predicate, word), name in found.items():
        first = word
        while arcs.relations[first] == "conj" and arcs.heads[first] != predicate:
            first = arcs.heads[first]
        if (predicate, first) in own:  # A later conjunct has the role of the first.
            own.setdefault((predicate, word), own[predicate, first])
        elif not ("subj" in name and predicate in subjects) and _may_share(arcs, predicate, first):
            own[predicate, word] = name
    return tuple(Role(*pair, x) for pair, x in sorted(own.items()) if x and pair[0] in predicates)


def _may_share(arcs: Arcs, predicate: int, word: int) -> bool:
    """Whether a word is above a predicate, hangs from a word that is, or is a relative pronoun."""
    above = [predicate]
    while above[-1] >= 0:
        above.append(arcs.heads[above[-1]])
    return word in above[1:] or arcs.heads[word] in above[:-1]


def _is_relative(arcs: Arcs, word: int) -> bool:
    return "PronType=Rel" in arcs.traits[word] and arcs.relations[arcs.heads[word]] != "root"
