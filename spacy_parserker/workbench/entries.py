"""One sentence of the workbench, and how it is written down."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from ..model.corrections import Corrections
from ..model.sentence import Sentence
from ..trees.arcs import Arcs, Role
from ..trees.tree import Phrase, Tree

PASTED = 10**9  # Pasted sentences are numbered from here, and so follow those of the input.


@dataclass(frozen=True)
class Entry:
    """A sentence, with its tree and all that a person has said about it.

    tree: as brackets show it. It has only tokens until it is parsed.
    is_given: the tree came with the input, so the parser never changes it.
    is_waiting: the model in use has yet to see it.
    is_gone: it was deleted, or joined to the one before. Undoing that brings it back.
    is_orphan: the input has changed, and no longer has it.
    source: a hash of the input's sentence that it came from. A pasted one has "".
    number: that sentence's place in the input.
    letters: how many of that sentence's letters stand before it, once that has been split.
    revision: it grows with each change, so that a stale page cannot overwrite one.
    """

    tree: Tree
    lang: str
    said: Corrections = field(default_factory=Corrections)
    is_given: bool = False
    is_waiting: bool = True
    is_checked: bool = False
    is_gone: bool = False
    is_orphan: bool = False
    source: str = ""
    number: int = 0
    letters: int = 0
    id: int = 0
    revision: int = 0

    @property
    def has_tree(self) -> bool:
        return self.is_given or any(self.tree.tags) or bool(self.tree.phrases)

    @property
    def doubt(self) -> float:
        """How many of its phrases are expected to be wrong."""
        return 0.0 if self.is_checked else sum(1 - x.probability for x in self.tree.phrases)

    @property
    def name(self) -> str:
        """What the page calls it: 12, or P3 if it was pasted. A + marks a later part."""
        number = f"P{self.number - PASTED}" if self.number > PASTED else str(self.number)
        return number + "+" * (self.letters > 0)

    @property
    def sentence(self) -> Sentence:
        spaces = [*map(bool, self.tree.spaces[:-1]), True] if self.tree.spaces else None
        return Sentence(self.tree.tokens, spaces)

    def with_parse(self, tree: Tree) -> "Entry":
        """With a tree from the model."""
        shown = tree.bracketed
        phrases = tuple(x._replace(probability=round(x.probability, 4)) for x in shown.phrases)
        shown = replace(shown, phrases=phrases, spaces=self.tree.spaces, codes=None, bits=0)
        return replace(self, tree=shown, is_given=False, is_waiting=False)


def dump_state(entry: Entry) -> str:
    """All of an entry that a change can alter, as JSON."""
    tree, arcs = entry.tree, entry.tree.arcs
    values = {
        "tokens": tree.tokens,
        "spaces": tree.spaces,
        "tags": tree.tags,
        "phrases": tree.phrases,
        "arcs": arcs and [*arcs[:5], sorted(arcs.unstated)],
        "is_labelled": tree.is_labelled,
        "has_functions": tree.has_functions,
        "origin": tree.origin,
        "lang": entry.lang,
        "said": entry.said.to_json() if entry.said else None,
        "is_given": entry.is_given,
        "is_checked": entry.is_checked,
        "is_gone": entry.is_gone,
    }
    return json.dumps(values, separators=(",", ":"))


def load_state(state: str, **place: Any) -> Entry:
    """``place`` has the entry's other fields."""
    values = json.loads(state)
    tree = Tree(
        tuple(values["tokens"]),
        tuple(values["tags"]),
        tuple(Phrase(a, b, label, tuple(tags), *x) for a, b, label, tags, *x in values["phrases"]),
        values["origin"],
        spaces=tuple(values["spaces"]),
        is_labelled=values["is_labelled"],
        has_functions=values["has_functions"],
        arcs=values["arcs"] and _load_arcs(*values["arcs"]),
    )
    said = Corrections.from_json(values["said"]) if values["said"] else Corrections()
    own = {name: values[name] for name in ("lang", "is_given", "is_checked", "is_gone")}
    return Entry(tree, said=said, **own, **place)


def _load_arcs(
    heads: list, relations: list, pos: list, traits: list, roles: list | None, unstated: list
) -> Arcs:
    own = None if roles is None else tuple(Role(*role) for role in roles)
    return Arcs(tuple(heads), tuple(relations), tuple(pos), tuple(traits), own, frozenset(unstated))
