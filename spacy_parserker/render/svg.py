"""Trees as SVG.

The layout is our own because it must not recurse on depth, and must know wide scripts.
Each token has a column, and each node stays within its tokens' columns, on the row of its
height. So no two labels meet.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate

from .colours import colour_category, colour_code
from .figure import Figure, Shape
from .text import visible

WORD_SIZE, LABEL_SIZE, ROW, BOX, GAP = 14, 11, 32, 17, 8  # In pixels.
UNSURE = 0.9  # In a page, a node less probable than this has its probability beside it.
_BOLD = 'stroke="#000" stroke-width="2.5"'


def to_svg(figures: Sequence[Figure], *, interactive: bool = False) -> str:
    """An SVG of the sentences, one under another.

    interactive: for a page's script, group each shape under its number as ``data-node``.
    """
    groups, width, top = [], 2.0 * GAP, GAP
    for layout in map(_Layout, figures):
        labels = layout.draw_nodes() if interactive else layout.draw_labels()
        shapes = "".join([*layout.shade_matches(), *layout.draw_lines(), *labels])
        groups.append(f'<g transform="translate({GAP} {top})">{shapes}</g>')
        width, top = max(width, layout.width + 2 * GAP), top + layout.height + GAP
    return frame("".join(groups), width, top)


def frame(content: str, width: float, height: int) -> str:
    """A whole SVG, with a white ground."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        f'viewBox="0 0 {width:.0f} {height}" font-family="Menlo, Consolas, DejaVu Sans Mono, '
        f'monospace" font-size="{LABEL_SIZE}" text-anchor="middle" fill="#000">'
        f'<rect width="100%" height="100%" fill="#fff"/>{content}</svg>'
    )


def is_right_to_left(text: str) -> bool:
    directions = [*map(unicodedata.bidirectional, text)]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def text_width(text: str, size: int) -> float:
    """A generous guess at a text's width: we cannot know the fonts of most scripts."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.3
        return 0 if unicodedata.category(character) == "Mn" else 0.62 if character < "\u0530" else 1

    return size * sum(map(ems, text))


class _Layout:
    def __init__(self, figure: Figure) -> None:
        self.tree, self.shapes = tree, shapes = figure.tree, figure.shapes
        self.boxes = {x: text_width(visible(x.caption), LABEL_SIZE) + GAP for x in shapes}
        columns = [text_width(visible(token), WORD_SIZE) + GAP for token in tree.tokens]
        for shape in reversed(shapes):
            lacking = self.boxes[shape] + GAP - sum(columns[shape.first : shape.last])
            columns[shape.last - 1] += max(lacking, 0)
        self.edges, self.width = [0.0, *accumulate(columns)], sum(columns)

        self.x: dict[Shape, float] = {}
        rows: dict[Shape, int] = {}
        for shape in reversed(shapes):
            left, right = self.edges[shape.first], self.edges[shape.last]
            self.x[shape], rows[shape] = (left + right) / 2, 0
            if children := shape.children:
                middle = (self.x[children[0]] + self.x[children[-1]]) / 2
                margin = (self.boxes[shape] + GAP) / 2
                self.x[shape] = min(max(middle, left + margin), right - margin)
                rows[shape] = 1 + max(rows[child] for child in children)
        self.y = {shape: (rows[shapes[0]] - row) * ROW for shape, row in rows.items()}
        self.height = rows[shapes[0]] * ROW + BOX + 2 * WORD_SIZE
        if is_right_to_left(tree.text):
            self.x = {shape: self.width - x for shape, x in self.x.items()}
            self.edges = [self.width - x for x in self.edges]

    def shade_matches(self) -> Iterator[str]:
        for shape in (shape for shape in self.shapes if shape.is_match):
            left, right = sorted([self.edges[shape.first], self.edges[shape.last]])
            top = self.y[shape] - 4
            yield (
                f'<rect x="{left + 1:.1f}" y="{top}" width="{right - left - 2:.1f}" '
                f'height="{self.height - top}" rx="6" fill="#0072b2" fill-opacity="0.13"/>'
            )

    def draw_lines(self) -> Iterator[str]:
        """The bold lines, which lead to heads, come last so that no other covers them."""
        for shape in sorted(self.shapes, key=_leads_to_head):
            if parent := shape.parent:
                end = self.y[shape] + (0 if shape.caption else BOX)
                path = f"M{self.x[parent]:.1f} {self.y[parent] + BOX}v7H{self.x[shape]:.1f}V{end}"
                stroke = _BOLD if _leads_to_head(shape) else 'stroke="#888"'
                yield f'<path d="{path}" fill="none" {stroke}{_dashes(parent)}/>'

    def draw_labels(self) -> Iterator[str]:
        return (part for shape in self.shapes for part in self._draw_label(shape))

    def draw_nodes(self) -> Iterator[str]:
        """The labels, each over a patch to click on. An unsure one says how probable it is."""
        for number, shape in enumerate(self.shapes):
            x, y, width, height = self.x[shape], self.y[shape], self.boxes[shape] + 6, BOX + 6
            if shape.word is not None:
                width = abs(self.edges[shape.last] - self.edges[shape.first])
                height += WORD_SIZE + 8
            parts = [
                f'<rect class="patch" x="{x - width / 2:.1f}" y="{y - 3}" width="{width:.1f}" '
                f'height="{height}" rx="6" fill="none"/>',
                *self._draw_label(shape),
            ]
            if shape.node and shape.node.probability < UNSURE:
                place = f'x="{x + 15:.1f}" y="{y - 5}"'
                parts.append(f'<text class="chance" {place}>{shape.node.probability:.0%}</text>')
            yield f'<g data-node="{number}">{"".join(parts)}</g>'

    def _draw_label(self, shape: Shape) -> Iterator[str]:
        x, y = self.x[shape], self.y[shape]
        if shape.caption:
            box = self._draw_box(shape)
            grey = "" if box else ' fill="#555"'
            text = f'<text x="{x:.1f}" y="{y + 12.5}"{grey}>{_escape(shape.caption)}</text>'
            yield f"<g>{self._describe(shape)}{box}{text}</g>"
        if shape.word is not None:
            place = f'x="{x:.1f}" y="{y + BOX + WORD_SIZE + 4}" font-size="{WORD_SIZE}"'
            yield f"<text {place}>{_escape(shape.word)}</text>"

    def _draw_box(self, shape: Shape) -> str:
        """A part of speech has no box, unless a pattern has picked it out."""
        is_marked = shape.is_match or shape.names
        if not self.tree.is_labelled:
            fill = colour_code(shape.node and shape.node.code)
        elif shape.children or is_marked:
            fill = colour_category(shape.label if shape.children else "")
        else:
            return ""
        width, stroke = self.boxes[shape], _BOLD if is_marked else 'stroke="#555"'
        return (
            f'<rect x="{self.x[shape] - width / 2:.1f}" y="{self.y[shape]}" width="{width:.1f}" '
            f'height="{BOX}" rx="4" fill="{fill}" {stroke}{_dashes(shape)}/>'
        )

    def _describe(self, shape: Shape) -> str:
        """What a browser shows when the pointer is on a node."""
        if not (node := shape.node):
            return ""
        code = "" if node.code is None else f"code {node.code:X}, "
        head = "" if shape.head is None else f", head {self.tree.tokens[shape.head]}"
        return f"<title>{code}probability {node.probability:.2f}{_escape(head)}</title>"


def _leads_to_head(shape: Shape) -> bool:
    head = shape.parent.head if shape.parent else None
    return head is not None and shape.first <= head < shape.last


def _dashes(shape: Shape) -> str:
    return ' stroke-dasharray="3 3"' if shape.is_doubtful else ""


def _escape(text: str) -> str:
    return escape(visible(text))
