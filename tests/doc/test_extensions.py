import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, Span

import spacy_parserker
from spacy_parserker.doc import getters
from spacy_parserker.errors import ParserkerError, ParserkerWarning

from ..invariants import check, nodes, texts

TEXT = "Later, the old boat left the small harbour. We stayed."


@pytest.fixture
def doc(nlp):
    return nlp(TEXT)


def non_constituent(doc):
    bounds = {(span.start, span.end) for span in doc._.constituents}
    return next(doc[i : i + 2] for i in range(2, 8) if (i, i + 2) not in bounds)


def test_labels_are_codes_in_hexadecimal(doc):
    assert len(doc._.constituents) == 15 + 3
    assert all(span.label_ == f"{span._.code:04X}" for span in doc._.constituents)
    assert doc[0]._.code == doc[0:1]._.code
    assert doc[0]._.parse_string == f"({doc[0]._.code:04X} Later)"
    assert doc[0:1]._.probability == pytest.approx(1, abs=1e-5)


def test_punctuation_joins_the_lowest_node_over_its_neighbours(doc):
    comma, stop = doc[1], doc[9]
    covering = [span for span in doc._.constituents if span.start == 0 and span.end > 2]
    assert comma._.parent == covering[-1]
    assert stop._.parent == doc._.constituents[0]
    assert (comma._.code, comma._.parse_string) == (None, "(PUNCT ,)")


def test_a_span_that_is_no_constituent(doc):
    span = non_constituent(doc)
    covering = [
        node for node in doc._.constituents if node.start <= span.start < span.end <= node.end
    ]
    assert span._.parent == covering[-1]
    assert doc[8:11]._.parent is None
    for name in "constituents", "children", "parse_string", "code", "probability", "labels":
        with pytest.raises(ParserkerError, match="is no constituent"):
            span._.get(name)


def test_a_sentence_equals_its_root_in_bounds_only(doc):
    sentence = next(doc.sents)
    root = sentence._.children[0]._.parent
    assert root != sentence and (root.start, root.end) == (sentence.start, sentence.end)


def test_asking_for_categories_warns_once(doc):
    getters._no_labels.cache_clear()
    with pytest.warns(ParserkerWarning, match="en_labelled") as caught:
        assert {span._.labels for span in doc._.constituents} | {doc[0]._.labels} == {()}
    assert len(caught) == 1


def test_a_doc_that_was_never_parsed(nlp):
    doc = nlp.make_doc(TEXT)
    for ask in lambda: doc._.constituents, lambda: doc[:]._.children, lambda: doc[0]._.code:
        with pytest.raises(ParserkerError, match="not been parsed"):
            ask()


def test_parsing_again_replaces_the_tree(nlp, doc):
    assert doc[0]._.parent is not None
    doc[2].is_sent_start = True
    check(nlp(doc))
    assert texts(doc)[0] == "Later,"
    assert len(doc.user_data) == 3


@pytest.mark.parametrize("is_node", [True, False])
def test_merging_keeps_the_nodes_whose_bounds_remain(doc, is_node):
    pairs = [span for span in doc._.constituents if len(span) == 2]
    span, before = pairs[0] if is_node else non_constituent(doc), nodes(doc)
    start, end = span.start_char, span.end_char
    with doc.retokenize() as retokenizer:
        retokenizer.merge(span)
    assert nodes(doc) == [n for n in before if not (start < n[0] < end or start < n[1] < end)]
    children = [child for span in doc._.constituents for child in span._.children]
    assert len(children) == len(nodes(doc)) - 2
    assert all(child in child._.parent._.children for child in children)
    assert "-U+0020-" in next(doc.sents)._.parse_string


def test_sentences_that_changed_after_parsing(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[9:11])
    with pytest.raises(ParserkerError, match="sentences changed after parsing"):
        _ = next(doc.sents)._.parse_string


def test_splitting_keeps_every_node(doc):
    before = nodes(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[8], ["har", "bour"], heads=[(doc[8], 1), doc[8]])
    assert nodes(doc) == before


def test_tags_show_in_the_parse_string(nlp):
    doc = nlp(Doc(nlp.vocab, words=["We", "left", "."], tags=["PRP", "VBD", "."]))
    assert doc[:]._.parse_string == f"({doc[:]._.code:04X} (PRP We) (VBD left) (. .))"


def test_two_parsers_by_prefix(make_nlp, tiny_model, doc):
    nlp = make_nlp(spans_key="phrases")
    nlp.add_pipe(
        "parserker", "other", config={"pretrained": tiny_model, "prefix": "b_", "max_length": 3}
    )
    with pytest.warns(ParserkerWarning):
        both = nlp(TEXT)
    assert nodes(both) == nodes(doc)
    assert list(both.spans["phrases"]) == both._.constituents
    assert both._.b_constituents[0]._.b_code is None


def test_another_package_owns_a_name():
    Span.set_extension("taken_children", default=None)
    with pytest.raises(ParserkerError, match="Span._.taken_children.*prefix"):
        spacy.blank("en").add_pipe("parserker", config={"prefix": "taken_"})
    with pytest.raises(ParserkerError, match="prefix"):
        spacy_parserker.register_extensions("taken_")
    assert not Doc.has_extension("taken_constituents")


@pytest.mark.parametrize(
    "code",
    [
        # The entry point is light, and registers no extension.
        """
import spacy, sys
before = set(sys.modules)
import spacy_parserker.factories
assert len(set(sys.modules) - before) == 2, set(sys.modules) - before
assert not spacy.tokens.Doc.has_extension("constituents")
""",
        # The lower levels need no spaCy, and leave Numba and Triton until they are used.
        """
import sys
sys.modules["spacy"] = sys.modules["thinc"] = None
import spacy_parserker.chart, spacy_parserker.learning.loop
assert "numba" not in sys.modules and "spacy_parserker.chart.gpu" not in sys.modules
import spacy_parserker.encoders.files, spacy_parserker.benchmarks.chart
import spacy_parserker.evaluation.report, spacy_parserker.treebanks.penn
""",
    ],
    ids=["entry point", "lower levels"],
)
def test_imports(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
