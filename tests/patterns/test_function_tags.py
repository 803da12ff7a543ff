import warnings

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_parserker import draw, find_pattern, find_phrases, from_tree, open_index
from spacy_parserker.doc.importing import to_doc
from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.trees.tree import Phrase, Tree

from ..doc.test_dependencies import MODEL, TEXT

LACKING = "no function tag 'TMP'.*The model gives .*SBJ"


def test_a_tag_that_the_model_never_gives_gets_a_warning(make_nlp):
    doc = make_nlp(pretrained=MODEL)(TEXT)
    [stored] = DocBin(docs=[doc], store_user_data=True).get_docs(Vocab())
    for text in stored, next(doc.sents):
        for ask, wanted in [
            (find_pattern, {"pattern": "NP-SBJ|NP-TMP"}),
            (find_pattern, {"pattern": "/-TMP$/"}),
            (draw, {"pattern": "NP-TMP"}),
            (find_phrases, {"category": "NP-TMP"}),
            (find_phrases, {"function": "TMP"}),
        ]:
            with pytest.warns(ParserkerWarning, match=LACKING):
                str(ask(text, **wanted))
    with warnings.catch_warnings(action="error"):
        assert find_pattern(stored, "NP-SBJ") == find_phrases(stored, "NP-SBJ") != []
        assert find_pattern(from_tree("(NP-SBJ (NN rain))", Vocab()), "NP-TMP") == []


def test_a_model_with_no_function_tags_gets_a_warning_too():
    tree = Tree(("rain",), ("NN",), (Phrase(0, 1, "NP"),), has_functions=False)
    with pytest.warns(ParserkerWarning, match="no function tag 'SBJ'.*gives none"):
        assert find_phrases(to_doc(tree, Vocab(), ""), "NP-SBJ") == []


def test_an_index_knows_its_models_tags(cli, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    cli("index", "a.txt", "index", "-m", MODEL)
    with pytest.warns(ParserkerWarning, match=LACKING):
        assert open_index("index").count("NP-TMP") == 0
    with warnings.catch_warnings(action="error"):
        assert open_index("index").count("NP-SBJ")
