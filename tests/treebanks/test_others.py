import pytest

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.conllu import read_tokens
from spacy_parserker.treebanks.sinica import read_sinica
from spacy_parserker.trees.brackets import write_tree
from spacy_parserker.trees.tree import in_characters


def test_conllu_gives_the_tokens_as_written():
    rows = [("1-2", "zum", "_"), ("1", "zu", "_"), ("2", "dem", "_"), ("2.1", "x", "_")]
    rows += [("3", "Haus", "SpaceAfter=No"), ("4", ".", "_")]
    text = "# text\n" + "\n".join("\t".join([i, form, *"_" * 7, misc]) for i, form, misc in rows)
    assert list(read_tokens(f"{text}\n\n\n{text}", "a")) == 2 * [
        (["zum", "Haus", "."], [True, False, True])
    ]
    with pytest.raises(ParserkerError, match="a, line 2: not CoNLL-U"):
        list(read_tokens(text.replace("\t", " "), "a"))


def test_sinica():
    [tree] = read_sinica(
        "#1:1.[4] S(agent:NP(Head:Nh:我們)|Head:VA4:走)#。(PERIODCATEGORY)\r\n", ""
    )
    assert write_tree(tree) == "(S (NP (Nh 我們)) (VA4 走) (PU 。))"
    assert write_tree(in_characters(tree)) == "(S (NP (WORD (Nh 我) (Nh 們))) (VA4 走) (PU 。))"
