from random import Random

import pytest

from spacy_parserker.analysis.complexity import COLUMNS, measure_trees
from spacy_parserker.analysis.shapes import measure_shape
from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.patterns.lookup import Lookup
from spacy_parserker.treebanks.brackets import read_trees

from ..patterns.drawing import draw_tree

RAINED = "(S (NP (PRP it)) (VP (VBD rained)))"
IF = f"(SBAR (IN if) {RAINED})"
NAMES = "W", "VP", "C", "T", "DC", "CT", "CP", "CN"
COUNTED = {
    "a dependent clause, and two complex nominals": (
        "(S (NP (PRP We)) (VP (VBP wave) (SBAR (WHADVP (WRB when)) (S (NP (NP (DT a) (NN boat)) "
        "(PP (IN from) (NP (NNP Hull)))) (VP (VBZ is) (VP (VBG passing) (NP (DT the) (JJ old) "
        "(NN pier))))))) (. .))",
        (12, 2, 2, 1, 1, 1, 0, 2),
    ),
    "two T-units, of which one is complex": (
        f"(S {RAINED} (, ,) (CC and) (S (NP (PRP we)) (VP (VBD left) {IF})))",
        (8, 3, 3, 2, 1, 2, 0, 0),  # For Lu, the whole sentence stands for the first T-unit.
    ),
    "a shared clause": (f"(S {IF} {RAINED} (CC and) {RAINED})", (8, 3, 3, 2, 1, 1, 0, 0)),
    "joined clauses under one that, which Lu takes for no dependent clause": (
        f"(S (NP (PRP I)) (VP (VBD said) (SBAR (IN That) (S {RAINED} (CC and) {RAINED}))))",
        (8, 3, 3, 1, 0, 0, 0, 1),
    ),
    "joined verbs and nouns": (
        "(S (NP (NP (NNP Al)) (, ,) (NP (NNP Jo)) (CC and) (NP (NNP S))) "
        "(VP (VP (VBD came)) (CC and) (VP (VBD went))))",
        (7, 1, 1, 1, 0, 0, 2, 1),  # Lu takes "Al, Jo" for an apposition.
    ),
    "a gerund as subject, and an appositive": (
        "(S (S (VP (VBG Rowing))) (VP (VBZ tires) (NP (NP (NNP Al)) (, ,) (NP (NN cook)))))",
        (4, 2, 1, 1, 0, 0, 0, 2),
    ),
    "a question": (
        "(SBARQ (WHNP (WP Who)) (SQ (VBZ is) (NP (PRP she))) (. ?))",
        (3, 1, 1, 1, 0, 0, 0, 0),
    ),
    "a command": ("(S (VP (VB Go) (ADVP (RB home))) (. !))", (2, 1, 1, 1, 0, 0, 0, 0)),
    "a heading": ("(NP (NN Chapter) (CD 1))", (2, 0, 0, 0, 0, 0, 0, 0)),
    "a yes": ("(INTJ (UH Yes) (. .))", (1, 0, 0, 0, 0, 0, 0, 0)),
    "a fragment": ("(FRAG (RB Not) (NP (NN today)) (. .))", (2, 0, 1, 1, 0, 0, 0, 0)),
    "two trees in one wrapper": (f"(ROOT {RAINED} (: ;) {RAINED})", (4, 2, 2, 2, 0, 0, 0, 0)),
}  # fmt: skip


@pytest.mark.parametrize("text, expected", COUNTED.values(), ids=COUNTED)
def test_the_counts(text, expected):
    found = measure_trees(read_trees(text))
    assert {name: found[name] for name in NAMES} == dict(zip(NAMES, expected, strict=True))


def test_a_ratio_is_of_the_documents_totals():
    found = measure_trees(read_trees(f"{RAINED} (X (: --)) (S {IF} {RAINED} (CC and) {RAINED})"))
    assert (*found,) == COLUMNS and len(COLUMNS) == 9 + 14 + 4
    assert [found[x] for x in ("S", "MLS", "MLC", "T/S", "DC/C")] == [2, 5, 2.5, 1.5, 0.25]
    assert [found[x] for x in ("depth", "max_depth")] == [3, 4]
    assert {*measure_trees([]).values()} == {0, None}


def test_other_tags_leave_the_counts_empty():
    with pytest.warns(ParserkerWarning, match="Penn"):
        found = measure_trees(read_trees("(S (NP (PRON Es)) (VP (VERB regnet)) (PUNCT .))"))
    assert [found[x] for x in ("MLS", "C", "MLC", "yngve", "frazier")] == [2, None, None, 0.5, 1.75]


@pytest.mark.parametrize("seed", range(20))
def test_a_shape_is_its_definition(seed):
    tree = draw_tree(Random(seed), ["a"])
    table, depth, yngve, frazier = Lookup(tree), 0, 0, 0
    for word in filter(table.is_word, range(table.size)):
        path = [table.parents[word]]
        while table.parents[path[-1]] > 0:  # Row 0 is the ROOT.
            path.append(table.parents[path[-1]])
        depth = max(depth, len(path) - 1)
        yngve += sum(x > node for node in path for x in table.children[table.parents[node]])
        opened = [table.category(x) for x in path[1:] if table.starts[x] == table.starts[word]]
        frazier += len(opened) + opened.count("S") / 2
    assert measure_shape(tree) == (depth, yngve, frazier)
