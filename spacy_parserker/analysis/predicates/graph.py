"""A sentence's arcs, arranged for questions about its clauses. Tokens are known by position."""

from collections.abc import Iterable
from functools import cached_property

from ...trees.arcs import Arcs, Role, measure_depths, to_role
from ...trees.punctuation import find_pairs, is_word
from ...trees.tree import Tree
from .connectives import ONLY

SUBJECTS = ("nsubj", "csubj")
COMPLEMENTS = ("obj", "ccomp", "xcomp")
COMMAS = frozenset(",，、،")
_QUOTES = frozenset([*"\"'“”„‘’«»‹›「」『』", "``", "''"])
# A verb with one of these relations is part of another word or phrase, as in "according to".
_MINOR = frozenset(["aux", "cop", "case", "mark", "cc", "fixed", "flat", "goeswith", "reparandum"])


class Graph:
    """The arcs of a tree, in which speech always hangs from its verb of saying.

    bases: each token's relation without its subtype.
    is_mark: whether each token is punctuation.
    speech: the roles of the clauses that were moved under a verb of saying.
    """

    def __init__(self, tree: Tree, arcs: Arcs) -> None:
        self.tree, self.arcs, self.pos = tree, arcs, arcs.pos
        self.heads, self.relations = [*arcs.heads], [*arcs.relations]
        pairs = zip(tree.tokens, arcs.relations, strict=True)
        self.is_mark = [relation == "punct" and not is_word(token) for token, relation in pairs]
        self._index()
        self.speech = self._subordinate_speech()
        if self.speech:
            self._index()

    def _index(self) -> None:
        self.bases = [relation.partition(":")[0] for relation in self.relations]
        self.children: list[list[int]] = [[] for _ in self.heads]
        self._under: dict[tuple[int, tuple[str, ...]], list[int]] = {}
        for token, head in enumerate(self.heads):
            if head >= 0:
                self.children[head].append(token)
        self._order: list[int] = []  # Pre-order, so that each subtree is a slice.
        waiting = [self.heads.index(-1)]
        while waiting:
            self._order.append(token := waiting.pop())
            waiting += reversed(self.children[token])
        self._places = {token: place for place, token in enumerate(self._order)}
        self._sizes = [1] * len(self.heads)
        self._firsts, self._lasts = [*range(len(self.heads))], [*range(len(self.heads))]
        for token in self._order[:0:-1]:
            head = self.heads[token]
            self._sizes[head] += self._sizes[token]
            if not self.is_mark[token]:
                self._firsts[head] = min(self._firsts[head], self._firsts[token])
                self._lasts[head] = max(self._lasts[head], self._lasts[token])

    def subtree(self, token: int) -> list[int]:
        return self._order[self._places[token] : self._places[token] + self._sizes[token]]

    def gather(self, head: int, dependents: Iterable[int]) -> set[int]:
        """A word, and the whole subtrees of some dependents."""
        return {head}.union(*map(self.subtree, dependents))

    def dominates(self, above: int, token: int) -> bool:
        return 0 <= self._places[token] - self._places[above] < self._sizes[above]

    def under(self, token: int, *bases: str) -> list[int]:
        """A token's dependents that have any of these relations. Do not change the list."""
        if (key := (token, bases)) not in self._under:  # Each conjunct asks about the first.
            self._under[key] = self.pick(self.children[token], *bases)
        return self._under[key]

    def pick(self, tokens: Iterable[int], *bases: str) -> list[int]:
        return [token for token in tokens if self.bases[token] in bases]

    def has(self, token: int, trait: str) -> bool:
        return trait in self.arcs.traits[token]

    def is_finite(self, token: int) -> bool:
        return any(self.has(x, "VerbForm=Fin") for x in [token, *self.under(token, "aux", "cop")])

    def is_negative(self, token: int) -> bool:
        following = self.tree.tokens[token + 1 : token + 2]
        is_not_only = self.bases[token] == "advmod" and not ONLY.isdisjoint(
            map(str.lower, following)
        )
        return self.has(token, "=Neg") and not is_not_only

    def is_marker(self, token: int) -> bool:
        """Whether it is a word such as "if", "that" or "to", or a "when" that opens a clause."""
        is_adverb = self.bases[token] == "advmod"
        is_opener = self.has(token, "PronType=Int") or self.has(token, "PronType=Rel")
        return self.bases[token] == "mark" or is_adverb and is_opener

    def first_conjunct(self, token: int) -> int:
        while self.bases[token] == "conj":
            token = self.heads[token]
        return token

    def marks_beside(self, token: int, step: int) -> list[int]:
        """The run of punctuation after a subtree's words, or with a step of -1 before them."""
        at, found = (self._lasts if step > 0 else self._firsts)[token], []
        while 0 <= (at := at + step) < len(self.heads) and self.is_mark[at]:
            found.append(at)
        return found

    def spell(self, tokens: Iterable[int]) -> set[str]:
        return {self.tree.tokens[token] for token in tokens}

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The positions of matching quotes and brackets."""
        spaces = [*map(bool, self.tree.spaces)] or [True] * len(self.heads)
        words = [token for token, is_mark in enumerate(self.is_mark) if not is_mark]
        return find_pairs(self.tree.tokens, spaces, words)

    @cached_property
    def roles(self) -> dict[int, dict[int, str]]:
        """Each predicate's arguments and their roles. Failing enhanced arcs, the basic ones."""
        roles: Iterable[Role] | None = self.arcs.roles
        if roles is None:
            roles = map(Role, self.arcs.heads, range(len(self.heads)), map(to_role, self.arcs[1]))
        found: dict[int, dict[int, str]] = {}
        for predicate, argument, name in roles:
            # In "The trouble is that he left", "trouble" hangs from "left" but did not leave.
            if name and not self.relations[self.first_conjunct(argument)].endswith(":outer"):
                found.setdefault(predicate, {})[argument] = name
        return found

    def subjects(self, predicate: int) -> list[int]:
        """Those that ``roles`` gives it."""
        return [x for x, role in self.roles.get(predicate, {}).items() if role.startswith(SUBJECTS)]

    @cached_property
    def predicates(self) -> dict[int, None]:
        """The predicates, each after all those above it."""
        found: dict[int, None] = {}
        depths = measure_depths(self.heads)
        for token in sorted(range(len(depths)), key=depths.__getitem__):
            if self._is_predicate(
                token, self.bases[token] == "conj" and self.heads[token] in found
            ):
                found[token] = None
        return found

    def _is_predicate(self, token: int, is_joined: bool) -> bool:
        if self.is_mark[token] or self.bases[token] in _MINOR:
            return False
        if self.under(token, "cop", *SUBJECTS):
            return True
        if self.bases[token] in ("amod", "compound"):  # Not "written notice", but "seized by us".
            return self.pos[token] in ("VERB", "ADJ") and self._is_participle(token)
        if self.pos[token] in ("VERB", "AUX"):
            return True
        if not is_joined or self.under(token, "orphan"):
            return False
        return self.pos[self.heads[token]] != "VERB" or bool(self.subjects(token))

    def _is_participle(self, token: int) -> bool:
        roles = self.roles.get(token, {}).values()
        has_own = self.pos[token] == "VERB" and roles or "obj" in roles or "obl:agent" in roles
        return self.bases[token] == "amod" and bool(has_own)

    def _subordinate_speech(self) -> list[Role]:
        """Universal Dependencies often sets speech and speaker side by side, as ``parataxis``."""
        found = []
        for token in self.pick(range(len(self.heads)), "parataxis"):
            host = self.heads[token]
            marks = self.spell(self.marks_beside(token, -1) or self.marks_beside(token, 1))
            if token > host and self.opens_speech(token) and self._lacks_complement(host):
                self.relations[token] = "ccomp"
                found.append(Role(host, token, "ccomp"))
            elif self.relations[token] != "ccomp" and self._is_speaker(token, marks):
                self.heads[token], self.relations[token] = self.heads[host], self.relations[host]
                self.heads[host], self.relations[host] = token, "ccomp"
                found.append(Role(token, host, "ccomp"))
        return found

    def opens_speech(self, token: int) -> bool:
        """Whether a colon or an opening quote comes just before a clause."""
        marks = self.marks_beside(token, -1)
        quotes = [first for first, _ in self.pairs if self.tree.tokens[first] in _QUOTES]
        return bool(self.spell(marks) & {":", "："}) or not set(marks).isdisjoint(quotes)

    def _lacks_complement(self, token: int) -> bool:
        return self.pos[token] == "VERB" and not self.under(token, *COMPLEMENTS)

    def _is_speaker(self, token: int, marks: set[str]) -> bool:
        """Whether a clause is like "she said": a verb and its subject, set off by ``marks``."""
        if self.pos[token] != "VERB" or not self.under(token, "nsubj"):
            return False
        if marks & _QUOTES:
            return not self.under(token, "ccomp")
        others = self.under(token, *COMPLEMENTS, "conj", "cc", "mark", "compound")
        return bool(marks) and marks <= COMMAS and not others
