"""A compiled pattern, and what it finds in a tree."""

import re
from collections.abc import Mapping
from copy import copy
from typing import NamedTuple

from ..errors import ParserkerError, needs_categories
from ..trees.tree import Bounds, Tree
from .attributes import Attributes
from .conditions import Survey
from .labels import View
from .lookup import Lookup, MatchedNode
from .matching import Matcher
from .reading import read_pattern

_CATEGORY = re.compile(
    r"\b(S|SBARQ?|SINV|SQ|(WH)?(N|V|P|ADJ|ADV|Q)P|PRN|PRT|FRAG|INTJ|CONJP|UCP)\b"
)


class Match(NamedTuple):
    """The node that a pattern begins with, and the nodes that it names."""

    node: MatchedNode
    named: dict[str, MatchedNode]


class Pattern:
    """A Tregex pattern. ``names`` has the names of its nodes, in the order of its text.

    ``function_tag`` is the first label in it that only trees with function tags can have, or "".
    ``functions`` has the function tags that it names.
    ``attributes`` has those that it tests: "lemma", "morph", "entity", "pos" or "relation".
    With ``whole_labels``, a label is always spelt with its function tags: NP misses an NP-SBJ.
    """

    def __init__(self, source: str, *, whole_labels: bool = False) -> None:
        try:
            reader = read_pattern(source, View.WHOLE if whole_labels else View.AS_ASKED)
            self._survey = Survey(reader.top)
        except RecursionError:
            raise ParserkerError("The pattern nests too deeply. Make it simpler.") from None
        self.names = tuple(reader.names)
        self._top, self._whole_labels = reader.top, whole_labels
        self._labels, self._uses_heads = reader.descriptions.labels, reader.uses_heads
        self.function_tag = reader.descriptions.function_tag
        self.functions = frozenset(reader.descriptions.functions)
        self._links = self._survey.names[self._top].read
        self.attributes = frozenset(reader.descriptions.attributes)
        self._given: Attributes | None = None

    def within(self, sentence: Tree, first: int, heads: Mapping[Bounds, int] | None) -> "Pattern":
        """This pattern, for the one tree that begins at a sentence's token ``first``.

        It sees the sentence's attributes in place of that tree's own. See ``Attributes``.
        """
        pattern = copy(self)
        pattern._given = Attributes(sentence, self.attributes, first, heads)
        return pattern

    def check(self, is_labelled: bool, has_functions: bool) -> None:
        """Refuse a pattern that needs categories or function tags, for a model that has none."""
        if not is_labelled and (found := _CATEGORY.search(" ".join(self._labels))):
            raise needs_categories(found[0])
        if not is_labelled and self._uses_heads:
            raise needs_categories("the head rules need")
        if self.function_tag and not has_functions:
            raise ParserkerError(
                f"The pattern's {self.function_tag} needs function tags, and the model that made "
                "these trees has none. Leave the tag out, or parse with en_labelled for English, "
                "or with xx_labelled for SBJ, OBJ and IOBJ in any language."
            )

    def count(self, tree: Tree) -> int:
        """How many nodes match. A tag is a node, and so is each level of a unary chain."""
        return len(self._find_rows(Lookup(tree), tree))

    def find(self, tree: Tree) -> list[Bounds]:
        """The tokens of each node that matches, in pre-order and each span once."""
        lookup = Lookup(tree)
        rows = self._find_rows(lookup, tree)
        return [*dict.fromkeys((lookup.starts[i], lookup.ends[i]) for i in rows)]

    def match(self, tree: Tree, *, every_way: bool = False) -> list[Match]:
        """Each node that matches, in pre-order, with the first nodes that fit its names.

        With ``every_way``, a node has a match for each choice of nodes for the names.
        """
        lookup = Lookup(tree)
        matcher = self._make_matcher(lookup, tree, self._links.union(self.names))
        found: dict[tuple[int, tuple[int, ...]], None] = {}
        for row in sorted(matcher.select(self._top)):
            for way in matcher.bind(self._top, row, {}):
                found[row, tuple(int(way.get(name, -1)) for name in self.names)] = None
                if not every_way:
                    break
        return [Match(lookup.describe(row), self._name_nodes(lookup, rows)) for row, rows in found]

    def _name_nodes(self, lookup: Lookup, rows: tuple[int, ...]) -> dict[str, MatchedNode]:
        pairs = zip(self.names, rows, strict=True)
        return {name: lookup.describe(row) for name, row in pairs if row >= 0}

    def _make_matcher(self, lookup: Lookup, tree: Tree, wanted: frozenset[str]) -> Matcher:
        attributes = (self._given or Attributes(tree, self.attributes)) if self.attributes else None
        return Matcher(lookup, self._survey, wanted, self._whole_labels, attributes)

    def _find_rows(self, lookup: Lookup, tree: Tree) -> list[int]:
        matcher = self._make_matcher(lookup, tree, self._links)
        rows = sorted(matcher.select(self._top))
        if not self._links:
            return rows
        return [x for x in rows if next(matcher.bind(self._top, x, {}), None) is not None]
