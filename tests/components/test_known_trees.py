"""Each shipped English model, held to trees that it has not trained on."""

import pytest

from ..invariants import check, texts

KNOWN = {
    "The firm paid $5 million.": "(NP (QP ($ $) (CD 5) (CD million)))",
    '"It\'s a disaster," said Maria Lopez.': "(SINV (`` ",
    '"We lost," said Ann Lee, the head of the school\'s chess club.': "(SINV (`` ",
    "Apple said it would buy shares.": "(VP (VBD said) (SBAR (S (NP (PRP it))",
    "Dogs bark.": "(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))",
    "Close the gate.": "(S (VP (VB Close) (NP (DT the) (NN gate))) (. .))",
    "Chop the onions, heat the oil and add the rice.": "(S (VP (VP (VB Chop) (NP (DT the)",
    "Seldom have we seen such a storm.": "(SINV (ADVP (RB Seldom)) (VBP have) (NP (PRP we))",
    "A decent laptop costs between $800 and $1,200.": "(NP (QP (IN between) ($ $) (CD 800) (CC",
    "Where were his running shoes?": "(SBARQ (WHADVP (WRB Where)) (SQ (VBD were)",
    "You're coming, aren't you?": "(SQ (VBP are) (RB n't) (NP (PRP you)))",
    "The co-owner signed an e-mail.": "(S (NP (DT The) (NN co) (HYPH -) (NN owner)) (VP",
    "The ﬁrst ofﬁce is ﬂat.": "(NP (DT The) (JJ ﬁrst) (NN ofﬁce)) (VP (VBZ is) (ADJP (JJ ﬂat)))",
}


@pytest.mark.parametrize("model", ["en_labelled", "en_labelled_small"])
def test_labelled_trees(make_nlp, model):
    nlp = make_nlp(pretrained=model)
    for doc in nlp.pipe(KNOWN):
        check(doc, binary=False)
        assert KNOWN[doc.text] in doc[:]._.parse_string and "(X " not in doc[:]._.parse_string
    doc = nlp("Last week the crew met in Oslo.")
    functions = {span.text: span._.functions for span in doc._.constituents if span._.functions}
    assert functions == {"Last week": ("TMP",), "the crew": ("SBJ",), "in Oslo": ("LOC",)}


def test_both_readings_are_among_the_first_trees(make_nlp):
    nlp = make_nlp(pretrained="en_labelled")
    best = nlp.get_pipe("parserker").best_trees(nlp("I saw the man with the telescope."), 3)
    assert any("(NP (NP (DT the) (NN man)) (PP" in x.tree for x in best)
    assert any("(NP (PRP I)) (VP (VBD saw) (NP (DT the) (NN man)) (PP" in x.tree for x in best)


def test_only_phrases_are_in_doubt_and_alike_in_any_batch(make_nlp):
    nlp = make_nlp(pretrained="en_labelled_small")
    for doc in nlp.pipe(["Hello", *KNOWN]):
        chances = [span._.probability for span in doc._.constituents]
        assert chances == [span._.probability for span in nlp(doc.text)._.constituents]
        assert {s._.probability for s in doc._.constituents if len(s) == 1} <= {1, None}
    assert any(0 < chance < 1 for chance in chances if chance)


@pytest.mark.parametrize("model", ["en", "en_small"])
def test_unlabelled_trees(make_nlp, model):
    doc = make_nlp(pretrained=model)("The old man sold his boat to a neighbour.")
    check(doc)
    assert {"The old man", "his boat", "to a neighbour", "a neighbour"} <= set(texts(doc))
