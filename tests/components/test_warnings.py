"""What would be lost in silence gets a warning, and what is sound gets none."""

import warnings

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_parserker import draw, find_phrases, from_tree
from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.model.catalogue import SHIPPED, ShippedModel
from spacy_parserker.model.scripts import find_foreign_script

from ..tiny import ROOT
from .test_labelled import train

pytestmark = pytest.mark.filterwarnings("error::spacy_parserker.errors.ParserkerWarning")


@pytest.mark.parametrize("is_sourced", [False, True])
def test_two_parsers_with_one_prefix(make_nlp, is_sourced):
    nlp, source = make_nlp(), spacy.blank("en")
    source.add_pipe("parserker_branching")
    nlp.add_pipe("parserker_branching", name="apart", config={"prefix": "apart_"})
    nlp.add_pipe("parserker_branching", source=source if is_sourced else None)
    with nlp.select_pipes(disable="parserker_branching"):
        nlp("We ate.")
    with pytest.warns(ParserkerWarning, match="'parserker' and 'parserker_branching'") as caught:
        docs = nlp("We ate."), nlp("We left.")
    assert len(caught) == 1 and docs[0]._.constituents


@pytest.mark.parametrize("function", [find_phrases, draw])
def test_a_doc_that_is_partly_parsed(nlp, function):
    function(Doc.from_docs([nlp("We ate."), nlp("We left.")]))
    with pytest.warns(ParserkerWarning, match="Part of this Doc has no tree"):
        assert function(Doc.from_docs([nlp("We ate."), nlp.make_doc("We left.")]))


def test_a_category_that_the_model_lacks(make_nlp, tiny_encoder):
    trees = "(S (NP (PRP We)) (VP (VBD ate) (PP (IN at) (NN home)) (ZP (RB too))))"
    doc = train(make_nlp, tiny_encoder, steps=1, trees=[trees])[0]("Yes")
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(Vocab())
    [old] = DocBin().from_disk(ROOT / "tests/fixtures/v3/categories.spacy").get_docs(Vocab())
    for text in doc, doc[:], stored, old, Doc.from_docs([doc, doc])[1:].as_doc(copy_user_data=True):
        find_phrases(text, ["S", "NP", "VP", "PP", "ZP"])
        for name, fix in {"np": "Write 'NP'", "NOUN": "part of speech", "QP": "has NP, PP"}.items():
            with pytest.warns(ParserkerWarning, match=f"no category '{name}'.*{fix}"):
                assert find_phrases(text, name) == []


def test_a_stored_doc_knows_its_models_function_tags():
    [doc] = DocBin().from_disk(ROOT / "tests/fixtures/v5/functions.spacy").get_docs(Vocab())
    assert find_phrases(doc, function="OBJ") == []
    with pytest.warns(ParserkerWarning, match="TMP"):
        find_phrases(doc, function="TMP")


def test_a_treebank_may_have_any_category():
    penn = from_tree("(S (NP (NNS Dogs)) (VP (VBP bark)))", Vocab())
    other = from_tree("(fcl (np (n cães)) (v-fin ladram))", Vocab())
    assert find_phrases(penn, ["PP", "EDITED"]) == find_phrases(other, ["pp", "icl"]) == []
    for doc, name in (penn, "np"), (penn, "pp"), (penn, "NNS"), (penn, "NOUN"), (other, "NP"):
        with pytest.warns(ParserkerWarning, match=f"no category '{name}'"):
            find_phrases(doc, name)


@pytest.mark.parametrize(
    "text, scripts, foreign",
    [
        ("Zoë’s café, ｆｕｌｌ 𝐛𝐨𝐥𝐝, 123 🙂", ["LATIN"], None),
        ("α + β", ["LATIN"], None),
        ("The word Москва means Moscow.", ["LATIN"], None),
        ("Мы продали iPhone вчера.", ["LATIN"], "CYRILLIC"),
        ("你好", ["LATIN"], "CJK"),
        ("我们用JavaScript写的。", ["CJK"], None),
        ("We sold the flour.", ["CJK"], "LATIN"),
        ("Мы продали муку.", [], None),
    ],
)
def test_which_script_is_foreign(text, scripts, foreign):
    assert find_foreign_script(text, scripts) == foreign


def test_text_in_another_script(make_nlp, tiny_model, monkeypatch):
    nlp = make_nlp()
    nlp("Мы продали муку.")
    monkeypatch.setitem(SHIPPED, tiny_model, ShippedModel("en", "unlabelled", ["LATIN"]))
    nlp("We sold the flour.")
    with warnings.catch_warnings(record=True, action="always") as caught:
        docs = list(nlp.pipe(["We ate.", "Мы продали муку.", "Мы ушли домой."]))
    [message] = [str(each.message) for each in caught if each.category is ParserkerWarning]
    assert "CYRILLIC" in message and docs[1]._.constituents
