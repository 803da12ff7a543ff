"""Some sentences' trees, in each form that people look at."""

from collections.abc import Iterable, Iterator
from html import escape

from .figure import DOUBTFUL, Figure
from .svg import to_svg
from .terminal import to_terminal
from .text import visible

_HEAD = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Constituency trees</title>
<style>body {{ font-family: sans-serif; margin: 2em }}</style></head><body>
<p><small>Colours show categories, or else near codes have like colours.
A dashed node has a probability under {DOUBTFUL}.
Point at a node for its code and probability.</small></p>"""


class Drawing:
    """Pictures of some trees. A notebook shows them, and ``print`` gives trees of text."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        self._figures = [figure for figure in figures if figure.shapes]

    @property
    def svg(self) -> str:
        return to_svg(self._figures)

    @property
    def png(self) -> bytes:
        """One picture, with the trees one under another."""
        from .pictures import to_png

        return to_png(self._figures)

    @property
    def pdf(self) -> bytes:
        """A page for each tree."""
        from .pictures import to_pdf

        return to_pdf(self._figures)

    @property
    def html(self) -> str:
        """A page that needs no other file."""
        return "\n".join([_HEAD, *self._blocks(), "</body></html>"])

    def __str__(self) -> str:
        return "\n\n".join(map(to_terminal, self._figures))

    def _repr_html_(self) -> str:
        return "\n".join(self._blocks())

    def _blocks(self) -> Iterator[str]:
        for figure in self._figures:
            text = f'<p dir="auto">{escape(visible(figure.tree.text))}</p>'
            # The classes keep a notebook from reading dollar signs as mathematics.
            yield (
                f'<div class="tex2jax_ignore mathjax_ignore">{text}'
                f'<div style="overflow-x: auto">{to_svg([figure])}</div></div>'
            )
