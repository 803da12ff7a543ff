"""What a picture of one tree shows, whether it is drawn as text or as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..patterns import Pattern
from ..trees.punctuation import is_word
from ..trees.tree import Bounds, Phrase, Tree

DOUBTFUL = 0.7  # A node less probable than this is marked.


@dataclass(eq=False)
class Shape:
    """A phrase, or a token with its tag, over tokens ``first`` to ``last`` (half-open).

    label: a category, a code or a tag. Punctuation has none.
    word: a token's text. A phrase has None.
    node: where its code and probability are, if it has any.
    head: the position of its head word, if heads are marked.
    names: those that a pattern gives it.
    """

    first: int
    last: int
    label: str
    word: str | None
    node: Phrase | None
    parent: "Shape | None" = field(default=None, repr=False)
    children: list["Shape"] = field(default_factory=list, repr=False)
    head: int | None = None
    is_match: bool = False
    names: list[str] = field(default_factory=list)

    @property
    def caption(self) -> str:
        return "=".join([self.label, *self.names])

    @property
    def is_doubtful(self) -> bool:
        return self.node is not None and self.node.probability < DOUBTFUL


class Figure:
    """A tree's ``shapes`` in pre-order. Each category of a unary chain has its own, as has a tag.

    functions: spell each category with its function tags.
    heads: for the bounds of each phrase, the position of its head word.
    """

    def __init__(
        self,
        tree: Tree,
        *,
        functions: bool = False,
        heads: Mapping[Bounds, int] | None = None,
        pattern: Pattern | None = None,
    ) -> None:
        self.tree = tree
        self.shapes = _make_shapes(tree.spell_functions() if functions else tree)
        for shape in self.shapes:
            if heads and shape.children and shape.node:
                shape.head = heads.get((shape.first, shape.last))
        if pattern:
            self._mark_matches(pattern)

    def _mark_matches(self, pattern: Pattern) -> None:
        """A word is marked with its tag, and the ROOT above the tree with the top node."""
        pattern.check(self.tree.is_labelled, self.tree.has_functions)
        for match in pattern.match(self.tree):
            self.shapes[max(match.node.place, 0)].is_match = True
            for name, node in match.named.items():
                if name not in (names := self.shapes[max(node.place, 0)].names):
                    names.append(name)


def _make_shapes(tree: Tree) -> list[Shape]:
    shapes: list[Shape] = []
    for node, parent in zip(tree.bracketed.nodes, tree.bracketed.parents, strict=True):
        first, last = node[:2]
        own = node if tree.is_constituent(first, last) else None
        if node.label:
            shape = Shape(first, last, node.label, None, own)
        else:
            token, is_alone = tree.tokens[first], len(tree.chains[first, last]) == 1
            has_tag = own or (tree.is_labelled and is_word(token))
            tag = tree.tags[first] if has_tag else ""
            shape = Shape(first, last, tag, token, own if is_alone else None)
        if parent >= 0:
            shape.parent = shapes[parent]
            shape.parent.children.append(shape)
        shapes.append(shape)
    return shapes
