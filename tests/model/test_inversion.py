"""A clause whose subject follows its verb."""

import pytest

from spacy_parserker.model.inversion import mark_inversions
from spacy_parserker.treebanks.brackets import read_trees

VERB, SUBJECT, QUOTE = "(VP (VBD said))", "(NP-SBJ (NNP Ann))", "(S-TPC (VP (VB Go)))"


@pytest.mark.parametrize(
    "tree, chain",
    [
        (f"(S {QUOTE} (, ,) {VERB} {SUBJECT})", ("SINV",)),
        (f"(VP {QUOTE} (, ,) {VERB} {SUBJECT})", ("SINV",)),
        (f"(PRN (S {VERB} {SUBJECT}))", ("PRN", "SINV")),
        (f"(S {QUOTE} {SUBJECT} {VERB})", ("S",)),
        (f"(S {VERB} {SUBJECT} {VERB})", ("S",)),
        (f"(S {VERB} (NP-VOC (NNP Ann)))", ("S",)),
        (f"(SQ {VERB} {SUBJECT})", ("SQ",)),
    ],
)
def test_marking_inversions(tree, chain):
    [given] = read_trees(tree)
    labels = [phrase.label for phrase in given.phrases]
    assert [x.label for x in mark_inversions(given).phrases] == [*chain, *labels[len(chain) :]]
