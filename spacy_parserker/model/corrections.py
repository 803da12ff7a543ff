"""All that a person has said about one sentence's tree. Positions count its tokens.

A method that takes a tree and a node, which is a place in ``tree.nodes``, expects the tree that
the person is looking at: the one that was parsed round these corrections.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import ParserkerError
from ..trees.tree import Bounds, Phrase, Tree

FORMAT = 1


class Claim(NamedTuple):
    """That some tokens are a phrase. The model chooses a category of "" and functions of None."""

    start: int
    end: int
    category: str = ""
    functions: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Corrections:
    """Each method gives new corrections. Where two disagree, the later one wins.

    claims: in pre-order, and never crossing. Those of one span are a unary chain.
    closed: the spans that have no phrase but their claims. One with no claim was removed.
    tags: pairs of a token's position and its part of speech.
    is_whole: every span is closed, as in a tree that a person wrote out.
    """

    claims: tuple[Claim, ...] = ()
    closed: frozenset[Bounds] = frozenset()
    tags: tuple[tuple[int, str], ...] = ()
    is_whole: bool = False

    def __bool__(self) -> bool:
        return bool(self.claims or self.closed or self.tags or self.is_whole)

    @cached_property
    def chains(self) -> dict[Bounds, list[Claim]]:
        """The claims over each span that has any."""
        found: dict[Bounds, list[Claim]] = {}
        for claim in self.claims:
            found.setdefault(claim[:2], []).append(claim)
        return found

    @classmethod
    def from_tree(cls, tree: Tree) -> "Corrections":
        """Just this tree. If it has no function tag at all, it says nothing about them."""
        if not tree.is_labelled:
            return cls(tuple(Claim(x.start, x.end) for x in tree.phrases), is_whole=True)
        has_functions = any(x.functions for x in tree.phrases)
        claims = (Claim(*x[:3], x.functions if has_functions else None) for x in tree.phrases)
        tags = tuple((i, tag) for i, tag in enumerate(tree.tags) if tag)
        return cls(tuple(x for x in claims if x.category), tags=tags, is_whole=True)

    def add(
        self, start: int, end: int, category: str = "", functions: Iterable[str] | None = None
    ) -> "Corrections":
        """Make a phrase of some tokens. A category becomes the outermost one over them."""
        if not 0 <= start < end:
            raise ParserkerError("A phrase needs a token. Give it an end that is after its start.")
        chain = self.chains.get((start, end), [])
        if chain and not category and functions is None:
            return self
        at = next((i for i, x in enumerate(chain) if category in ("", x.category)), len(chain))
        old, *lower = chain[at:] or [Claim(start, end, category)]
        new = old if functions is None else old._replace(functions=tuple(functions))
        is_closed = at < len(chain) and (start, end) in self.closed
        return self._set_chain((start, end), [new, *lower], is_closed)

    def remove_span(self, start: int, end: int) -> "Corrections":
        """Say that no phrase has just these tokens."""
        return self._set_chain((start, end), [])

    def remove(self, tree: Tree, node: int) -> "Corrections":
        """Remove one phrase, and keep any other of its unary chain."""
        chain, at = self._read_chain(tree, node)
        span = chain[at][:2]
        if node or len(chain) > 1:
            return self._set_chain(span, chain[:at] + chain[at + 1 :])
        # A phrase that has all the words becomes the top one, and takes in the last full stop.
        inner = [i for i in tree.children[0] if tree.count_words(*tree.nodes[i][:2])]
        if len(inner) != 1 or not tree.children[inner[0]]:
            raise ParserkerError("A sentence needs its top phrase. Change its category instead.")
        heir, *lower = self._read_chain(tree, inner[0])[0]
        return self._set_chain(heir[:2], lower)._set_chain(span, [Claim(*span, *heir[2:])])

    def wrap(self, tree: Tree, node: int, category: str) -> "Corrections":
        """Put a new phrase straight above a phrase or a token."""
        bounds, (chain, at) = tree.nodes[node][:2], self._read_chain(tree, node, is_phrase=False)
        return self._set_chain(bounds, [*chain[:at], Claim(*bounds, category), *chain[at:]])

    def relabel(self, tree: Tree, node: int, category: str) -> "Corrections":
        """Change a phrase's category."""
        chain, at = self._read_chain(tree, node)
        chain[at] = chain[at]._replace(category=category)
        return self._set_chain(chain[at][:2], chain)

    def set_functions(self, tree: Tree, node: int, functions: Iterable[str]) -> "Corrections":
        """Give a phrase just these function tags, which may be none."""
        chain, at = self._read_chain(tree, node)
        chain[at] = chain[at]._replace(functions=tuple(functions))
        return self._set_chain(chain[at][:2], chain)

    def set_tag(self, position: int, tag: str) -> "Corrections":
        """Change a token's part of speech. With "", the model chooses it again."""
        tags = dict(self.tags) | {position: tag}
        return replace(self, tags=tuple(sorted(x for x in tags.items() if x[1])))

    def move(self, tree: Tree, node: int, under: int) -> "Corrections":
        """Make a phrase or a token a child of another phrase. The words keep their order."""
        self._read_chain(tree, under)
        moved, (start, end) = _move_bounds(tree, node, under), tree.nodes[node][:2]
        chains: dict[Bounds, list[Claim]] = {x: [] for x in [*moved.values(), (start, end)]}
        own, child = tree.nodes[under][:2], tree.nodes[under + 1]
        if own in self.chains and child.label and child[:2] == own:
            chains.setdefault(own, [])  # An only child, such as the VP of an S, stays as it is.
        for i, old in enumerate(tree.nodes):
            if old.label and (bounds := moved.get(i, old[:2])) in chains:
                claim = Claim(*bounds, *self._read_claim(tree, old)[2:])
                # A phrase that is left with one child of its own category says nothing.
                if [x.category for x in chains[bounds][-1:]] != [claim.category]:
                    chains[bounds].append(claim)
        said, (low, high) = self, moved[under]
        for i in moved:
            said = said._set_chain(tree.nodes[i][:2], [], is_closed=False)
        # No phrase may come between the two.
        firsts = {start, *(i for i in tree.words if low <= i < start)}
        lasts = {end, *(i + 1 for i in tree.words if end <= i < high)}
        said = replace(said, closed=said.closed | {(a, b) for a in firsts for b in lasts})
        for bounds, chain in chains.items():
            said = said._set_chain(bounds, chain) if bounds[0] < bounds[1] else said
        return said

    def replace_tokens(self, start: int, end: int, count: int) -> "Corrections":
        """After tokens ``start`` to ``end`` were split or joined into ``count`` tokens."""
        shift = count - (end - start)
        said = replace(self, tags=tuple(x for x in self.tags if not start <= x[0] < end))
        return said.renumber(lambda i: i if i <= start else i + shift if i >= end else None)

    def cut(self, start: int, end: int) -> "Corrections":
        """What was said within some tokens, which are now a sentence of their own."""
        said = replace(self, tags=tuple(x for x in self.tags if x[0] != end))
        return said.renumber(lambda i: i - start if start <= i <= end else None)

    def join(self, other: "Corrections", at: int) -> "Corrections":
        """With those of the next sentence, whose tokens now start at ``at``."""
        other = other.renumber(lambda i: i + at)
        is_whole = self.is_whole and other.is_whole
        parts = self.claims + other.claims, self.closed | other.closed, self.tags + other.tags
        return Corrections(*parts, is_whole)

    def renumber(
        self,
        to_start: Callable[[int], int | None],
        to_end: Callable[[int], int | None] | None = None,
    ) -> "Corrections":
        """With each start and end in another place. Whatever has one at None is dropped."""
        spans = {
            (start, end): (a, b)
            for start, end in {*self.closed, *self.chains}
            for a, b in [(to_start(start), (to_end or to_start)(end))]
            if a is not None and b is not None and a < b
        }
        tags = ((to_start(i), tag) for i, tag in self.tags)
        return Corrections(
            tuple(Claim(*spans[x[:2]], *x[2:]) for x in self.claims if x[:2] in spans),
            frozenset(spans[x] for x in self.closed if x in spans),
            tuple((i, tag) for i, tag in tags if i is not None),
            self.is_whole,
        )

    def to_json(self) -> dict[str, Any]:
        """Plain values, which ``from_json`` reads in every later release."""
        claims = [[*x[:3], None if x.functions is None else [*x.functions]] for x in self.claims]
        lists = {"closed": [*map(list, sorted(self.closed))], "tags": [*map(list, self.tags)]}
        return {"format": FORMAT, "claims": claims, **lists, "is_whole": self.is_whole}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Corrections":
        if values["format"] > FORMAT:
            raise ParserkerError(
                f"These corrections are in format {values['format']}, from a later release. "
                "Upgrade spacy-parserker."
            )
        return cls(
            tuple(Claim(a, b, c, x if x is None else tuple(x)) for a, b, c, x in values["claims"]),
            frozenset(map(tuple, values["closed"])),
            tuple(map(tuple, values["tags"])),
            values["is_whole"],
        )

    def _read_claim(self, tree: Tree, phrase: Phrase) -> Claim:
        """A phrase as it stands, with its function tags only if a person set them."""
        claim = Claim(phrase.start, phrase.end, phrase.label if tree.is_labelled else "")
        is_set = any(
            x[:2] == phrase[:2] and x.category in ("", phrase.label)
            for x in self.claims
            if x.functions == phrase.functions
        )
        return claim._replace(functions=phrase.functions) if is_set else claim

    def _read_chain(self, tree: Tree, node: int, is_phrase: bool = True) -> tuple[list[Claim], int]:
        """The phrases over a node's span, and the node's place among them."""
        if not 0 <= node < len(tree.nodes) or is_phrase and not tree.children[node]:
            raise ParserkerError(f"Node {node} is no phrase of this tree. Choose a phrase.")
        bounds = tree.nodes[node][:2]
        own = [i for i, x in enumerate(tree.nodes) if x[:2] == bounds and tree.children[i]]
        return [self._read_claim(tree, tree.nodes[i]) for i in own], sum(i < node for i in own)

    def _set_chain(self, span: Bounds, chain: list[Claim], is_closed: bool = True) -> "Corrections":
        """These claims over a span, in place of its own and of any that they cross."""
        gone = {span, *(x for x in self.chains if chain and crosses(x, span))}
        claims = [*(x for x in self.claims if x[:2] not in gone), *chain]
        closed = self.closed - gone | ({span} if is_closed else set())
        return replace(
            self, claims=tuple(sorted(claims, key=lambda x: (x.start, -x.end))), closed=closed
        )


def crosses(one: Bounds, other: Bounds) -> bool:
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


def _move_bounds(tree: Tree, node: int, under: int) -> dict[int, Bounds]:
    """The new bounds of ``under``, and of each other phrase that gains or loses a node."""
    if not 0 <= node < len(tree.nodes):
        raise ParserkerError(f"This tree has no node {node}. Choose a phrase or a token.")
    old, new = _list_above(tree, tree.parents[node]), _list_above(tree, under)
    if node in new:
        raise ParserkerError("A phrase cannot go under itself. Choose a phrase outside it.")
    (start, end), found = tree.nodes[node][:2], {under: tree.nodes[under][:2]}
    for i in old ^ new:
        a, b = tree.nodes[i][:2]
        if i in new and not tree.count_words(min(b, end), max(a, start)):
            found[i] = min(a, start), max(b, end)
        elif i in old and not (tree.count_words(a, start) and tree.count_words(end, b)):
            # It keeps its other words, less the punctuation that parted them from the node.
            rest = [w for w in tree.words if a <= w < start or end <= w < b]
            found[i] = (
                (a, a) if not rest else (a, rest[-1] + 1) if rest[0] < start else (rest[0], b)
            )
        else:
            raise ParserkerError(
                f"To move {' '.join(tree.tokens[start:end])[:40]!r} there would change the order "
                "of the words. Move the words that stand between them first."
            )
    return found


def _list_above(tree: Tree, node: int) -> set[int]:
    """A node and all those above it."""
    found = set()
    while node >= 0:
        found.add(node)
        node = tree.parents[node]
    return found
