import pytest
import spacy
from spacy.tokens import Doc

from spacy_parserker import from_tree, without_clauses
from spacy_parserker.analysis.tags import to_universal
from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.brackets import read_trees

VOCAB = spacy.vocab.Vocab()
# A star marks the word that the whole tree is about.
PENN = [
    "(NP (NP (DT the) (NN oil) (NN price*)) (PP (IN in) (NP (NNP May))))",
    "(PP (IN of) (NP (NP (NNP Ann) (POS 's)) (JJ old) (NN boat*)))",
    "(NP (NNS cats*) (, ,) (NNS dogs) (CC and) (NNS mice))",
    "(NP (NN oil) (CC and) (NN gas) (NNS prices*))",
    "(NP (CD five) (CC or) (CD six) (NNS boats*))",
    "(NP (NNP Mr.) (NNP Tom*) (NNP Hale))",
    "(NP (DT the) (NNP Census) (NNP Bureau*))",
    "(NP (DT the) (NN poet*) (NNP Sappho))",
    "(NP (QP ($ $*) (CD 90) (CD billion)))",
    "(S (CC But) (NP (PRP we)) (VP (MD will) (RB not) (VP (VB have) (VP (VBN left*)))) (. .))",
    "(S (NP (PRP We)) (VP (VBP have*) (S (VP (TO to) (VP (VB go))))))",
    "(S (NP (PRP We)) (VP (VP (VBD ate*)) (CC and) (VP (VBD left))))",
    "(S (NP (PRP She)) (VP (VBZ is) (ADVP (RB now)) (NP (DT a) (NN doctor*))))",
    "(S (NP (PRP It)) (VP (VBD was) (NP-TMP (NN today)) (PP (IN in) (NP (NN port*)))))",
    "(S (NP (EX There)) (VP (VBZ is*) (NP (DT a) (NN leak))))",
    "(SQ (VBZ Is) (NP (PRP she)) (NP (DT a) (NN doctor*)) (. ?))",
    "(SBARQ (WHADVP (WRB Where*)) (SQ (VBZ is) (NP (DT the) (NN boat))) (. ?))",
    "(SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained*))))",
    "(SINV (S (VP (VB Go))) (, ,) (VP (VBD said*)) (NP (NNP Ann)))",
    "(ADJP (RB very) (JJ old*) (CC and) (JJ slow))",
]
UNIVERSAL = [
    "(S (NP (PRON Er)) (VP (AUX hat) (VP (NP (NOUN Brot)) (VERB gekauft*))))",
    "(S (NP (PRON Она)) (NP (NOUN врач*)))",
    "(NP (DET la) (NOUN casa*) (ADJ blanca))",
    "(S (PP (NP (PRON 彼)) (ADP は)) (VP (VP (NP (NOUN 高校) (NOUN 教師*)) (AUX でし)) (AUX た)))",
    "(NP (NP (NOUN 權力) (PART 的)) (NP (NOUN 轉移*)))",
    "(NP (NP (NOUN 理事會*)) (PUNCT （) (NP (PROPN 甲)) (PUNCT ）))",
    "(PP (NP (NOUN रेल) (NOUN गाड़ी*)) (ADP में))",
    "(NP (NOUN โรง*) (NOUN แรม))",
]
OTHER_TAG_SETS = [
    "(IP (NP (PN 他)) (VP (ADVP (AD 也)) (VP (VV 走*))))",
    "(sp (prep (sps00 de)) (sn (espec (da0fs0 la)) (grup.nom (ncfs000 casa*))))",
]


@pytest.mark.parametrize("tree", PENN + UNIVERSAL + OTHER_TAG_SETS)
def test_the_head_word(tree):
    doc = from_tree(tree.replace("*", ""), VOCAB)
    assert doc[:]._.head_word.i == [x.endswith("*") for x in next(read_trees(tree)).tokens].index(
        True
    )
    for span in doc._.constituents:
        heads = [child._.head_word for child in span._.children] or [*span]
        assert span._.head_word in heads


def test_a_taggers_tags_do_not_change_heads():
    doc = from_tree("(NP (NN oil) (NN price))", VOCAB)
    doc[1].tag_ = "ADJA"
    assert doc[:]._.head_word.text == "price"


def test_heads_after_tokens_are_merged():
    doc = from_tree("(PP (IN in) (NP (NNP New) (NNP York)))", VOCAB)
    assert doc[:]._.head_word.text == "York"
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:])
    assert doc[:]._.head_word.text == "New York"


def test_each_sentence_has_its_own_heads():
    doc = Doc.from_docs([from_tree(tree.replace("*", ""), VOCAB) for tree in PENN[:2]])
    assert [sentence._.head_word.text for sentence in doc.sents] == ["price", "boat"]
    with pytest.raises(ParserkerError, match="no constituent"):
        assert doc[1:4]._.head_word


def test_heads_do_not_recurse():
    doc = from_tree("(PP (IN of) " * 1500 + "(NP (NN flour))" + ")" * 1500, VOCAB)
    assert {span._.head_word.text for span in doc._.constituents if len(span) > 1} == {"flour"}


def test_an_unlabelled_model_has_no_heads_tags_or_labels(make_nlp, nlp):
    assert nlp.get_pipe("parserker").labels == ()
    with pytest.raises(ParserkerError, match="en_labelled"):
        assert nlp("We ate.")[:]._.head_word
    with pytest.raises(ParserkerError, match="set_tags"):
        make_nlp(set_tags=True)("We ate.")


def test_a_models_labels_are_known_before_it_loads(make_nlp):
    nlp = make_nlp(pretrained="en_labelled")
    assert {"NP", "SBAR"} < set(nlp.meta["labels"]["parserker"])
    assert nlp.get_pipe("parserker")._own is None
    assert make_nlp(pretrained="missing").meta["labels"] == {"parserker": []}


def test_universal_tags():
    [tree] = read_trees(
        "(S (NP (DT That)) (VP (VBZ has) (RB n't) (VP (VBN had) (S (VP (TO to) (VP (VB go) (PP "
        "(TO to) (NP (DT the) (NN sea)))))) (SBAR (IN as) (S (NP (PRON it)) (VP (VBZ is) (ADJP "
        "(JJ old))))))) (. .))"
    )
    expected = "PRON AUX PART VERB PART VERB ADP DET NOUN SCONJ PRON AUX ADJ PUNCT"
    assert to_universal(tree) == expected.split()


def test_no_stretch_outside_the_clauses_is_only_punctuation():
    doc = from_tree("(S (`` ``) (S (VB Go)) (, ,) (S (VB stay)) (CC or) (S (VB sit)) (. .))", VOCAB)
    assert [span.text for span in without_clauses(doc)] == ["or"]


def test_a_long_run_of_possessors_has_a_head():
    from spacy.vocab import Vocab

    from spacy_parserker import from_tree

    doc = from_tree("(NP " + "(NP (NN dog) (POS 's)) " * 2000 + "(JJS best))", Vocab())
    assert doc[:]._.head_word.text == "best"
