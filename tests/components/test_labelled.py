"""A tiny labelled model that has learnt a few trees by heart."""

import nltk
import pytest
import spacy
import torch
from spacy.matcher import Matcher
from spacy.tokens import DocBin, Span
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_parserker as parserker
from spacy_parserker.doc.references import reference_doc
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.heads.anchors import anchor_codes
from spacy_parserker.model.heads.categories import OFTEN, CodeBook, find_wrong_kinds
from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.trees.labels import ADDED, Label

from ..invariants import check, nodes, texts

TREES = [
    "(S (NP (NP (DT The) (JJ old) (NN boat)) (PP (IN of) (NP (NNP Ann)))) (VP (VBD sank) (SBAR "
    "(IN because) (S (NP (PRP it)) (VP (VBD rained)))) (NP (NN today))) (. .))",
    "(S (NP (NP (NNP Tom)) (PRN (-LRB- -LRB-) (NP (DT a) (NN cook)) (-RRB- -RRB-))) (VP "
    "(VBD tried) (S (VP (TO to) (VP (VB swim))))) (. !))",
    "(S (VP (VB Go)) (. .))",  # The chart has one node for it, with two categories.
]
BOAT = "The old boat of Ann sank because it rained today."


def train(make_nlp, encoder, steps=150, trees=TREES, **objective):
    model = {"@architectures": "spacy-parserker.Encoder.v1", "name": encoder, "mask_rate": 0.0}
    nlp = make_nlp(
        ("transformer", {"model": model}),
        pretrained=None,
        bits=24,
        hidden_layers=1,
        hidden_width=64,
        objective={"@misc": "spacy-parserker.Supervised.v1", **objective},
    )
    trees = list(read_trees("\n".join(trees)))
    examples = [
        Example(sentence_doc(nlp.vocab, t.tokens), reference_doc(nlp.vocab, t)) for t in trees
    ]
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimiser = Adam(0.01)
    for _ in range(steps):
        nlp.update(examples, sgd=optimiser)
    return nlp, examples


@pytest.fixture(scope="module")
def trained(make_nlp, tiny_encoder):
    return train(make_nlp, tiny_encoder)


@pytest.fixture(scope="module")
def boat(trained):
    return trained[0](BOAT)


def found(spans):
    return [span.text for span in spans]


def test_the_gold_trees_come_back(trained):
    nlp, examples = trained
    assert [nlp(example.predicted.copy())[:]._.parse_string for example in examples] == TREES
    scores = nlp.evaluate(examples)
    assert scores["spans_sc_f"] == scores["spans_sc_per_type"]["PRN"]["f"] == 1


def test_hashing_learns_categories_with_no_anchors(make_nlp, tiny_encoder):
    nlp, examples = train(make_nlp, tiny_encoder, anchors=0, hashing=1)
    assert nlp.evaluate(examples)["spans_sc_f"] > 0.7


def test_benepars_style(boat):
    [sentence] = boat.sents
    phrases = [span for span in sentence._.constituents if "NP" in span._.labels]
    assert found(phrases) == ["The old boat of Ann", "The old boat", "Ann", "it", "today"]
    assert found(phrases[1]._.children) == ["The", "old", "boat"]
    assert (phrases[2]._.parent.label_, boat[4]._.labels, boat[0]._.labels) == ("PP", ("NP",), ())
    assert nltk.Tree.fromstring(sentence._.parse_string)[0][1].leaves() == ["of", "Ann"]


@pytest.mark.parametrize("text", ["", "...", "Yes", "(a) [b] “c (d”", "x\n\n*\n\nIn-laws, go!"])
def test_any_text(trained, text):
    check(trained[0](text), binary=False)


def test_a_labelled_tree_keeps_its_own_tags(trained):
    doc = trained[0]("Go.")
    doc[0].tag_ = "MINE"
    assert doc[:]._.parse_string == "(S (VP (VB Go)) (. .))"


def test_the_labels_are_the_categories(trained):
    assert trained[0].get_pipe("parserker").labels == ("NP", "PP", "PRN", "S", "SBAR", "VP")


def test_tags_are_set_only_if_asked_and_where_there_are_none(trained, boat, tmp_path):
    assert not boat.has_annotation("TAG") and not boat.has_annotation("POS")
    trained[0].to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.parserker.set_tags": True})
    doc = nlp.make_doc(f"{BOAT}\n")
    doc[0].tag_, doc[1].pos_ = "MINE", "X"
    doc = nlp(doc)
    assert [(token.tag_, token.pos_) for token in (*doc[:2], *doc[-2:])] == [
        ("MINE", "DET"), ("JJ", "X"), (".", "PUNCT"), ("_SP", "SPACE"),
    ]  # fmt: skip
    matcher = Matcher(nlp.vocab)
    matcher.add("cause", [[{"TAG": "VBD"}, {"POS": "SCONJ"}]])
    assert found(matcher(doc, as_spans=True)) == ["sank because"]


def test_head_words(trained, boat):
    assert [x._.head_word.text for x in (boat[:], boat[:5], boat[3:5])] == ["sank", "boat", "Ann"]
    assert trained[0]("...")[:]._.head_word is None


def test_storing(trained, boat, tmp_path):
    trained[0].to_disk(tmp_path)
    assert nodes(spacy.load(tmp_path)(BOAT)) == nodes(boat)
    stored = DocBin(store_user_data=True, docs=[boat]).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(spacy.vocab.Vocab())
    assert doc[:]._.parse_string == TREES[0]


@pytest.mark.parametrize(
    "category, options, expected",
    [
        ("NP", {"which": "outermost"}, ["The old boat of Ann", "it", "today"]),
        ("NP", {"which": "innermost"}, ["The old boat", "Ann", "it", "today"]),
        ("NP", {"min_words": 2, "max_words": 3}, ["The old boat"]),
        ("NP", {"min_probability": 1.1}, []),
        (["PP", "SBAR"], {"min_probability": 0.5}, ["of Ann", "because it rained"]),
        (None, {"min_words": 10}, [BOAT]),
    ],
)
def test_finding_phrases(boat, category, options, expected):
    assert found(parserker.find_phrases(boat, category, **options)) == expected


def test_a_word_and_its_full_stop_are_one_word(trained):
    doc = trained[0]("Go.")
    assert found(parserker.find_phrases(doc, "S", max_words=1)) == ["Go."]
    assert found(parserker.find_phrases(doc, "VP")) == ["Go"]
    assert parserker.distances(doc[:]) == [1, 1]


def test_a_clause_without_its_clauses(boat):
    assert found(parserker.without_clauses(boat[:])) == ["The old boat of Ann sank", "today."]
    assert parserker.without_clauses(boat) == parserker.without_clauses(boat[:])
    with pytest.raises(ParserkerError, match="not a str"):
        parserker.without_clauses(BOAT)
    assert found(parserker.without_clauses(boat[6:9])) == ["because it rained"]


@pytest.mark.parametrize(
    "pattern, expected",
    [
        ("NP < PP", ["The old boat of Ann"]),
        ("NP $. PP", ["The old boat"]),
        ("VP !<< NP", ["rained"]),
        ("/^VB/ < /ed$/", ["rained"]),
        ('"." > "."', ["."]),
        ("boat > NN", ["boat"]),
        ('* < "$+#"', []),
        ("@ N NP; @N=a < (PP > =a)", ["The old boat of Ann"]),
    ],
)
def test_patterns(boat, pattern, expected):
    assert found(parserker.find_pattern(boat, pattern)) == expected


def test_named_nodes(boat):
    first, second = parserker.match_pattern(boat, "NP <# NN=noun < DT|JJ=before ?< CD=number")
    assert first.span.text == second.span.text == "The old boat"
    assert (first["noun"].text, first["before"].text) == ("boat", "The")
    assert {name: x.text for name, x in second.named.items()} == {"noun": "boat", "before": "old"}
    assert found(parserker.find_pattern(boat, "ROOT")) == [boat.text]


def test_a_broken_pattern(boat):
    with pytest.raises(ParserkerError, match="not valid at character 7"):
        parserker.find_pattern(boat, "NP < (")


def test_an_unlabelled_model_names_the_labelled_one(nlp):
    doc = nlp(BOAT)
    assert parserker.find_phrases(doc) == doc._.constituents
    with pytest.raises(ParserkerError, match="en_labelled"):
        parserker.find_phrases(doc, "NP")
    with pytest.raises(ParserkerError, match="en_labelled"):
        parserker.without_clauses(doc[:])
    with pytest.raises(ParserkerError, match="en_labelled"):
        parserker.find_pattern(doc, "/^NP/")
    assert parserker.find_pattern(doc, '/^S/|"NP"') == []


def test_a_rare_label_must_be_clearly_the_nearest_and_stays_rare_when_stored():
    labels = [ADDED, Label(("S",)), Label(("VP",)), Label(("NP", "ADJP"))]
    times = torch.tensor([500, 90, 2])
    met = torch.tensor([[0b00, 0b11, 0b01], [1, 2, 3]])
    book = make_book(labels, met.repeat_interleave(times, dim=1))
    bits, no = torch.tensor([[-1.0, 0.5], [-9, 9]]), torch.zeros(2, dtype=torch.bool)
    assert book.get_extra_state().shape == (2, 2 * OFTEN + 2)
    for same in book, make_book(labels, book.get_extra_state()):
        assert choose(same, bits, no, no) == [1, 3]
    # Weights that list each code once are read by distance alone.
    assert choose(make_book(labels, met), bits, no, no) == [3, 3]


def choose(book, bits, is_leaf, needs_category):
    return book(bits, find_wrong_kinds(is_leaf, needs_category)).argmax(1).tolist()


def make_book(labels, met=None):
    book = CodeBook(labels=[" ".join([*label.categories, label.tag]) for label in labels])
    book.set_extra_state(book.met if met is None else met)
    return book


def test_an_unseen_code_takes_the_nearest_ones_label():
    labels = [ADDED, Label(("NP",)), Label(("VP",)), Label((), "NN")]
    book = make_book(labels)
    book.record_codes(
        torch.tensor([0b000, 0b111, 0b111, 0b111, 0b111]), torch.tensor([0, 1, 2, 2, 3])
    )
    bits = torch.tensor([[1.0, 1, -1], [-1, -1, 1], [-1, -1, 1], [-1, -1, -1]])
    leaf, needed = torch.tensor([[0, 0, 0, 1], [0, 0, 1, 0]], dtype=torch.bool)
    assert choose(book, bits, leaf, needed) == [2, 0, 2, 3]
    anchors = anchor_codes(tuple(labels), 16).tolist()
    assert len(set(anchors)) == 4 and anchor_codes(tuple(labels[:3]), 16).tolist() == anchors[:3]


@pytest.fixture(params=["labelled", "unlabelled"])
def bracketing(request, trained, make_nlp, tmp_path):
    def make(source):
        if request.param == "unlabelled":
            return make_nlp(brackets=source)
        trained[0].to_disk(tmp_path)
        return spacy.load(tmp_path, config={"components.parserker.brackets": source})

    return make


def test_users_spans_come_out_as_nodes(bracketing):
    nlp = bracketing("mine")
    text = 'Ann, "the old boat" of New York-based cooks (Inc.), sank.'
    length = len(nlp.make_doc(text))
    for start in range(length):
        for end in range(start + 1, length + 1):
            doc = nlp.make_doc(text)
            doc.spans["mine"] = [span := doc[start:end]]
            check(nlp(doc), binary=False)
            assert span.text in texts(doc) or not any(t.is_alpha or t.text == "Inc." for t in span)


def test_entities_and_crossing_spans(bracketing):
    nlp = bracketing("ents")
    doc = nlp.make_doc(BOAT)
    doc.ents = [Span(doc, 4, 7, "ODD")]
    assert nlp(doc).ents[0]._.probability == pytest.approx(1, abs=0.02)
    nlp = bracketing("mine")
    doc = nlp.make_doc(BOAT)
    doc.spans["mine"] = [doc[0:3], doc[2:5]]
    with pytest.raises(ParserkerError, match="'The old boat' and 'boat of Ann' .* cross"):
        nlp(doc)
