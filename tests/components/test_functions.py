"""Function tags, from a treebank to the phrases that a tiny model finds."""

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_parserker as parserker
from spacy_parserker.doc.references import lay_over, list_gold_spans, reference_doc
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.brackets import read_trees, write_tree

from .test_labelled import TREES as PLAIN
from .test_labelled import found, train

TREES = [
    "(S (NP-SBJ (NNP Ann)) (VP (VBD was) (PP-LOC-PRD (IN at) (NP (NN sea))) (NP-TMP (NN today))))",
    "(S (NP-SBJ (NNP Tom)) (VP (VBD called) (S-CLR (NP-PRD (NNS names))) (PRN (-LRB- -LRB-) "
    "(NP-TMP (NN once)) (-RRB- -RRB-))))",
]


@pytest.fixture(scope="module")
def trained(make_nlp, tiny_encoder):
    """The first tree comes twice more with no function tags, which must not count against them."""
    untagged = write_tree(next(read_trees(TREES[0])))
    return train(make_nlp, tiny_encoder, trees=[*TREES, untagged, untagged])[0]


def test_the_tags_come_back_on_their_own_categories(trained, tmp_path):
    trained.get_pipe("parserker").load_model().export(tmp_path, half=True)
    parses = ParserModel.load(tmp_path).parse([x.tokens for x in read_trees("\n".join(TREES))])
    assert [write_tree(parse, functions=True) for parse in parses] == TREES


@pytest.mark.parametrize(
    "category, function, expected",
    [
        (None, "SBJ", ["Ann"]),
        (None, ["LOC", "TMP"], ["at sea", "today"]),
        ("NP", ["LOC", "TMP"], ["today"]),
        (["NP-SBJ", "PP-PRD"], None, ["Ann", "at sea"]),
        (None, [], []),
    ],
)
def test_finding_phrases_by_function(trained, category, function, expected):
    doc = trained("Ann was at sea today")
    assert found(parserker.find_phrases(doc, category, function=function)) == expected
    assert doc[2:4]._.functions == ("LOC", "PRD") and doc[2:4]._.labels == ("PP",)


def test_an_unlabelled_model_has_no_functions_to_find(nlp):
    with pytest.raises(ParserkerError, match="en_labelled"):
        parserker.find_phrases(nlp("Ann was at sea"), function="SBJ")


@pytest.mark.parametrize("trees, weight", [(PLAIN, 0.5), (TREES, 0.0)])
def test_no_head_is_made_if_none_is_needed(make_nlp, tiny_encoder, trees, weight):
    nlp, _ = train(make_nlp, tiny_encoder, steps=0, trees=trees, functions=weight)
    assert "functions" not in nlp.get_pipe("parserker").load_model().network.heads


def test_a_stored_reference_keeps_its_tags():
    reference = reference_doc(spacy.vocab.Vocab(), next(read_trees(TREES[0])))
    [doc] = DocBin().from_bytes(DocBin(docs=[reference]).to_bytes()).get_docs(spacy.vocab.Vocab())
    assert write_tree(lay_over(doc, list_gold_spans(doc)), functions=True) == TREES[0]
