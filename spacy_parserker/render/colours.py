"""The colours of categories and of codes."""

import cmath
import colorsys
import math

from ..trees.categories import split_label

GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
# A grey, and six of Okabe and Ito's (2008) colours, which colour-blind readers can tell apart.
CATEGORY_COLOURS = {
    "S": "#cccccc", "SBAR": "#009e73", "NP": "#56b4e9", "VP": "#e69f00", "PP": "#f0e442",
    "ADJP": "#cc79a7", "ADVP": "#d55e00",
}  # fmt: skip
OTHER = "#ffffff"
_CLAUSES = {"SINV": "S", "SQ": "S", "SBARQ": "SBAR"}


def colour_category(label: str) -> str:
    """A category's colour, whatever its function tags. WHNP has that of NP, and so on."""
    category = split_label(label)[0].upper().removeprefix("WH")
    return CATEGORY_COLOURS.get(_CLAUSES.get(category, category), OTHER)


def colour_code(code: int | None) -> str:
    """A code's colour. Each bit pulls towards a hue of its own, so near codes look alike."""
    bits = range((code or 0).bit_length())
    pull = sum(cmath.rect(1, k * GOLDEN_ANGLE) for k in bits if (code or 0) >> k & 1)
    rgb = colorsys.hls_to_rgb(cmath.phase(pull) / math.tau % 1, 0.83, math.tanh(abs(pull) / 1.5))
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)
