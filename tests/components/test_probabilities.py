import json

import pytest
import spacy

from spacy_parserker.components.pipelines import parse_trees
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.evaluation.calibration import score_probabilities
from spacy_parserker.learning.calibrating import calibrate_model
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.brackets import read_trees, write_tree

from ..tiny import SAMPLE


def test_all_the_binary_trees_add_up_to_one(nlp):
    doc = nlp("We left. The old boat sank today.")
    sentence = list(doc.sents)[1]
    trees, chances = zip(*nlp.get_pipe("parserker").best_trees(sentence, 100), strict=True)
    assert len(set(trees)) == 14 and trees[0] == sentence._.parse_string
    assert sum(chances) == pytest.approx(1) and list(chances) == sorted(chances, reverse=True)


def test_forced_spans_hold_in_every_tree(make_nlp):
    nlp = make_nlp(brackets="mine")
    doc = nlp.make_doc("The well-built boat sank today")
    doc.spans["mine"] = [doc[5:7]]
    found = nlp.get_pipe("parserker").best_trees(doc, 100)
    assert len(found) == 5 and sum(tree.probability for tree in found) == pytest.approx(1)
    assert not doc.user_data


def test_odd_input(nlp):
    parser = nlp.get_pipe("parserker")
    assert [len(parser.best_trees(nlp(text), 3)) for text in ("Yes.", "...")] == [1, 1]
    with pytest.warns(ParserkerWarning, match="over 200 words"):
        assert [tree.probability for tree in parser.best_trees(nlp("the " * 201), 3)] == [None]
    for text in "We left.", nlp(""), nlp("We left. It sank."):
        with pytest.raises(ParserkerError, match="one sentence"):
            parser.best_trees(text, 2)
    with pytest.raises(ParserkerError, match="from 1 to 1000"):
        parser.best_trees(nlp("We left."), 0)


def test_labelled_trees_are_distinct_as_they_are_shown(make_nlp):
    nlp = make_nlp(pretrained="en_labelled")
    doc = nlp("The big old grey stone church tower fell on a man with a dog.")
    trees, chances = zip(*nlp.get_pipe("parserker").best_trees(doc[:], 20), strict=True)
    assert len(set(trees)) == 20 and trees[0] == doc[:]._.parse_string
    assert sum(chances) <= 1 and list(chances) == sorted(chances, reverse=True)


def test_the_command(cli):
    blocks = cli("parse", "--lines", "--best", 2, stdin="The old boat sank\n\nYes\n").split("\n")
    assert [line.count("\t") for line in blocks] == [1, 1, 0, 0, 1, 0, 0]
    row = json.loads(cli("parse", "-t", "The old boat sank", "--best", 9, "-f", "jsonl"))
    assert len(row["best"]) == 5 and row["best"][0]["tree"] == row["tree"]
    with pytest.raises(SystemExit, match="leave --best out"):
        cli("parse", "-t", "a", "--best", 2, "-f", "forest")


def test_the_calibration_error():
    gold = list(read_trees("(S (A (N a) (N b)) (B (N c) (N d) (N e)))"))
    chances = {(0, 5): 0.1, (0, 1): 0.1, (0, 2): 0.95, (2, 4): 0.99, (2, 5): 0.6, (3, 5): 0.2}
    expected = {"calibration_error": (0.94 + 0.4 + 0.2) / 4, "wrong_but_sure": 0.5}
    assert score_probabilities(gold, [chances]) == pytest.approx(expected)


def test_calibrating_fits_the_trees_given_and_changes_no_tree(make_nlp, tmp_path):
    """Against ``en_small``'s binary trees, many of a labelled model's phrases are wrong."""
    folder, model = tmp_path / "model", ParserModel.load("en_labelled", "fastest")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    sentences = [[t.text for t in s if not t.is_space] for s in nlp(SAMPLE.read_text()).sents]
    gold = ParserModel.load("en_small").parse([*filter(None, sentences)])
    with pytest.raises(ParserkerError, match="more trees"):
        calibrate_model(model, gold[:2])
    calibrate_model(model, gold)
    model.export(folder)
    before, after = (
        parse_trees(make_nlp(pretrained=str(x)), "", gold) for x in ("en_labelled", folder)
    )
    old, new = ([(write_tree(x.tree), x.signatures) for x in xs] for xs in (before, after))
    assert old == new
    old, new = (score_probabilities(gold, [x.probabilities for x in xs]) for xs in (before, after))
    assert new["calibration_error"] < old["calibration_error"] / 2
