"""A tree as lines of text."""

from .figure import Figure, Shape
from .text import visible


def to_terminal(figure: Figure) -> str:
    lines = []
    indents: dict[Shape | None, str] = {None: ""}
    for shape in figure.shapes:
        branch, below = "", ""
        if shape.parent:
            branch, below = ("└─", "  ") if shape.parent.children[-1] is shape else ("├─", "│ ")
        indents[shape] = indents[shape.parent] + below
        head = shape.head is not None and f"[{figure.tree.tokens[shape.head]}]"
        parts = shape.caption + "?" * shape.is_doubtful, shape.word or head, "◀" * shape.is_match
        lines.append(indents[shape.parent] + branch + visible(" ".join(x for x in parts if x)))
    return "\n".join(lines)
