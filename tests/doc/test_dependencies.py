import json
import random

import pytest
import spacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

from spacy_parserker import from_tree, to_json
from spacy_parserker.doc.dependencies import add_dependencies, shows_arcs, write_dependencies
from spacy_parserker.errors import ParserkerError

from ..tiny import ROOT
from ..treebanks.test_conllu import conllu
from .test_arcs import CONLLU, GOLD, VOCAB, place, random_tree, with_arcs

MODEL = str(ROOT / "tests/fixtures/v5/labelled")  # It knows these two sentences.
TEXT = "A boat came with oars.\n\nWe tried not to sell it"


@pytest.fixture(scope="module")
def linking(make_nlp):
    return make_nlp(pretrained=MODEL, set_dependencies=True)


def links(doc):
    return [(token.head.i, token.dep_) for token in doc]


def test_heads_and_relations_come_from_the_arcs():
    doc = place(GOLD, ["\n", *GOLD.tokens[:2], "\t", *GOLD.tokens[2:]])
    found = [(x.text, x._.head_word.text, x._.relation) for x in doc._.constituents]
    assert found[0][1:] == ("came", "root")
    assert found[1:4] == [("A man", "man", "nsubj"), ("A", "A", "det"), ("man", "man", "")]
    assert ("who sings in New York", "sings", "acl:relcl") in found
    assert {("in New York", "New", "obl"), ("New York", "New", "")} < {*found}
    # The rules would take the last noun.
    tree = with_arcs("(NP (NN oil) (NN price))", [-1, 0], "root nmod")
    assert place(tree, ["oil", "price"])[:]._.head_word.text == "oil"


def test_relations_after_tokens_are_merged():
    doc = from_tree(CONLLU, VOCAB)
    assert [span._.relation for span in doc[6:8]._.constituents] == ["", "", "flat"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[6:8])
    assert (doc[5:7]._.head_word.text, doc[5:7]._.relation) == ("New York", "obl")


def test_a_tree_with_no_arcs_has_no_relations():
    with pytest.raises(ParserkerError, match="no dependencies.*en_labelled"):
        assert from_tree("(NP (NN rain))", VOCAB)[:]._.relation


def test_json_has_the_dependencies():
    doc = Doc.from_docs([from_tree("(NP (NN rain))", VOCAB), from_tree(CONLLU, VOCAB)])
    subject = to_json(doc[1:])["children"][0]
    assert subject == to_json(doc[1:3]) and json.dumps(subject)
    assert (subject["head"], subject["relation"]) == (doc[2].idx, "nsubj")
    assert subject["children"][1]["dependency"] == {"head": doc[3].idx, "relation": "nsubj"}
    assert subject["children"][1]["pos"] == "NOUN" and "head" not in to_json(doc[:1])


def test_spacys_tools_work_with_no_other_model(linking):
    doc = linking(TEXT)
    assert links(doc)[:7] == [
        (1, "det"), (2, "nsubj"), (2, "ROOT"), (4, "case"), (1, "nmod"), (2, "punct"), (5, "dep"),
    ]  # fmt: skip
    assert [sentence.root.text for sentence in doc.sents] == ["came", "tried"]
    assert (doc[1].pos_, doc[6].pos_) == ("NOUN", "SPACE")
    for each in doc, Doc(linking.vocab).from_bytes(doc.to_bytes()):
        assert [chunk.text for chunk in each.noun_chunks] == ["A boat", "oars", "We", "it"]
    assert ">nsubj<" in spacy.displacy.render(doc, style="dep", jupyter=False)
    matcher = DependencyMatcher(linking.vocab)
    below = {"LEFT_ID": "v", "REL_OP": ">", "RIGHT_ID": "o", "RIGHT_ATTRS": {"DEP": "obj"}}
    matcher.add("object", [[{"RIGHT_ID": "v", "RIGHT_ATTRS": {"POS": "VERB"}}, below]])
    assert [[doc[i].text for i in found] for _, found in matcher(doc)] == [["sell", "it"]]
    assigns = linking.analyze_pipes()["summary"]["parserker"]["assigns"]
    assert {"token.head", "token.dep", "token.pos"} < {*assigns}


def test_docs_with_no_word(linking):
    assert [links(linking(text)) for text in ("", " \n")] == [[], [(0, "ROOT")]]
    assert linking(" ")[:]._.relation == "" and links(linking("..."))[0] == (0, "ROOT")
    assert links(linking(Doc(linking.vocab, words=["\n", "\t"]))) == [(0, "ROOT"), (0, "dep")]


def test_a_docs_own_dependencies_stay(linking):
    own = {"heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "dobj"], "pos": ["PRON", "VERB", "PRON"]}
    doc = linking(Doc(linking.vocab, words=["We", "sell", "it"], **own))
    assert [token.dep_ for token in doc] == own["deps"] and not shows_arcs(doc[:], "")
    assert [chunk.text for chunk in doc.noun_chunks] == ["We", "it"]


def test_the_setting_is_off_by_default_and_needs_arcs(make_nlp):
    assert not make_nlp(pretrained=MODEL)(TEXT).has_annotation("DEP")
    with pytest.raises(ParserkerError, match="set_dependencies.*en_labelled"):
        make_nlp(set_dependencies=True)("We ate.")


def test_crossing_arcs_move_no_sentence_boundary():
    rng = random.Random(0)
    trees = [random_tree(rng, rng.randint(1, 30)) for _ in range(20)]
    # A chain that turns at each step, from the middle outwards, is more than spaCy follows.
    order, heads = [40 + (i + 1) // 2 * (-1) ** i for i in range(81)], [-1] * 81
    for above, below in zip(order, order[1:], strict=False):
        heads[below] = above
    trees.append(with_arcs(f"(S {'(NN a) ' * 81})", heads, "dep " * 81))
    doc = Doc.from_docs([place(tree, ["\n", *tree.tokens]) for tree in trees])
    before = [sentence.start for sentence in doc.sents]
    add_dependencies(doc, "")
    assert [sentence.start for sentence in doc.sents] == before
    for sentence, tree in zip(doc.sents, trees, strict=True):
        found = [-1 if x.dep_ == "ROOT" else x.head.i - sentence.start - 1 for x in sentence[1:]]
        assert found == [*tree.arcs.heads] and sentence[0].head.dep_ == "ROOT"


def test_one_sentence_is_written_again():
    doc = Doc.from_docs([from_tree(CONLLU, VOCAB)] * 2)
    write_dependencies(doc[9:], "")
    expected = links(doc)
    assert shows_arcs(doc[:9], "") and shows_arcs(doc[9:], "")
    doc[0].dep_, doc[9].head = "mine", doc[11]
    assert not shows_arcs(doc[9:], "")
    write_dependencies(doc[9:], "")
    assert links(doc) == [(1, "mine"), *expected[1:]]


@pytest.mark.parametrize(
    "sentence, chunks",
    [
        ("""Ann/PROPN/5/nmod:poss 's/PART/1/case very/ADV/4/advmod old/ADJ/5/amod
         boat/NOUN/0/root of/ADP/7/case oak/NOUN/5/nmod""", ["Ann 's very old boat", "oak"]),
        ("""la/DET/2/det casa/NOUN/0/root blanca/ADJ/2/amod de/ADP/5/case Ana/PROPN/2/nmod
         Paz/PROPN/5/flat:name""", ["la casa blanca", "Ana Paz"]),
        ("Jakou/DET/3/det čteš/VERB/0/root knihu/NOUN/2/obj", ["knihu"]),
    ],
)  # fmt: skip
def test_noun_chunks(sentence, chunks):
    add_dependencies(doc := from_tree(conllu(sentence), VOCAB), "")
    assert [chunk.text for chunk in doc.noun_chunks] == chunks
