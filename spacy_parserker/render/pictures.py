"""Trees as PNG and PDF, which Typst makes from our SVG.

Typst's reader of SVG overlaps the letters of Indic scripts. So any text that is not ASCII is taken
out of the SVG, and Typst sets it in the same place, with whichever of the system's fonts has it.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal
from xml.etree import ElementTree

import regex
import typst

from ..errors import ParserkerError
from .figure import Figure
from .svg import to_svg

MAX_TREES = 1_000
MAX_SIDE = 19_200  # In the SVG's pixels. It is 200 inches, the most that PDF readers show.
MAX_PIXELS = 64_000_000  # Of a PNG.
SCALE = 2  # A PNG has this many pixels for each of the SVG's, along each side.

# The pages come as data, so nothing in a user's text is read as Typst's markup.
_DOCUMENT = rb"""
#let px = 0.75pt
#let arabic = ("Noto Naskh Arabic", "Noto Sans Arabic", "Geeza Pro", "Arial").map(
  name => (name: name, covers: regex("[\p{scx=Arabic}\u{200c}\u{200d}]"))
)
#for sheet in json(bytes(sys.inputs.pages)) {
  page(width: sheet.width * px, height: sheet.height * px, margin: 0pt, {
    place(image(bytes(sheet.svg), format: "svg", width: 100%, height: 100%))
    for word in sheet.words {
      set text(
        font: arabic + word.fonts, size: word.size * px, fill: rgb(word.fill), lang: sheet.lang,
        dir: if word.is_rtl { rtl } else { ltr }, top-edge: "baseline", bottom-edge: "baseline",
      )
      let room = 2 * sheet.width * px
      let centred = box(width: room, align(center, word.text))
      place(top + left, dx: word.x * px - room / 2, dy: word.y * px, centred)
    }
  })
}
"""
_EMPTY_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
Page = dict[str, Any]


def to_png(figures: Sequence[Figure]) -> bytes:
    """One picture of the sentences, one under another."""
    _check_count(figures)
    page = _make_page(to_svg(figures))
    if (pixels := page["width"] * page["height"] * SCALE**2) > MAX_PIXELS:
        raise ParserkerError(
            f"The PNG would have {pixels:,.0f} pixels, and the limit is {MAX_PIXELS:,}. "
            "Draw fewer trees, or draw them as PDF or SVG."
        )
    _check_fonts([page])
    return _compile([page], "png")


def to_pdf(figures: Sequence[Figure]) -> bytes:
    """A page for each sentence, cut to the size of its tree. The fonts are in the file."""
    _check_count(figures)
    pages = [_make_page(svg) for svg in [to_svg([x]) for x in figures] or [to_svg([])]]
    if (side := max(max(page["width"], page["height"]) for page in pages)) > MAX_SIDE:
        raise ParserkerError(
            f"A tree is {side:,.0f} pixels across, and a PDF's page can be {MAX_SIDE:,}. "
            "Draw a part of the sentence, or draw it as SVG."
        )
    _check_fonts(pages)
    return _compile(pages, "pdf")


def _check_count(figures: Sequence[Figure]) -> None:
    if len(figures) > MAX_TREES:
        raise ParserkerError(
            f"A PNG or PDF holds at most {MAX_TREES:,} trees. Draw fewer, or draw them as HTML."
        )


def _make_page(svg: str) -> Page:
    root = ElementTree.fromstring(svg)
    words = list(_take_words(root, {}, 0, 0))
    return {
        "width": float(root.attrib["width"]),
        "height": float(root.attrib["height"]),
        "svg": ElementTree.tostring(root, encoding="unicode"),
        "words": words,
        # Chinese and Japanese write some of the same characters differently.
        "lang": "ja" if regex.search(r"[\p{Hiragana}\p{Katakana}]", svg) else "zh",
    }


def _take_words(
    element: ElementTree.Element, inherited: dict[str, str], x: float, y: float
) -> Iterator[dict[str, Any]]:
    """Empty each text that is not ASCII, and give it with its place on the page and its style."""
    style = inherited | element.attrib
    if moved := re.fullmatch(r"translate\((\S+) (\S+)\)", element.get("transform", "")):
        x, y = x + float(moved[1]), y + float(moved[2])
    if not element.tag.endswith("}text"):
        for child in element:
            yield from _take_words(child, style, x, y)
    elif not (text := "".join(element.itertext())).isascii():
        element.clear()
        yield {
            "text": text,
            "x": x + float(style["x"]),
            "y": y + float(style["y"]),
            "size": float(style["font-size"]),
            "fill": style["fill"],
            "fonts": [name.strip(" '") for name in style["font-family"].split(",")],
            "is_rtl": bool(regex.search(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]", text)),
        }


def _check_fonts(pages: list[Page]) -> None:
    """Typst draws a box for a character that no font has, but in PDF/A it names the character."""
    if not (words := {word["text"]: word for page in pages for word in page["words"]}):
        return
    proof = pages[0] | {
        "width": 1000,
        "height": 1000,
        "svg": _EMPTY_SVG,
        "words": [*words.values()],
    }
    try:
        _compile([proof], "pdf", "a-2b")
    except typst.TypstError as error:
        # PDF/A has other rules, which do not matter here.
        if missing := re.search(r'the text `(".*?")` could not be displayed', error.diagnostic):
            raise ParserkerError(
                f"No font on this computer has {missing[1]}. Install one that has, such as the "
                "Noto font for its script, or draw the tree as SVG."
            ) from None


def _compile(
    pages: list[Page], kind: Literal["png", "pdf"], standard: Literal["1.7", "a-2b"] = "1.7"
) -> bytes:
    return typst.compile(
        _DOCUMENT,
        format=kind,
        sys_inputs={"pages": json.dumps(pages)},
        font_paths=_find_fonts(),
        ppi=96 * SCALE,
        pdf_standards=standard,
        pdf_tags=False,
    )


@cache
def _find_fonts() -> typst.Fonts:
    """The system's fonts, and Typst's own, which have the Latin, Greek and Cyrillic letters."""
    return typst.Fonts()
