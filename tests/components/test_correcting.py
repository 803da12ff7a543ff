"""``correct`` and ``set_tree`` on Docs."""
# ruff: noqa: F811

from pathlib import Path

import nltk
import pytest
from spacy.tokens import Doc, DocBin, Span

from spacy_parserker import from_tree, set_tree
from spacy_parserker.doc.dependencies import shows_arcs
from spacy_parserker.doc.getters import read_tree
from spacy_parserker.errors import ParserkerError

from ..invariants import check
from ..random_model import random_model  # noqa: F401

TEXT = "We left.  I saw the man\nwith the telescope. It rained."
TREE = (
    "(S (NP-SBJ (NN I)) (VP (VB saw) (NP (NN the) (NN man)) (PP (IN with) (NP (NN the) "
    "(NN telescope)))) (. .))"
)
STORED = Path(__file__).parents[1] / "fixtures/v5/corrected.spacy"


@pytest.fixture
def parse(make_nlp, random_model):
    def run(**settings):
        nlp = make_nlp(**{"pretrained": random_model} | settings)
        doc = nlp(TEXT)
        return nlp, doc, [*doc.sents][1], nlp.get_pipe("parserker").correct

    return run


def bounds(text):
    return {(x.start, x.end) for x in text._.constituents}


def strings(doc):
    return [sentence._.parse_string for sentence in doc.sents]


def test_corrections_add_up_and_leave_other_sentences_alone(parse):
    _, doc, sentence, correct = parse(spans_key="all")
    before = strings(doc)
    correct(sentence, add=[Span(doc, 6, 12, "NP-SBJ")])
    gone = next(x for x in sentence._.constituents[1:] if len(x) > 1 and x.start != 6)
    correct(sentence, add=[Span(doc, 5, 6, "VP")], remove=[gone])
    assert (doc[6:12]._.labels[0], doc[6:12]._.functions[0]) == ("NP", "SBJ")
    assert doc[6:12]._.probability == 1 and doc[5]._.labels == ("VP",)
    assert (gone.start, gone.end) not in bounds(doc) and strings(doc)[::2] == before[::2]
    assert [*doc.spans["all"]] == doc._.constituents
    correct(sentence, add=[doc[5:8]])
    assert doc[5:8]._.labels and (6, 12) not in bounds(doc)
    check(doc, binary=False)


def test_corrections_outlast_storage_and_retokenising_but_not_parsing(parse):
    nlp, doc, sentence, correct = parse()
    before = strings(doc)
    correct(sentence, add=[Span(doc, 7, 11, "WHNP")])
    [doc] = (
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    )
    joined = Doc.from_docs([nlp("Yes."), doc])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[6:8])
    correct(joined[6].sent)
    assert joined[8:12]._.labels[0] == "WHNP"
    correct(nlp(doc)[6].sent)
    assert strings(doc) == before


def test_stored_corrections_open(parse):
    nlp, _, _, correct = parse()
    [doc] = DocBin().from_disk(STORED).get_docs(nlp.vocab)
    correct(doc[6].sent)
    assert doc[6:12]._.labels[0] == "WHNP" and doc[6:12]._.functions == ("TMP",)
    assert (9, 12) not in bounds(doc) and (10, 12) in bounds(doc)


def test_entities_stay_and_their_types_are_no_categories(parse):
    nlp, doc, sentence, correct = parse(brackets="ents")
    doc.ents = [Span(doc, 6, 8, "PERSON"), Span(doc, 10, 12, "PRODUCT")]
    correct(sentence, add=[doc.ents[0]])
    assert doc[6:8]._.labels[0] in nlp.get_pipe("parserker").labels and (10, 12) in bounds(doc)
    correct(sentence, add=[doc[9:11]])
    assert {(6, 8), (9, 11)} <= bounds(doc)


def test_the_tokens_tags_and_heads_follow(parse):
    _, doc, sentence, correct = parse(set_tags=True, set_dependencies=True)
    others = [(x.head.i, x.dep_, x.tag_) for x in doc if x not in sentence]
    set_tree(sentence, TREE)
    assert read_tree(sentence, "").arcs is None
    assert (doc[5].tag_, doc[5].dep_, doc[11].head.i, doc[11].dep_) == ("VB", "ROOT", 5, "dep")
    correct(sentence)
    assert shows_arcs(sentence, "") and doc[5].pos_ in ("VERB", "AUX") and doc[4].dep_ != "dep"
    assert sentence._.parse_string == TREE.replace("-SBJ", "") and len([*doc.sents]) == 3
    assert others == [(x.head.i, x.dep_, x.tag_) for x in doc if x not in sentence]


def test_another_components_tags_and_heads_stay(parse):
    nlp, _, _, correct = parse(set_tags=True, set_dependencies=True)
    given = {"heads": [1, 1, 1], "deps": ["a", "ROOT", "b"], "tags": ["A", "B", "C"]}
    doc = nlp(Doc(nlp.vocab, ["Boats", "sank", "here"], **given))
    correct(doc, add=[doc[:2]])
    set_tree(doc, "(S (N Boats) (VP (V sank) (R here)))")
    assert [(x.dep_, x.tag_) for x in doc] == [("a", "A"), ("ROOT", "B"), ("b", "C")]


def test_a_given_tree_changes_only_where_it_is_corrected(parse):
    nlp, _, _, correct = parse()
    doc = from_tree("(CL (GN (D a) (N boat)) (V came) (P by) (N sea))", nlp.vocab)
    correct(doc, add=[Span(doc, 3, 5, "GN")])
    assert doc[:]._.parse_string == "(CL (GN (D a) (N boat)) (V came) (GN (P by) (N sea)))"


def test_an_unlabelled_tree_stays_binary(parse, tiny_model):
    _, doc, sentence, correct = parse(pretrained=tiny_model)
    first, *_, last = (x for x in sentence._.constituents[1:] if len(x) > 1)
    correct(sentence, add=[last], remove=[first])
    assert (first.start, first.end) not in bounds(doc) and last._.probability == 1
    check(doc)
    with pytest.raises(ParserkerError, match="no categories such as NP"):
        correct(sentence, add=[Span(doc, 6, 8, "NP")])


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda d: {"add": [d[5:8], d[6:10]]}, "cross"),
        (lambda d: {"add": [d[0:2]]}, "not in the sentence"),
        (lambda d: {"remove": [d.copy()[5:8]]}, "same Doc"),
        (lambda d: {"add": d[5:8]}, "list of Spans"),
        (lambda d: {"add": [(5, 8)]}, "list of Spans"),
        (lambda d: {"add": [d[12:13]]}, "no word"),
        (lambda d: {"add": [d[5:8]], "remove": [d[5:8]]}, "both add and remove"),
        (lambda d: {"remove": [d[5].sent]}, "top phrase"),
        (lambda d: {"add": [Span(d, 6, 8, "np")]}, "Write 'NP'"),
        (lambda d: {"add": [Span(d, 6, 8, "PERSON")]}, "no category 'PERSON'. Use one of NP,"),
        (lambda d: {"add": [Span(d, 6, 8, "NP-SUBJ")]}, "Write 'SBJ'"),
        (lambda d: {"sentence": d[5:8]}, "not one whole sentence"),
        (lambda d: {"sentence": d}, "one sentence"),
    ],
)
def test_a_bad_correction_changes_nothing(parse, make, message):
    _, doc, sentence, correct = parse()
    before = dict(doc.user_data)
    with pytest.raises(ParserkerError, match=message):
        correct(**{"sentence": sentence} | make(doc))
    assert doc.user_data == before


@pytest.mark.parametrize("make", [str, nltk.Tree.fromstring])
def test_a_tree_goes_on_a_doc_that_was_never_parsed(nlp, make):
    doc = nlp.make_doc('Go. He said "no" (twice).')
    text = (
        "(S (N He) (VP (V said) (`` ``) (U no) ('' '') (PRN (L -LRB-) (R twice) (R -RRB-))) (. .))"
    )
    set_tree(doc[2:], make(text))
    set_tree(doc[:2], make("(S (V Go) (. .))"))
    assert [x.text for x in doc[2].sent._.children] == ["He", 'said "no" (twice)']
    assert strings(doc)[0] == "(S (V Go) (. .))"


def test_a_tree_replaces_one_sentences_and_its_corrections(parse):
    _, doc, sentence, correct = parse()
    before = strings(doc)
    correct(sentence, add=[doc[7:11]])
    set_tree(sentence, TREE)
    correct(sentence)
    assert strings(doc) == [before[0], TREE.replace("-SBJ", ""), before[2]]


@pytest.mark.parametrize(
    "tree, message",
    [
        ("(S (N We) (V went) (. .))", "Token 2 is 'went' in the tree, and 'left' in the sentence"),
        ("(S (N We) (V left))", "Token 3 is missing in the tree"),
        ("(S (N We) (V left) (. .) (. !))", "and missing in the sentence"),
        (None, "not a NoneType"),
    ],
)
def test_a_tree_of_other_tokens_is_refused(nlp, tree, message):
    with pytest.raises(ParserkerError, match=message):
        set_tree(next(nlp(TEXT).sents), tree)
