import spacy

from project.scripts.heads import find_subtrees, judge_heads
from spacy_parserker import from_tree

ROWS = [
    "1 Er PRON 2 nsubj", "2 geht VERB 0 root", "3-4 zum _ _ _", "3 zu ADP 6 case",
    "4 dem DET 6 det", "5 alten ADJ 6 amod", "6 Hafen NOUN 2 obl", "7 . PUNCT 2 punct",
]  # fmt: skip
SENTENCE = "\n".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_".format(*row.split()) for row in ROWS)


def test_subtrees_are_over_whole_tokens_less_punctuation():
    assert find_subtrees(SENTENCE) == (
        [0, 1, 2, 3, 4],
        {(0, 1): 0, (0, 5): 1, (2, 5): 4, (3, 4): 3},
    )


def test_only_phrases_that_are_subtrees_are_judged():
    tree = "(S (NP (PRON Er)) (VP (VERB geht) (PP (ADP zum) (NP (NOUN alten) (ADJ Hafen)))) (. .))"
    judged = judge_heads(from_tree(tree, spacy.vocab.Vocab()), SENTENCE)
    assert [*judged] == [(5, True), (1, True), (3, False)]


def test_a_possessor_is_not_the_head():
    doc = from_tree("(NP (NP (NNP Ann) (POS 's)) (JJS best))", spacy.vocab.Vocab())
    assert doc[:]._.head_word.text == "best"
