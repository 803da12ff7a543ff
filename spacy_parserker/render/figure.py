"""What a picture of one tree shows, whether it is drawn as text or as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..patterns import MatchedNode, Pattern
from ..trees.parse import Node, Parse
from ..trees.punctuation import is_word
from ..trees.tree import Bounds, list_nodes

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
    node: Node | None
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
    heads: for the characters of each node, where its head word starts.
    """

    def __init__(
        self,
        parse: Parse,
        *,
        functions: bool = False,
        heads: Mapping[Bounds, int] | None = None,
        pattern: Pattern | None = None,
    ) -> None:
        self.parse = parse
        self.shapes = _make_shapes(parse.show_functions() if functions else parse)
        if heads:
            self._mark_heads(heads)
        if pattern:
            self._mark_matches(pattern)

    def _mark_heads(self, heads: Mapping[Bounds, int]) -> None:
        positions = {token.start: i for i, token in enumerate(self.parse.tokens)}
        for shape in self.shapes:
            if shape.children and shape.node:
                shape.head = positions.get(heads[shape.node[:2]])

    def _mark_matches(self, pattern: Pattern) -> None:
        pattern.check(self.parse.is_labelled)
        stacks: dict[Bounds, list[Shape]] = {}
        for shape in self.shapes:
            stacks.setdefault((shape.first, shape.last), []).append(shape)

        def find_shape(node: MatchedNode) -> Shape:
            """A word is marked with its tag, and the ROOT of a pattern with the top node."""
            whole = 0, node.end - node.start
            height = sum(phrase[:2] == whole for phrase in node.subtree().phrases)
            return stacks[node.start, node.end][-height - (whole == (0, 1)) :][0]

        for match in pattern.match(self.parse.tree()):
            find_shape(match.node).is_match = True
            for name, node in match.named.items():
                if name not in (names := find_shape(node).names):
                    names.append(name)


def _make_shapes(parse: Parse) -> list[Shape]:
    items = {item[:2]: item for item in parse.items}
    shapes: list[Shape] = []
    for (first, last, label, *_), parent in zip(*list_nodes(parse.tree()), strict=True):
        item, token = items[first, last], parse.tokens[first]
        if label:
            shape = Shape(first, last, label, None, item.node)
        else:
            has_tag = item.node or (parse.is_labelled and is_word(token.text))
            node = None if item.chain else item.node
            shape = Shape(first, last, token.tag if has_tag else "", token.text, node)
        if parent >= 0:
            shape.parent = shapes[parent]
            shape.parent.children.append(shape)
        shapes.append(shape)
    return shapes
