import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.vocab import Vocab

import spacy_parserker as parserker
from spacy_parserker import find_pattern, find_phrases, from_tree, read_treebank
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.trees.tree import Phrase, Tree

CASES = Path(__file__).parents[1] / "treebanks/cases"
FIXTURE = Path(__file__).parents[1] / "fixtures/v3"
TAGGED = "(S (S-NOM-SBJ (VP (VBG Baking))) (VP (VBZ ends) (NP-TMP (NP-ADV (NN today)))) (. .))"
PLAIN = "(S (S (VP (VBG Baking))) (VP (VBZ ends) (NP (NP (NN today)))) (. .))"
VOCAB = Vocab()


def flat(tree):
    return tree.pformat(margin=sys.maxsize)


@st.composite
def trees(draw):
    tokens = st.sampled_from(["a", "dogs", "'", ",", ".", "(", "--", "<b>", "New York"])
    words = draw(st.lists(tokens, min_size=1, max_size=7))
    labels = st.tuples(st.sampled_from(["NP", "grup.nom"]), st.sampled_from([(), ("SBJ", "X")]))
    phrases, waiting = [], [(0, len(words))]
    while waiting:
        start, end = waiting.pop()
        chain = draw(st.lists(labels, min_size=not phrases, max_size=2))
        phrases += [Phrase(start, end, *label) for label in chain]
        if end - start > 1:
            split = draw(st.integers(start + 1, end - 1))
            waiting += [(split, end), (start, split)]
    tags = tuple(draw(st.sampled_from(["NN", "POS", ","])) for _ in words)
    return Tree(tuple(words), tags, tuple(phrases))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(trees())
def test_a_tree_comes_out_as_it_went_in(tree):
    doc = from_tree(write_tree(tree, functions=True), VOCAB)
    [sentence] = doc.sents
    assert [(token.text, token.tag_) for token in doc] == [
        *zip(tree.tokens, tree.tags, strict=True)
    ]
    assert sentence._.parse_string == write_tree(tree)
    exported = parserker.to_nltk(sentence, functions=True)
    assert parserker.to_nltk(from_tree(exported, VOCAB)[:], functions=True) == exported
    assert [x.label() for x in exported.subtrees(lambda x: x.height() > 2)] == [
        "-".join((x.label, *x.functions)) for x in tree.phrases
    ]
    expected = list(dict.fromkeys(x[:2] for x in tree.phrases if x.label == "NP"))
    for found in find_phrases(doc, "NP"), find_pattern(doc, "NP"):
        assert [(span.start, span.end) for span in found] == expected
    assert len(parserker.to_binary(sentence)["children"]) == len(doc) - 1
    assert all(0 <= x <= 1 for x in parserker.distances(sentence))
    assert ElementTree.fromstring(parserker.draw(doc).svg).tag.endswith("svg")


@pytest.mark.parametrize(
    "text",
    [
        "(UH Yes)",
        "(. .)",
        "(INTJ (UH Yes) (. .))",
        "(S (VP (VB Go) (. .)))",
        "(S (NP (NN Bread) (, ,)) (PRN (: --) (: --)) (X (. !)))",
        "(S (NP The miller) (VP sold (NP flour)) .)",
        "(S (NP the miller) (VP (V sold) (NP (D the) (N flour))))",
    ],
)
def test_strings_and_nltk_trees_agree(text):
    for tree in text, nltk.Tree.fromstring(text):
        sentence = from_tree(tree, VOCAB)[:]
        assert sentence._.parse_string == flat(parserker.to_nltk(sentence)) == text


def test_chunk_trees_of_nltk():
    tree = nltk.Tree("S", [nltk.Tree("PERSON", [("Ann", "NNP")]), ("left", "VBD")])
    assert from_tree(tree, VOCAB)[:]._.parse_string == "(S (PERSON (NNP Ann)) (VBD left))"


def test_the_extensions():
    doc = from_tree(TAGGED, VOCAB, prefix="gold_")
    root, subject, verb_phrase, _, time = doc._.gold_constituents
    assert root._.gold_children == [subject, verb_phrase] and time._.gold_parent == verb_phrase
    assert (subject._.gold_labels, subject._.gold_functions) == (("S", "VP"), ("NOM", "SBJ"))
    assert (time._.gold_functions, root._.gold_functions) == (("TMP", "ADV"), ())
    assert (root._.gold_code, root._.gold_probability, doc[0]._.gold_code) == (None, 1, None)
    assert doc[0]._.gold_parse_string == "(S (VP (VBG Baking)))"
    assert doc[3]._.gold_parent == root and root._.gold_parse_string == PLAIN


def test_exports_add_function_tags_on_request():
    sentence = from_tree(TAGGED, VOCAB)[:]
    assert flat(parserker.to_nltk(sentence)) == PLAIN
    assert flat(parserker.to_nltk(sentence, functions=True)) == TAGGED
    for export in parserker.to_forest, parserker.to_binary, parserker.draw:
        assert "S-NOM-SBJ" in str(export(sentence, functions=True))
        assert "SBJ" not in str(export(sentence))
    subject = parserker.to_json(sentence, functions=True)["children"][0]
    assert (subject["labels"], subject["functions"]) == (["S", "VP"], ["NOM", "SBJ"])
    assert "functions" not in parserker.to_json(sentence)
    [found] = find_pattern(sentence, "NP-TMP < NP-ADV", functions=True)
    assert (found.text, found.label_) == ("today", "NP")
    assert find_pattern(sentence, "NP-TMP") == [found]


def test_words_with_no_tags():
    [doc] = read_treebank(CASES / "10-untagged.prd", VOCAB)
    assert doc.text == "The miller sold flour ." and not doc.has_annotation("TAG")
    assert [span.text for span in find_pattern(doc, "NP < miller")] == ["The miller"]
    assert "[{VP}[{sold}] [{NP}[{flour}]]]" in parserker.to_forest(doc[:])
    assert str(parserker.draw(doc)).splitlines()[1:3] == ["├─NP", "│ ├─The"]


def test_a_phrase_of_punctuation_is_no_word():
    doc = from_tree("(S (NN a) (X (, ,)) (VP (VB b) (NN c)))", VOCAB)
    assert parserker.distances(doc[:]) == [1, 0.5, 0, 1]


def test_a_folder_and_its_options(tmp_path):
    (tmp_path / "a.psd").write_bytes("(IP (V hét-heita) (N Jón-jón))\n(IP (N".encode("cp1252"))
    (tmp_path / "b.mrg").write_text(PLAIN)
    with pytest.raises(ParserkerError, match="a.psd, line 1: .* with encoding="):
        read_treebank(tmp_path, VOCAB)
    with pytest.raises(ParserkerError, match="a.psd, line 2: .*skip_bad_trees=True"):
        read_treebank(tmp_path, VOCAB, encoding="cp1252")
    options = {"encoding": "cp1252", "skip_bad_trees": True, "word_lemma": True}
    with pytest.warns(ParserkerWarning, match="a.psd, line 2"):
        docs = read_treebank(str(tmp_path), VOCAB, **options)
    assert [doc.text for doc in docs] == ["hét Jón", "Baking ends today ."]
    joined = Doc.from_docs(docs)
    assert [s._.parse_string for s in joined.sents] == ["(IP (V hét) (N Jón))", PLAIN]


@pytest.mark.parametrize(
    "tree, message",
    [
        (PLAIN * 2, "one tree that has a word, not 2"),
        ("(())", "not 0"),
        (PLAIN[:-1], "never closed"),
        (3, "not a int"),
        (nltk.Tree("S", [None]), "None is no word"),
    ],
)
def test_what_is_not_one_tree(tree, message):
    with pytest.raises(ParserkerError, match=message):
        from_tree(tree, VOCAB)


def test_depth_needs_no_recursion():
    text = "(S (X a) " * 3000 + "(X a)" + ")" * 3000
    assert from_tree(nltk_chain(3000), VOCAB)[:]._.parse_string == text


def nltk_chain(depth):
    tree = nltk.Tree("X", ["a"])
    for _ in range(depth):
        tree = nltk.Tree("S", [nltk.Tree("X", ["a"]), tree])
    return tree


def test_format_3_docs_open():
    parserker.register_extensions()
    docs = DocBin().from_disk(FIXTURE / "docs.spacy").get_docs(Vocab())
    found = [flat(parserker.to_nltk(doc[:], functions=True)) for doc in docs]
    assert found == json.loads((FIXTURE / "expected.json").read_text())["trees"]


def test_no_extension_is_left_out_in_silence():
    Span.set_extension("theirs_functions", default="theirs", force=True)
    with pytest.raises(ParserkerError, match="theirs_functions.*prefix"):
        from_tree(TAGGED, VOCAB, prefix="theirs_")


def test_a_given_tree_is_gold_for_spacy(nlp):
    gold = from_tree(PLAIN, nlp.vocab)
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert scores["spans_constituents_f"] is not None


def test_no_model_is_loaded():
    code = f"""
import sys, spacy.vocab, spacy_parserker as parserker
print(parserker.draw(parserker.from_tree({PLAIN!r}, spacy.vocab.Vocab())).svg[:4])
print([x for x in ("spacy_parserker.model", "transformers", "nltk") if x in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "<svg\n[]\n", result.stderr
