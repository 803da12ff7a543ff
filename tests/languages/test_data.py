"""What the models of other languages learn from, and are scored on."""

import pytest
import torch

from project.scripts.languages import gold, measure, penn, teachers, tokenizing, ud
from project.scripts.variables import Variables
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.brackets import read_trees, write_tree

from ..components.test_storage import FIXTURES
from ..treebanks.test_conllu import conllu, show

DEL_MAR = conllu("1-2=del de/ADP/3/case el/DET/3/det mar/NOUN/0/root")


def test_every_fifth_sentence_is_held_out(tmp_path):
    sentences = [conllu(f"w{i}/NOUN/0/root").strip() for i in range(1, 12)]
    ud.write_sentences(tmp_path / "UD_Thai-PUD/th_pud-ud-test.conllu", sentences)
    treebanks = ud.Treebanks(tmp_path, tmp_path)
    assert [ud.to_tree(x).tokens for x in treebanks.held_out("th")] == [("w5",), ("w10",)]
    assert sorted(treebanks.training("th") + treebanks.held_out("th")) == sorted(sentences)
    with pytest.raises(ParserkerError, match="--vars.ud"):
        treebanks.training("de")


def test_a_sentence_over_each_kind_of_token():
    assert show(ud.over_words(DEL_MAR)) == "(PP de (NP el mar))"
    assert show(tokenizing.over_spacy_tokens(DEL_MAR, "es")) == "(PP del (NP mar))"
    chinese = conllu("学生/NOUN/2/nsubj 走/VERB/0/root")
    assert show(tokenizing.over_spacy_tokens(chinese, "zh")) == "(S (NP 学 生) (VP 走))"


def test_penn_trees_take_the_seven_categories_and_universal_tags():
    text = """
    (SQ (MD Can) (NP (NML (NNP New) (NNP York)) (NN rain)) (VP (VB have) (S (VP (TO to)
      (VP (VB let) (PRT (RP up)) (SBAR (IN as) (S (NP (DT this)) (VP (VBZ is)))))))) (. ?))
    (FRAG (NP (NN Rain)) (. .))"""
    assert [*map(write_tree, penn.make_universal(read_trees(text)))] == [
        "(S (AUX Can) (NP (PROPN New) (PROPN York) (NOUN rain)) (VP (VERB have) (S (VP "
        "(PART to) (VP (VERB let) (ADP up) (SBAR (SCONJ as) (S (NP (PRON this)) "
        "(VP (AUX is)))))))) (PUNCT ?))"
    ]


def test_compounds_are_split_with_no_phrase_of_their_own():
    [tree] = read_trees("(sp (prep a_través_de) (sn (np La_Habana)) (Fpa -Fpa-))")
    assert show(gold.split_compounds(tree)) == "(sp a través de (sn La Habana) -LRB-)"


def test_where_punctuation_hangs_costs_no_labelled_score():
    expected, found = read_trees("(S (NP (N a) (P ,)) (V b)) (S (NP (N a)) (P ,) (V b))")
    assert measure.score_labels([expected], [found]).overall["f"] == 1


def test_held_out_trees_are_scored_by_language_and_for_calibration(tmp_path, capsys):
    sentence = conllu("""They/PRON/2/nsubj stand/VERB/0/root near/ADP/5/case the/DET/5/det
        rail/NOUN/2/obl""").strip()
    names = [f"{lang}_pud-ud-test" for lang in ud.PARALLEL] + ["ja_gsd-ud-dev", "ja_gsd-ud-test"]
    for name in *names, *(f"{x}-ud-test" for x in ud.VARIED):
        ud.write_sentences(tmp_path / f"{name}.conllu", [sentence] * 15)
    folders = dict.fromkeys(["ud", "chinese", "ud_more"], tmp_path)
    measure.measure(
        Variables("languages", model=str(FIXTURES / "v3/labelled"), only="UD", **folders)
    )
    printed = capsys.readouterr().out
    assert "ja, 6 converted trees" in printed and "zh characters, 3 converted trees" in printed
    assert "de, 15 converted trees" in printed and len(ud.CODES) == 36
    assert "calibration error on 30 converted trees: 0." in printed


def test_every_tenth_dev_sentence_is_held_out(tmp_path):
    sentences = [conllu(f"w{i}/NOUN/0/root").strip() for i in range(1, 22)]
    for name in "de_gsd-ud-dev", "en_ewt-ud-dev", "en_ewt-ud-train":
        ud.write_sentences(tmp_path / f"{name}.conllu", sentences[: 3 if "train" in name else None])
    varied = ud.Varied(tmp_path)
    assert varied.held_out("de_gsd", "dev") == [sentences[9], sentences[19]]
    assert sorted(varied.training("de_gsd") + varied.held_out("de_gsd", "dev")) == sorted(sentences)
    assert varied.training("en_ewt") == sentences[:3]


def test_a_phrase_is_carried_over_to_its_translation():
    probabilities = torch.zeros(4, 4)
    probabilities[1, 3] = 1  # "I (eat fish)", and in the translation "fish eat I".
    scores = teachers.project_phrases(torch.eye(3).flip(0), probabilities)
    assert scores[0, 2] > 0 > scores[1, 3]


def test_a_postposition_starts_no_phrase():
    texts = [f"a{i} ga b{i} , c{i} ga d{i}".split() for i in range(20)]
    scores = teachers.score_by_leaning([*map(Sentence, texts)])[0]
    assert scores[1, 3] < scores[0, 2] < scores[0, 3]
