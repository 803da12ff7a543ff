"""The training trees of the labelled English models, from three tiny treebanks."""

import zipfile
from random import Random

import pytest

from project.scripts.english import mix
from project.scripts.english.masc import masc_files, read_masc
from project.scripts.english.reworking import Reworker
from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.brackets import read_trees, write_tree

# Between them, they fill every slot of the patterns.
TREES = """
(S (NP-SBJ (DT The) (NNS cooks)) (VP (MD will) (VP (VB bake) (NP (JJ fresh) (NN bread)))) (. .))
(S (NP-SBJ (NNP Ann) (NNP Lee)) (VP (VBD paid) (NP (DT the) (NN baker))) (. .))
(S (NP-SBJ (PRP They)) (VP (VBP are) (ADJP-PRD (JJ late))))
(S (S (NP-SBJ (NNS Ovens)) (VP (VBP cool))) (CC and) (S (NP-SBJ (NN dough)) (VP (VBD rose))))
(S (NP-SBJ (PRP We)) (VP (VBP have) (VP (VBN sent) (NP (NNP Oslo)) (NP (NN flour)))))
"""
HELD_OUT = "(S (NP-SBJ (NNS Mills)) (VP (VBP grind) (NP (NN rye))) (. .))"
OTHER = "(S (NP-SBJ (NNS {})) (VP (VBP divide) (ADVP-TMP (RB daily))) (. .))"


@pytest.fixture
def corpora(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {f"masc/{i % 2}/{i}.mrg": TREES + HELD_OUT.upper() for i in range(5)} | {
        "masc/0/5.mrg": HELD_OUT,
        "masc/0/6.mrg": OTHER.format("Roads"),
        "masc/0/wsj_0001.mrg": OTHER.format("Stocks"),
        "gum/GUM_news_a.ptb": OTHER.format("Voters"),
        "gum/GUM_news_nasa.ptb": OTHER.format("Stars"),
        "gum/GUM_news_iodine.ptb": OTHER.format("Salts"),
        "craft/1.tree": OTHER.format("Cells"),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return mix.Corpora(tmp_path / "masc", tmp_path / "gum", tmp_path / "craft")


def test_nothing_held_out_is_trained_on(corpora, monkeypatch):
    monkeypatch.setattr(mix, "MADE", dict.fromkeys(mix.MADE, 100))
    trees = corpora.training_trees(0)
    words = {token.lower() for tree in trees for token in tree.tokens}
    assert {"voters", "cells", "baker", "$"} <= words
    assert not words & {"mills", "roads", "stocks", "stars", "salts"}
    assert trees == corpora.training_trees(0) != corpora.training_trees(1)
    assert [write_tree(tree, True) for tree in corpora.held_out("masc", "test")] == [HELD_OUT]


def test_only_masc_teaches_function_tags(corpora):
    trees = corpora.training_trees(0)
    tagged = {tree.tokens[0].lower(): any(x.functions for x in tree.phrases) for tree in trees}
    assert (tagged["ovens"], tagged["voters"], tagged["cells"]) == (True, False, False)


@pytest.mark.parametrize("kind", mix.MADE)
def test_made_trees_are_sound(kind):
    reworker = Reworker([*read_trees(TREES)], Random(0))
    for _ in range(100):
        tree = reworker.make(kind)
        assert mix.is_sound(tree) and tree.labels[0] in {"S", "SINV", "SQ", "SBARQ", "NP"}
        assert not set("{}|#") & set("".join(tree.tokens))


def test_masc_is_repaired(tmp_path):
    text = """( (CODE <TURN>))
    ( (S (NP (PRP It)) (VP (VBZ RSQUOs) (RB n?t) (CODE -LRB-) (NP (CD 1$$2)) (CODE -RRB-)) (SU /))))
    ( (INTJ (UH No)))"""
    (tmp_path / "a.mrg").write_text(text)
    trees = read_masc(masc_files(tmp_path, "train"))
    assert [" ".join(tree.tokens) for tree in trees] == ["It 's n't ( 1/2 )", "No"]
    with pytest.raises(ParserkerError, match="--vars.masc"):
        masc_files(tmp_path / "missing", "train")


def test_masc_comes_out_of_its_archives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with zipfile.ZipFile("part.zip", "w") as archive:
        archive.writestr("masc-7a7/1/original-annotations/Penn_Treebank/a.mrg", HELD_OUT)
        archive.writestr("masc-7a7/1/original-annotations/Penn_Treebank/wsj_0006.mrg", HELD_OUT)
        archive.writestr("masc-7a7/elsewhere/b.mrg", HELD_OUT)
    assert [file.name for file in masc_files(tmp_path, "train")] == ["a.mrg"]
