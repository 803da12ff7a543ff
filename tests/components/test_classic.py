import pickle

import pytest
import spacy
from spacy.training import Example

import spacy_parserker
from spacy_parserker.errors import ParserkerError, ParserkerWarning

from ..invariants import check, nodes, texts
from ..tiny import SAMPLE

TEXTS = ["The in-laws (all of them) left early.\n\n***\n\nYes", "", "We ate the old bread."]
PARSERS = {
    "branching": {"direction": "random"},
    "ccm": {"classes": 4, "iterations": 3},
    "prpn": {"embedding": 8, "hidden": 8, "epochs": 1},
}


def make(kind, train=True, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(f"parserker_{kind}", config=PARSERS[kind] | config)
    doc = nlp.make_doc(SAMPLE.read_text())
    if train:
        nlp.initialize(lambda: [Example(doc, doc)])
    return nlp


@pytest.mark.parametrize("kind", PARSERS)
def test_each_keeps_the_contract(kind, tmp_path):
    nlp = make(kind)
    docs = list(nlp.pipe(TEXTS))
    for doc in docs:
        check(doc, has_codes=False)
    assert "in-laws" in texts(docs[0])
    nlp.to_disk(tmp_path)
    restored = make(kind, train=False).from_bytes(nlp.to_bytes())
    restored.initialize()
    for other in spacy.load(tmp_path), restored, pickle.loads(pickle.dumps(nlp)), make(kind):
        assert [nodes(other(text)) for text in reversed(TEXTS)] == [*map(nodes, reversed(docs))]


@pytest.mark.parametrize("kind", PARSERS)
def test_long_sentences_and_users_brackets(kind):
    nlp = make(kind, max_length=20, brackets="ents")
    doc = nlp.make_doc("word " * 50)
    doc.ents = [spacy.tokens.Span(doc, 17, 22, "X")]
    with pytest.warns(ParserkerWarning, match="in parts"):
        check(nlp(doc), has_codes=False)
    assert len(doc.ents[0]._.children) == 2


@pytest.mark.parametrize(
    "direction, expected, distances",
    [
        ("right", ["b c d", "c d"], [1, 2 / 3, 1 / 3, 0, 1]),
        ("left", ["a b c", "a b"], [1, 0, 1 / 3, 2 / 3, 1]),
        ("balanced", ["a b", "c d"], [1, 0, 1 / 2, 0, 1]),
    ],
)
def test_shapes(direction, expected, distances):
    doc = make("branching", direction=direction)("a b c d!")
    assert [text for text in texts(doc)[1:] if " " in text] == expected
    assert spacy_parserker.distances(doc[:]) == pytest.approx(distances)


def test_the_seed_decides_random_trees():
    assert nodes(make("branching", seed=1)("a " * 20)) != nodes(make("branching")("a " * 20))


def test_ccm_over_tags():
    nlp = make("ccm", train=False, classes="tags")
    tagged = spacy.tokens.Doc(nlp.vocab, words=[*"abc"], tags=["DT", "NN", "VB"])
    nlp.initialize(lambda: [Example(tagged, tagged)])
    assert len(nlp(tagged)._.constituents) == 5
    with pytest.raises(ParserkerError, match="tagger"):
        nlp("No tags here")


@pytest.mark.parametrize("kind", ["ccm", "prpn"])
def test_an_untrained_one_says_how_to_train(kind):
    nlp = make(kind, train=False)
    nlp.initialize()
    with pytest.raises(ParserkerError, match=f"train-{kind}"):
        nlp("We ate.")


@pytest.mark.parametrize(
    "kind, setting", [("branching", "direction"), ("ccm", "classes"), ("prpn", "decoder")]
)
def test_bad_settings(kind, setting):
    with pytest.raises(ParserkerError, match=setting):
        make(kind, **{setting: "up"})
