"""Learning arcs and roles from CoNLL-U, on tiny models."""

import re

import pytest
import torch

import spacy_parserker
from project.scripts import rebuild
from project.scripts.english import imitating
from project.scripts.languages import joint, ud
from project.scripts.variables import Variables
from spacy_parserker.model.arborescence import find_strays
from spacy_parserker.model.heads import arcs
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.brackets import read_trees as read_brackets
from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.treebanks.conllu import read_trees

from ..tiny import ROOT
from ..treebanks.test_conllu import conllu

STORED = ROOT / "tests/fixtures/v5/labelled"  # It has learnt ``TREEBANK`` by heart.


def enhance(sentence, **understood):
    """Copy the basic arcs to the enhanced column, and give some words more."""
    rows = [line.split("\t") for line in conllu(sentence).splitlines()]
    for row in rows:
        row[8] = f"{row[6]}:{row[7]}{understood.get(row[1], '')}"
    return "".join("\t".join(row) + "\n" for row in rows)


TREEBANK = "\n".join([
    # "with oars" belongs to "boat", across the verb.
    enhance("""A/DET/2/det boat/NOUN/3/nsubj came/VERB/0/root with/ADP/5/case oars/NOUN/2/nmod
        ./PUNCT/3/punct"""),
    enhance("""We/PRON/2/nsubj tried/VERB/0/root not/PART/5/advmod/Polarity=Neg to/PART/5/mark
        sell/VERB/2/xcomp it/PRON/5/obj""", We="|5:nsubj:xsubj"),
])  # fmt: skip
GOLD = [*read_trees(TREEBANK, "a")]


def check_learnt(model):
    for gold, found in zip(GOLD, model.parse([x.tokens for x in GOLD]), strict=True):
        assert found.arcs[:3] == gold.arcs[:3] and found.arcs.roles == gold.arcs.roles
        assert write_tree(found, functions=True) == write_tree(gold, functions=True)
    assert found.arcs.traits[2] == "Polarity=Neg"


def train(tmp_path, name, text, **options):
    (tmp_path / name).write_text(text)
    folder = spacy_parserker.train(tmp_path / name, tmp_path / f"{name}.out", **options)
    return ParserModel.load(folder)


def test_arcs_are_learnt_and_scored(tmp_path, tiny_model, capsys):
    dev = enhance("It/PRON/2/nsubj came/VERB/0/root")
    (tmp_path / "dev.conllu").write_text(dev)
    model = train(tmp_path, "a.conllu", TREEBANK, source=tiny_model, steps=80)
    check_learnt(model)
    assert model.parse([["It"]])[0].arcs.unstated == GOLD[0].arcs.unstated
    options = {"source": tmp_path / "a.conllu.out", "dev": tmp_path / "dev.conllu", "steps": 1}
    train(tmp_path, "b.conllu", TREEBANK, **options)
    assert re.search(r"LAS: [\d.]+ before, and [\d.]+ after", capsys.readouterr().out)


def test_stored_weights_open_with_all_their_heads():
    check_learnt(ParserModel.load(STORED))


def test_a_new_relation_joins_those_that_are_known(tmp_path):
    text = TREEBANK.replace("nmod", "nmod:with")
    model = train(tmp_path, "a.conllu", text, source=STORED, steps=1)
    assert model.network.heads["arcs"].relations[-1] == "nmod:with"
    [found] = model.parse([GOLD[1].tokens])
    assert found.arcs[:3] == GOLD[1].arcs[:3] and found.arcs.roles == GOLD[1].arcs.roles


def test_trees_with_no_arcs_leave_the_arcs_alone(tmp_path):
    model = train(
        tmp_path, "a.mrg", "(CL (GN (art A) (nom boat)) (v came))", source=STORED, steps=9
    )
    tokens = [x.tokens for x in GOLD]
    assert [x.arcs.heads for x in model.parse(tokens)] == [x.arcs.heads for x in GOLD]


def test_any_sentence_gets_one_tree_in_any_batch(monkeypatch):
    monkeypatch.setattr(arcs, "LONGEST", 20)
    monkeypatch.setattr(arcs, "PART", 7)
    model, words = ParserModel.load(STORED), [x for tree in GOLD for x in tree.tokens]
    generator = torch.Generator().manual_seed(0)
    sentences = [[], ["."], ["...", "!"]]
    for size in [*range(1, 20), 21, 45]:
        sentences.append([words[i] for i in torch.randint(12, (size,), generator=generator)])
    for tokens, tree in zip(sentences, model.parse(sentences), strict=True):
        if tokens:
            heads = torch.tensor(tree.arcs.heads).numpy()
            assert not find_strays(heads).any()
            assert tree.arcs.relations.count("root") == (heads < 0).sum() == 1
            assert tree.arcs.relations[heads.argmin()] == "root"
            assert model.parse([tokens])[0].arcs == tree.arcs


class TinyCorpora:
    def __init__(self, *folders):
        self.trees = [*read_brackets("\n".join(write_tree(x, functions=True) for x in GOLD))]

    def training_trees(self, seed):
        return self.trees * 3

    def dev_trees(self):
        return self.trees * 150


@pytest.mark.parametrize("name", ["en_labelled", "en_labelled_small", "xx_labelled"])
def test_the_second_stage_of_a_rebuild(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for each in name, "en_labelled":
        for folder in tmp_path / "start", rebuild.WEIGHTS:
            ParserModel.load(STORED).export(folder / each)
    for split in "dev", "train":
        ud.write_sentences(
            tmp_path / f"en_ewt-ud-{split}.conllu", TREEBANK.strip().split("\n\n") * 12
        )
    (tmp_path / "state_union").mkdir()
    (tmp_path / "state_union/1990.txt").write_text("We tried not to sell a boat with oars. " * 3)
    monkeypatch.setattr(rebuild, "Corpora", TinyCorpora)
    monkeypatch.setattr(joint, "VARIED", ["en_ewt"] * 6)
    monkeypatch.setattr(joint, "LANGUAGES", [])
    monkeypatch.setattr(ud.Treebanks, "simplified", lambda _: [TREEBANK.split("\n\n")[0]])
    monkeypatch.setattr(joint, "FROZEN_LAYERS", 0)
    monkeypatch.setattr(imitating, "FROZEN_LAYERS", 0)
    folders = {"ud_more": tmp_path, "speeches": tmp_path, "start": str(tmp_path / "start")}
    rebuild.rebuild(Variables("rebuild", name=name, steps=2, **folders))
    model, start = ParserModel.load(rebuild.WEIGHTS / name), ParserModel.load(STORED)
    assert model.network.book.calibration and model.fingerprint != start.fingerprint
    assert (model.encoder_id == start.encoder_id) == (name == "en_labelled")
    assert model.parse([GOLD[0].tokens])[0].arcs.roles is not None
