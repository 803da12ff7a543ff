"""The figures of evaluate-english."""

from project.scripts.english.measure import score
from spacy_parserker.treebanks.brackets import read_trees


def test_a_function_tag_needs_the_right_words():
    gold, predicted = read_trees(
        "(S (NP-SBJ (PRP We)) (VP (VBD won) (NP ($ $) (CD 5)) (NP-TMP (NN today))))"
        "(S (NP-SBJ (PRP We)) (VP (VBD won) (NP (NN $)) (NP-TMP (CD 5) (NN today))))"
    )
    figures = score([gold], [predicted])
    assert (figures["F1"], figures["dollar signs tagged $"]) == ("60.0", "0 of 1")
    assert [figures[f"{x} F1 (recall)"] for x in ("SBJ", "TMP", "LOC")] == [
        "100.0 (100.0)",
        "0.0 (0.0)",
        "-",
    ]
