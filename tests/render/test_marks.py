from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import spacy

from spacy_parserker import draw, from_tree
from spacy_parserker.errors import ParserkerError
from spacy_parserker.render.colours import CATEGORY_COLOURS, OTHER, colour_category

SVG = "{http://www.w3.org/2000/svg}"
TREE = "(S (S-SBJ (VP (VBG Sailing))) (VP (VBZ is) (ADJP (JJ fun))) (. .))"
# Normal sight, and Machado, Oliveira and Fernandes's (2009) three dichromacies, on linear RGB.
SIGHTS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.fixture(scope="module")
def doc():
    return from_tree(TREE, spacy.vocab.Vocab())


def shapes(drawing, name):
    return [*ElementTree.fromstring(drawing.svg).iter(SVG + name)]


@pytest.mark.parametrize("sight", SIGHTS)
def test_the_categories_colours_are_far_apart_for_every_reader(sight):
    def to_lab(colour):
        linear = (np.array([*bytes.fromhex(colour[1:])]) / 255) ** 2.2
        x, y, z = np.cbrt(TO_XYZ @ np.clip(sight @ linear, 0, 1))
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    pairs = combinations(map(to_lab, [*CATEGORY_COLOURS.values(), OTHER]), 2)
    assert min(np.linalg.norm(a - b) for a, b in pairs) > 14


def test_each_category_has_a_box_of_its_colour_and_a_tag_has_none(doc):
    fills = [box.get("fill") for box in shapes(draw(doc, functions=True), "rect")[1:]]
    assert fills == [CATEGORY_COLOURS[name] for name in ("S", "S", "VP", "VP", "ADJP")]
    assert "VBG" in [text.text for text in shapes(draw(doc), "text")]
    assert (colour_category("WHNP"), colour_category("FRAG")) == (CATEGORY_COLOURS["NP"], OTHER)


def test_heads_are_marked(doc):
    assert str(draw(doc, heads=True)).splitlines()[:2] == ["S [fun]", "├─S [Sailing]"]
    assert str(draw(doc[1:3], heads=True)).startswith("VP [fun]")
    for heads, bold in (False, 0), (True, 5):
        assert (
            sum("stroke-width" in x.attrib for x in shapes(draw(doc, heads=heads), "path")) == bold
        )


@pytest.mark.parametrize(
    "pattern, marked",
    [
        ("S-SBJ", ["├─S ◀"]),
        ("VP < VBG=verb", ["│ └─VP ◀", "│   └─VBG=verb Sailing"]),
        ("fun", ["│   └─JJ fun ◀"]),
        ("ROOT", ["S ◀"]),
        ("NP", []),
    ],
)
def test_just_the_nodes_that_match_are_marked(doc, pattern, marked):
    drawing = draw(doc, pattern=pattern)
    assert [line for line in str(drawing).splitlines() if {*"◀="} & {*line}] == marked
    assert sum("stroke-width" in box.attrib for box in shapes(drawing, "rect")) == len(marked)


@pytest.mark.parametrize("marks", [{"heads": True}, {"pattern": "NP"}])
def test_marks_that_need_categories(nlp, marks):
    with pytest.raises(ParserkerError, match="en_labelled"):
        draw(nlp("We ate."), **marks)
