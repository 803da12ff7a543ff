import os
from pathlib import Path

import pytest

from spacy_parserker.errors import ParserkerError
from spacy_parserker.evaluation.report import reference_scores
from spacy_parserker.evaluation.unlabelled import best_binary, score_trees
from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.treebanks.penn import read_treebank

GOLD, TWO, ONE, FLAT = read_trees("""
(S (NP (DT The) (JJ old) (NN boat)) (VP (VBD cost) (NP ($ $) (CD 5))) (. .))
(S (NP (PRP It)) (VP (VBD sank)) (. .))
(INTJ (UH Oh) (. !))
(NP (DT a) (JJ flat) (NN one))
""")


def test_a_worked_example():
    # Over words: (1, 3) is wrong, (3, 5) is right twice over, and the rest do not count.
    predicted = [(0, 7), (0, 6), (1, 3), (3, 6), (3, 7), (4, 6), (2, 3)]
    scores = score_trees([GOLD, TWO, ONE, FLAT], [predicted, [], [], [(1, 3)]])
    assert (scores.sentences, scores.two_word_sentences) == (3, 1)
    assert scores.sentence_f1 == pytest.approx((0.5 + 1 + 0) / 3)
    assert scores.corpus_f1 == pytest.approx(2 * 1 / (2 + 3))
    assert scores.recall_by_label == {"NP": 0.0, "VP": 1.0}


def test_the_best_binary_tree_is_binary_and_holds_the_gold():
    spans = set(best_binary(GOLD))
    assert len(spans) == 2 * 7 - 1
    assert {phrase[:2] for phrase in GOLD.phrases} <= spans


def test_under_other_tags_the_text_says_what_is_a_word():
    german = read_trees("(S (NP (ART Der) (NN Hund) ($, ,)) (VVFIN bellt) ($. .))")
    assert score_trees(german, [[(0, 2), (0, 4)]]).sentence_f1 == 1


def test_nothing_to_score_is_an_error():
    with pytest.raises(ParserkerError, match="two or more words"):
        score_trees([ONE], [[]])


@pytest.mark.skipif("WSJ_SAMPLE" not in os.environ, reason="set WSJ_SAMPLE to treebank/combined")
def test_check_values_on_the_wsj_sample():
    trees = read_treebank([Path(os.environ["WSJ_SAMPLE"])])
    assert len(trees) == 3914
    found = [100 * scores.sentence_f1 for scores in reference_scores(trees).values()]
    assert found == pytest.approx([39.7, 84.2], abs=0.2)
