"""Trees as SVG.

The layout is our own because it must not recurse on depth, and must know wide scripts.
Each token has a column, and each node stays within its tokens' columns, on the row of its
height. So no two labels meet.
"""

import cmath
import colorsys
import math
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate

from ..trees.parse import Item, Parse
from .text import caption, is_doubtful, visible

WORD_SIZE, LABEL_SIZE, ROW, BOX, GAP = 14, 11, 32, 17, 8  # In pixels.
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def to_svg(parses: Sequence[Parse]) -> str:
    """An SVG of the sentences, one under another."""
    groups, width, top = [], 2.0 * GAP, GAP
    for layout in (_Layout(parse) for parse in parses if parse.tokens):
        shapes = "".join([*layout.lines(), *layout.labels()])
        groups.append(f'<g transform="translate({GAP} {top})">{shapes}</g>')
        width, top = max(width, layout.edges[-1] + 2 * GAP), top + layout.height + GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{top}" '
        f'viewBox="0 0 {width:.0f} {top}" font-family="Menlo, Consolas, DejaVu Sans Mono, '
        f'monospace" font-size="{LABEL_SIZE}" text-anchor="middle" fill="#222">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(groups)}</svg>'
    )


def colour(code: int | None) -> str:
    """A code's colour. Each bit pulls towards a hue of its own, so near codes look alike."""
    bits = range((code or 0).bit_length())
    pull = sum(cmath.rect(1, k * GOLDEN_ANGLE) for k in bits if (code or 0) >> k & 1)
    rgb = colorsys.hls_to_rgb(cmath.phase(pull) / math.tau % 1, 0.83, math.tanh(abs(pull) / 1.5))
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)


def text_width(text: str, size: int) -> float:
    """A generous guess at a text's width: we cannot know the fonts of most scripts."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.3
        return 0 if unicodedata.category(character) == "Mn" else 0.62 if character < "\u0530" else 1

    return size * sum(map(ems, text))


class _Layout:
    def __init__(self, parse: Parse) -> None:
        self.parse, items = parse, parse.items
        self.boxes = [text_width(caption(item), LABEL_SIZE) + GAP for item in items]
        columns = [text_width(visible(token.text), WORD_SIZE) + GAP for token in parse.tokens]
        for item, box in zip(reversed(items), reversed(self.boxes), strict=True):
            columns[item.last - 1] += max(box + GAP - sum(columns[item.first : item.last]), 0)
        self.edges = [0.0, *accumulate(columns)]

        self.x, rows = [0.0] * len(items), [0] * len(items)
        for i in reversed(range(len(items))):
            left, right = self.edges[items[i].first], self.edges[items[i].last]
            self.x[i] = (left + right) / 2
            if children := parse.children[i]:
                middle = (self.x[children[0]] + self.x[children[-1]]) / 2
                margin = (self.boxes[i] + GAP) / 2
                self.x[i] = min(max(middle, left + margin), right - margin)
                rows[i] = 1 + max(rows[child] for child in children)
        self.y = [(rows[0] - row) * ROW for row in rows]
        self.height = rows[0] * ROW + BOX + 2 * WORD_SIZE
        directions = [*map(unicodedata.bidirectional, parse.text)]
        if directions.count("R") + directions.count("AL") > directions.count("L"):
            self.x = [self.edges[-1] - x for x in self.x]

    def lines(self) -> Iterator[str]:
        for i, parent in enumerate(self.parse.parents[1:], 1):
            end = self.y[i] + (0 if caption(self.parse.items[i]) else BOX)
            path = f"M{self.x[parent]:.1f} {self.y[parent] + BOX}v7H{self.x[i]:.1f}V{end}"
            dashes = _dashes(self.parse.items[parent])
            yield f'<path d="{path}" fill="none" stroke="#888"{dashes}/>'

    def labels(self) -> Iterator[str]:
        for item, x, y, box in zip(self.parse.items, self.x, self.y, self.boxes, strict=True):
            if (node := item.node) and caption(item):
                code = "" if node.code is None else f"code {node.code:X}, "
                yield (
                    f"<g><title>{code}probability {node.probability:.2f}</title>"
                    f'<rect x="{x - box / 2:.1f}" y="{y}" width="{box:.1f}" height="{BOX}" rx="4" '
                    f'fill="{colour(node.code)}" stroke="#666"{_dashes(item)}/>'
                    f'<text x="{x:.1f}" y="{y + 12.5}">{escape(caption(item))}</text></g>'
                )
            if item.token:
                place = f'x="{x:.1f}" y="{y + BOX + WORD_SIZE + 4}" font-size="{WORD_SIZE}"'
                yield f"<text {place}>{escape(visible(item.token.text))}</text>"


def _dashes(item: Item) -> str:
    return ' stroke-dasharray="3 3"' if is_doubtful(item) else ""
