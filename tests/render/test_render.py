import json
from html.parser import HTMLParser
from itertools import combinations
from xml.etree import ElementTree

import nltk
import pytest
import spacy
from spacy.tokens import Doc

import spacy_parserker as parserker
from spacy_parserker.doc.getters import read_tree
from spacy_parserker.errors import ParserkerError
from spacy_parserker.render import colours, exports, svg
from spacy_parserker.render.drawing import Drawing
from spacy_parserker.render.figure import Figure
from spacy_parserker.trees.tree import Phrase, Tree

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = ["<script>", "&amp;", '"', "f(x)", "]]>", "$5_0%", "\\end{forest}", "a=b,c", "\x1b[2J"]
SMALL = Tree(
    ("We", "ate", "."),
    ("PRP", "VBD", "."),
    (Phrase(0, 3, "S", (), 1), Phrase(0, 1, "NP", (), 2, 0.5)),
    spaces=(" ", "", ""),
    codes={0: 2, 1: 3},
)


def parsed(nlp, words):
    return nlp(Doc(nlp.vocab, words=words, sent_starts=[True] + [False] * (len(words) - 1)))[:]


def test_a_small_tree_in_each_form():
    assert str(Drawing([Figure(SMALL)])) == "S\n├─NP?\n│ └─PRP We\n├─VBD ate\n└─."
    assert exports.to_forest(SMALL) == (
        r"\begin{forest} [{S}[{NP}[{PRP}[{We}]]] [{VBD}[{ate}]] [{.}[{.}]]] \end{forest}"
    )
    assert exports.to_binary(SMALL) == {
        "tokens": ["We", "ate", "."],
        "children": [[0, 1], [3, 2]],
        "labels": ["NP", "VBD", ".", "", "S"],
    }
    children = exports.to_json(SMALL, 10)["children"]
    assert [(x["start"], x["end"], x["code"]) for x in children] == [
        (10, 12, 2), (13, 16, 3), (16, 17, None),
    ]  # fmt: skip
    boxes = list(ElementTree.fromstring(Drawing([Figure(SMALL)]).svg).iter(f"{SVG}rect"))[1:]
    assert ["stroke-dasharray" in box.attrib for box in boxes] == [False, True]


def test_markup_stays_text(nlp):
    span = parsed(nlp, MARKUP)
    drawing, shown = parserker.draw(span), [*MARKUP[:-1], r"\x1b[2J"]
    labels = ElementTree.fromstring(drawing.svg).iter(f"{SVG}text")
    assert [x.text for x in labels if "font-size" in x.attrib] == shown
    tags, page = set(), HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.add(tag)
    page.feed(drawing.html + drawing._repr_html_())
    assert "svg" in tags and "script" not in tags and "\x1b" not in str(drawing)
    forest = parserker.to_forest(span)
    assert forest.count(r"\end{forest}") == 1 and r"[{\$5\_0\%}]" in forest
    assert parserker.to_nltk(span).leaves() == parserker.to_binary(span)["tokens"] == MARKUP


@pytest.mark.parametrize("words", ["我们 中华人民共和国 。 在 学习", "ذهب الولد إلى المدرسة ."])
def test_no_two_labels_meet(nlp, words):
    boxes = []
    for label in ElementTree.fromstring(parserker.draw(parsed(nlp, words.split())).svg).iter():
        if label.tag == f"{SVG}text":
            half = svg.text_width(label.text, int(label.get("font-size", svg.LABEL_SIZE))) / 2
            boxes.append(
                (label.get("y"), float(label.get("x")) - half, float(label.get("x")) + half)
            )
    assert len(boxes) == 5 + 7
    assert all(y != v or b <= c or d <= a for (y, a, b), (v, c, d) in combinations(boxes, 2))


def test_near_codes_have_like_colours():
    def apart(mask):
        pairs = (
            (colours.colour_code(code), colours.colour_code(code ^ mask))
            for code in range(0, 65536, 97)
        )
        channels = (zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True) for a, b in pairs)
        return sum(abs(x - y) for each in channels for x, y in each)

    assert max(apart(1 << bit) for bit in range(16)) < 0.7 * apart(0x5A3C)


@pytest.mark.parametrize("text", ['He said, "Go (now)!"', "Yes", "Yes.", "***", "a, b, c"])
def test_the_forms_agree(nlp, text):
    [span] = nlp(text).sents
    nested, binary = parserker.to_json(span), parserker.to_binary(span)
    assert json.loads(exports.dump_deep(exports.to_json(read_tree(span, "")))) == nested
    found = [nested]
    for node in found:
        found += node["children"]
        assert text[node["start"] : node["end"]] == node.get("text", "") or node["children"]
    coded = sorted((x["start"], -x["end"]) for x in found if x["code"] is not None)
    assert coded == [(x.start_char, -x.end_char) for x in span._.constituents]
    covered = [[i] for i in range(len(span))]
    for left, right in binary["children"]:
        covered.append(covered[left] + covered[right])
    assert covered[-1] == [*range(len(span))] and len(covered) == 2 * len(span) - 1
    assert all([*range(x.start, x.end)] in covered for x in span._.constituents)
    expected = nltk.Tree.fromstring(span._.parse_string)
    assert parserker.to_nltk(span).treepositions() == expected.treepositions()


def test_nothing_recurses_on_depth():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker_branching")
    span = nlp("a " * 1100)[:]
    for convert in parserker.to_nltk, parserker.to_json, parserker.to_forest, parserker.to_binary:
        assert convert(span)
    assert exports.dump_deep(exports.to_json(read_tree(span, ""))).count("children") == 2199
    assert parserker.draw(span).svg.count("<title>") == len(str(parserker.draw(span)).split("\n"))


def test_docs(nlp):
    assert str(parserker.draw(nlp(""))) == ""
    assert parserker.draw(nlp("We ate. They left.")).html.count("<svg") == 2
    with pytest.raises(ParserkerError, match="doc.sents"):
        parserker.to_json(nlp("We ate."))
