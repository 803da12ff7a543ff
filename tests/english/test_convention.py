"""Rewriting trees to the classic Penn convention."""

import pytest

from project.scripts.english.convention import make_classic
from project.scripts.english.hyphens import join_hyphens, split_hyphens
from spacy_parserker.treebanks.brackets import read_trees, write_tree


def read(text):
    return next(read_trees(text))


def write(tree):
    return write_tree(tree, functions=True)


REWRITTEN = [
    ("(PP-DIR (IN to) (NP (ADD a.org)))", "(PP-DIR (TO to) (NP (NN a.org)))"),
    ("(NP (NML (NN oil) (NN price)) (NN rise))", "(NP (NN oil) (NN price) (NN rise))"),
    (
        "(NP (NML (NML (NNP Bank)) (PP (IN of) (NP (NNP Spain)))) (NN staff))",
        "(NP (NAC (NNP Bank) (PP (IN of) (NP (NNP Spain)))) (NN staff))",
    ),
    (
        "(NP (DT the) (NML (NML (JJ red) (NNS cars)) (CC and) (NML (NNS vans))))",
        "(NP (DT the) (NX (NX (JJ red) (NNS cars)) (CC and) (NX (NNS vans))))",
    ),
    ("(ADJP (NML (CD ten) (NNS years)) (JJ old))", "(ADJP (NP (CD ten) (NNS years)) (JJ old))"),
    ("(NP (QP ($ $) (CD 7)))", "(NP ($ $) (CD 7))"),
    ("(NP ($ $) (CD 7) (NN billion))", "(NP (QP ($ $) (CD 7) (CD billion)))"),
    (
        "(NP (DT a) (NML (QP ($ $) (CD 7))) (NN fee))",
        "(NP (DT a) (ADJP ($ $) (CD 7)) (NN fee))",
    ),
    (
        "(NP-SBJ (QP (DT some) (IN of)) (PRP$ my) (NN work))",
        "(NP-SBJ (NP (DT some)) (PP (IN of) (NP (PRP$ my) (NN work))))",
    ),
    (
        "(ADJP (ADJP (JJ fond)) (PP (IN of) (NP (PRP it))))",
        "(ADJP (JJ fond) (PP (IN of) (NP (PRP it))))",
    ),
    (
        "(NP (NP (DT a) (NN need)) (S (VP (TO to) (VP (VB act)))))",
        "(NP (DT a) (NN need) (S (VP (TO to) (VP (VB act)))))",
    ),
    (
        "(NP (NP (NP (NNS maps)) (PP (IN of) (NP (NNP Peru)))) (VP (VBN drawn)))",
        "(NP (NP (NNS maps)) (PP (IN of) (NP (NNP Peru))) (VP (VBN drawn)))",
    ),
    (
        "(PP (IN in) (NP (NP (NN order)) (S (VP (TO to) (VP (VB win))))))",
        "(SBAR (IN in) (NN order) (S (VP (TO to) (VP (VB win)))))",
    ),
    (
        "(S (NP (NN Peru) (-LRB- -LRB-) (NP (CD 9))) (-RRB- -RRB-) (VP (VBD won)))",
        "(S (NP (NP (NN Peru)) (PRN (-LRB- -LRB-) (NP (CD 9)) (-RRB- -RRB-))) (VP (VBD won)))",
    ),
    (
        "(S (EDITED (NP (PRP I))) (NP (PRP we)) (ADVP-MNR (RB gladly)) (VP (VBD left)) (, ;))",
        "(S (NP (PRP we)) (VP (ADVP-MNR (RB gladly)) (VBD left)) (: ;))",
    ),
    ("(SBAR (NP-SBJ (WP who)) (S (VP (VBD left))))", "(SBAR (WHNP (WP who)) (S (VP (VBD left))))"),
    (
        "(PRN (-LRB- -LRB-) (-LRB- [) (NP (CD 2)) (-RRB- ]) (-RRB- -RRB-) (CD 3))",
        "(PRN (PRN (-LRB- -LRB-) (-LRB- [) (NP (CD 2)) (-RRB- ]) (-RRB- -RRB-)) (CD 3))",
    ),
    ("(HEADING (NP (NNS Results)) (. .))", "(NP (NNS Results) (. .))"),
]
KEPT = [
    "(ADJP (ADJP (JJR older)) (PP (IN than) (NP (PRP me))))",
    "(NP (NP (DT a) (NN plan)) (SBAR (WHNP (WDT that)) (S (VP (VBD failed)))))",
    "(S (NP-SBJ (PRP We)) (ADVP-TMP (RB often)) (VP (VBD left)))",
    "(NP (QP (RB about) (CD 7)) (NNS days))",
]


@pytest.mark.parametrize("given, classic", [*REWRITTEN, *zip(KEPT, KEPT, strict=True)])
def test_rewriting(given, classic):
    assert write(make_classic(read(given))) == classic
    assert write(make_classic(read(classic))) == classic


@pytest.mark.parametrize(
    "split, whole",
    [
        ("(NP (NML (CD five) (HYPH -) (NN year)) (NN plan))", "(NP (JJ five-year) (NN plan))"),
        ("(NP (ADJP (RB well) (HYPH -) (VBN made)) (NN bed))", "(NP (JJ well-made) (NN bed))"),
        ("(NP (DT a) (NN son) (HYPH -) (IN in) (HYPH -) (NN law))", "(NP (DT a) (NN son-in-law))"),
        ("(NP (NN tea) (: -) (NN milk))", "(NP (NN tea) (: -) (NN milk))"),
    ],
)
def test_joining_hyphens(split, whole):
    assert write(join_hyphens(make_classic(read(split)))) == whole


def test_hyphens_are_split_as_spacy_splits_them():
    root = split_hyphens(read("(NP (DT an) (JJ F-16) (NN co-pilot))"))
    assert write(root) == "(NP (DT an) (JJ F-16) (NN co) (HYPH -) (NN pilot))"
