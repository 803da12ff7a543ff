"""A sentence's dependencies as SVG: an arrow from each head to its dependent."""

from html import escape
from itertools import accumulate, pairwise

from ..trees.arcs import Arcs
from ..trees.tree import Tree
from .svg import GAP, LABEL_SIZE, WORD_SIZE, frame, is_right_to_left, text_width
from .text import visible

LEVEL, BEND, ASIDE = 26, 8, 6  # In pixels. An arrow leaves its head a little to one side.


def to_arc_svg(tree: Tree, arcs: Arcs) -> str:
    """Each word has a column wide enough for its relation, which stands beside its arrow."""
    widths = [
        max(text_width(visible(token), WORD_SIZE), text_width(visible(relation), LABEL_SIZE) + 16)
        + 2 * GAP
        for token, relation in zip(tree.tokens, arcs.relations, strict=True)
    ]
    edges = [*accumulate(widths, initial=float(GAP))]
    width, middles = edges[-1] + GAP, [(a + b) / 2 for a, b in pairwise(edges)]
    if is_right_to_left(tree.text):
        middles = [width - x for x in middles]
    levels = _stack(arcs.heads)
    floor = GAP + LABEL_SIZE + LEVEL * max(levels)
    parts = []
    for token, x in enumerate(middles):
        head, top = arcs.heads[token], floor - LEVEL * levels[token]
        parts += [
            _draw_arrow(middles[head] if head >= 0 else x, x, top, floor, arcs.relations[token]),
            _write(tree.tokens[token], x, floor + WORD_SIZE + 4, f'font-size="{WORD_SIZE}"'),
            _write(arcs.pos[token], x, floor + 2 * WORD_SIZE + 8, 'fill="#555"'),
        ]
    return frame("".join(parts), width, floor + 3 * WORD_SIZE + GAP)


def _stack(heads: tuple[int, ...]) -> list[int]:
    """Each token's arrow is one level above the shorter ones that it overlaps."""
    levels, over_gap = [0] * len(heads), [0] * len(heads)
    for token in sorted(range(len(heads)), key=lambda i: abs(heads[i] - i)):
        if heads[token] >= 0:
            left, right = sorted([token, heads[token]])
            levels[token] = 1 + max(over_gap[left:right])
            over_gap[left:right] = [levels[token]] * (right - left)
    return [level or 1 + max(levels) for level in levels]


def _draw_arrow(source: float, x: float, top: int, floor: int, relation: str) -> str:
    """The root's arrow, whose source is its own word, comes straight down."""
    way = (x > source) - (x < source)
    start, bend = source + way * ASIDE, way * BEND
    path = f"M{x:.1f} {top}"
    if way:
        path = f"M{start:.1f} {floor}V{top + BEND}q0 {-BEND} {bend} {-BEND}"
        path += f"H{x - bend:.1f}q{bend} 0 {bend} {BEND}"
    return (
        f'<path d="{path}V{floor - 6}" fill="none" stroke="#888"/>'
        f'<path d="M{x:.1f} {floor}l-3.5 -8h7z" fill="#555"/>'
        + _write(relation, (start + x) / 2, top - 4, 'fill="#0060a0"')
    )


def _write(text: str, x: float, y: int, look: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {look}>{escape(visible(text))}</text>'
